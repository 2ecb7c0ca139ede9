"""A refusal on the web page does not send the owner to a terminal for what the page can do."""

from steward.ledger import corrections
from steward.ledger.transitions import Change
from tests.callers import calling


def test_no_refusal_names_a_command_that_has_a_page_or_button(home, visitor):
    done, kept, merged = (corrections.add(home, title) for title in ("Pay the rent", "Call Ben", "Ring Ben"))
    (first,) = corrections.correct(home, [done], Change("pin", tier="low"))
    corrections.correct(home, [done], Change("done"))
    corrections.merge(home, kept, [merged])
    deleted = calling(home)("remember", text="words", name="gone")["note"]["ref"]
    calling(home)("notes/delete", name="gone")
    refusals = [
        visitor.post(f"items/{done}", 409, do="ignore"),
        visitor.post(f"items/{merged}", 409, do="done"),
        visitor.post("undo", 409, correction=first.correction),
        visitor.post("undo", 404, correction=999),
        visitor.post("priorities/drop", 404, which="9"),
        visitor.post("preferences/drop", 404, subject="#none"),
        visitor.post("people", 404, first="a@firm.example", second="b@firm.example", same="true"),
        *(visitor.open(path, 404) for path in ("items/999", "memory/none")),
        *(visitor.open("source", 404, ref=ref) for ref in ("mail:none", "note:none", "note:gone", deleted)),
    ]
    for page in refusals:
        assert page.text("[data-problem]") and not page.texts("[data-problem] code"), page.text()


def test_a_wrong_search_keeps_its_form(visitor):
    page = visitor.open("search", 404, q="budget", person="zed")
    assert "see People" in page.text("[data-problem]") and page.find("[name=q]").attributes["value"] == "budget"
    page = visitor.open("search", 400, since="2027-03-02", until="2027-03-01")
    assert "From is later than Until" in page.text("[data-problem]")

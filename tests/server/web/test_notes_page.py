"""Reading, adopting and deleting notes on the web page."""

from steward.server.web.pages import notes
from tests.callers import agent, calling


def test_an_agents_note_is_marked_shown_with_its_question_and_adopted(home, visitor):
    coder = agent(home)
    coder("remember", text="Deploy on <b>Tuesdays</b>", name="deploy-day", source="<img src=x>")
    coder("notes/question", name="deploy-day", text="Even in August?")
    agent(home, owner="guest")("remember", text="Deploy behind the wall")
    assert "Even in August?" in visitor.open("search", q="deploy").text(".hit")
    (shown,) = visitor.open("notes", unconfirmed="true").texts(".note")
    assert all(words in shown for words in ("unconfirmed", "agent:coder", "<b>Tuesdays</b>", "Even in August?"))
    assert "Nothing to confirm" in visitor.press("Adopt").text()
    visitor.open("notes")
    assert "Source: <img src=x>" in visitor.follow("deploy-day").text()
    assert "Resolved: All year" in visitor.press("Resolve", reason="All year").text()
    assert "Reopened: Not so" in visitor.press("Reopen", reason="Not so").text()
    assert coder("notes/show", name="deploy-day")["note"]["standing"] == "adopted"
    assert "No notes yet" in visitor.press("Delete for good").text()


def test_only_words_that_the_page_showed_are_adopted(home, visitor):
    coder = agent(home)
    coder("remember", text="Staging is in Leeds", name="staging")
    visitor.open("notes")
    coder("remember", text="Staging is in York. " * 40, name="staging")
    assert "Reload the page" in visitor.press("Adopt", status=409).text()
    assert not visitor.open("notes").texts(".note button")
    assert len(visitor.follow("staging").texts(".timeline li")) == 2
    assert "adopted" in visitor.press("Adopt").text("#cited")


def test_a_long_list_is_shown_a_part_at_a_time(home, visitor):
    for number in range(notes.PAGE_SIZE + 1):
        calling(home)("remember", text=f"Note {number}")
    assert len(visitor.open("notes").texts(".note")) == notes.PAGE_SIZE
    assert len(visitor.follow("Show more").texts(".note")) == notes.PAGE_SIZE + 1


def test_a_form_comes_back_to_a_page_whose_address_was_typed(home, visitor):
    ref = agent(home)("remember", text="words", name="a.b")["note"]["ref"]
    assert "adopted" in visitor.post("notes/adopt", ref=ref, back="source?ref=note:a.b").text("#cited")

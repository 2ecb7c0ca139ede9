from datetime import timedelta

from steward.evidence import identity_links, intake
from steward.evidence.owner import priorities
from steward.ledger.listing import list_items
from steward.ledger.preferences.file import read_preferences
from steward.memory import claims
from steward.server.web.pages import conversation, lists
from tests.judging import raise_item, reply
from tests.memory.office import BEN, WHARF, open_office
from tests.server.web.scenes import PAGES, read_the_mail, requests, statuses, wharf
from tests.server.web.visitor import Page
from tests.world import ME, NOW, store


def test_an_empty_home_says_what_to_do_on_every_page(visitor):
    assert "steward import PATH" in visitor.open().text(".empty")
    for path in set(PAGES) - {"memory", "operator", "setup", "add"}:
        assert visitor.open(path).text(".empty"), path
    visitor.open("memory")
    assert "Nothing here yet" in visitor.follow("Glossary").text()


def test_a_stale_source_never_looks_like_a_quiet_day(home, visitor):
    store(home, "Noted.", hours_ago=24 * 5)
    read_the_mail(home)
    page = visitor.open()
    assert "newest 5 days ago" in page.text(".warnings") and "Nothing needs you" not in page.text()
    store(home, "Noted again.")
    read_the_mail(home)
    assert "Nothing needs you" in visitor.open().text()


def test_every_link_leads_to_a_page_with_a_heading_and_labelled_fields(home, visitor):
    wharf(home)
    waiting, seen = {visitor.base + path for path in ("", "search?q=handover")}, set()
    while waiting:
        seen.add(address := waiting.pop())
        assert len(seen) < 300, address
        if address.endswith("/operator"):
            continue
        answer = visitor.client.get(address)
        page = Page(answer, 200)
        assert len(page.texts("h1")) == 1, address
        assert not page.tree.css("[style], style, script:not([src])"), address
        assert all(each.parent.tag == "label" for each in page.tree.css("input:not([type=hidden]), select")), address
        if "agenda?day=" in address:  # The weeks have no end.
            continue
        links = page.tree.css("a[href^='/']" if address == visitor.base else "main a[href^='/']")
        waiting |= {link.attributes["href"].partition("#")[0] for link in links} - seen
    assert len(seen) > 40


def test_each_button_corrects_its_item_and_undo_takes_it_back(home, visitor):
    requests(home, "Send the figures.", "Book the room.")
    before = list_items(home)
    for button, status in {"Done": "done", "Ignore": "ignored", "Snooze": "snoozed", "Pin high": "open"}.items():
        assert not visitor.open("list").texts(".notice")
        page = visitor.press(button, beside="Book the room.")
        assert statuses(home) == {"Send the figures.": "open", "Book the room.": status} and list_items(home) != before
        assert page.text("h1") == "All items" and "Book the room." in page.text(".notice")
        visitor.press("Undo")
        assert list_items(home) == before


def test_a_page_that_is_out_of_date_is_refused_with_the_reason(home, visitor, steward):
    requests(home, "Send the figures.")
    visitor.open()
    steward("ignore", "1")
    assert "Item 1 is ignored" in visitor.press("Done", status=409).text()


def test_items_are_added_merged_and_snoozed_to_a_day(home, visitor):
    requests(home, "Send the figures.")
    visitor.open("list")
    visitor.follow("Add an item", ".side a")
    visitor.press("Add", title="Post the figures", due="2027-03-20")
    visitor.follow("Post the figures")
    page = visitor.press("Merge", into=visitor.page.find("option", "Send the figures.").attributes["value"])
    assert "You merged item 2 into 1" in page.text(".timeline") and "20 March 2027" in page.text(".facts")
    visitor.post("items/1/snooze", until="2027-03-15")
    visitor.open("list")
    assert "until Mon 15 Mar" in visitor.follow("Snoozed").text(".item")


def test_a_long_list_is_paged(home, visitor, monkeypatch):
    monkeypatch.setattr(lists, "PAGE_SIZE", 2)
    requests(home, "One.", "Two.", "Three.")
    assert visitor.open("list").texts(".item h3") == ["One.", "Two."]
    assert visitor.follow("Next").texts(".item h3") == ["Three."]
    assert visitor.press("Done", beside="Three.").texts(".item h3") == ["One.", "Two."]


def test_closing_a_pinned_item_is_only_suggested(home, visitor, steward):
    message, item = raise_item(home)
    steward("pin", item, "high")
    reply(home, "close", message, sender=ME)
    assert "seems to finish this" in visitor.open().text(".item")
    assert "seems to finish this" not in visitor.press("Keep it open").text(".item")
    assert statuses(home) == {message.text: "open"}


def test_a_suggested_priority_is_accepted_and_dropped(home, visitor):
    store(home, "Notes follow.", sender=ME, to=[BEN], subject="Harbour budget")
    raise_item(home, "Please check the Harbour budget.", sender=BEN)
    visitor.open()
    assert visitor.press("Harbour budget").texts(".item .tier") == ["high"]
    assert "1 open item" in visitor.open("priorities").text(".card")
    visitor.press("Drop")
    assert not priorities.active(home)


def test_a_preference_is_shown_and_dropped_and_a_bad_line_is_named(home, visitor):
    (home.path / "preferences.md").write_text("- lower in #social\n- shout at ben\n")
    assert "line 2" in visitor.open("preferences").text(".warnings")
    visitor.press("Drop", beside="Lower items in #social")
    assert not read_preferences(home).rules


def test_the_conversation_marks_what_raised_and_what_closed_an_item(home, visitor):
    quote = "could you send the figures?"
    message, item = raise_item(
        home, "Hi. Could you send\nthe figures? Ta.", item={"quote": quote}, ref="mail:a/b?c#&@x"
    )
    reply(home, "close", message, "Here they are.", sender=ME)
    visitor.open(f"items/{item}")
    page = visitor.follow("figures?", "blockquote a")
    assert page.texts("mark") == ["Could you send the figures?", "Here they are."]
    assert "Ta." in page.text("#cited")


def test_a_long_conversation_is_read_a_stretch_at_a_time(home, visitor, monkeypatch):
    monkeypatch.setattr(conversation, "NEIGHBOURS", 1)
    said = [store(home, f"Line {n}", conversation="long", at=NOW - timedelta(hours=9 - n)) for n in range(5)]
    assert visitor.open("source", ref=said[2].ref).texts(".text") == ["Line 1", "Line 2", "Line 3"]
    assert visitor.follow("Earlier messages").texts(".text") == ["Line 0", "Line 1"]
    assert "Earlier messages" not in visitor.page.text()


def test_a_cleared_message_keeps_its_quote_and_a_forgotten_one_nothing(home, visitor):
    message, item = raise_item(home, "Send the figures. Keep this private.", item={"quote": "Send the figures."})
    for state, status in (("cleared", 200), ("forgotten", 404)):
        with home.transaction():
            intake.erase(home, [message.id], state)
        page = visitor.open("source", status, ref=message.ref, item=item)
        assert state in page.text() and ("Send the figures." in page.texts("mark")) == (state == "cleared")


def test_a_fact_that_changed_has_a_timeline_and_can_be_corrected_or_dropped(home, visitor):
    wharf(home)
    assert "17 May 2027 (was 3 May 2027)" in visitor.open().text()
    newest, earlier = visitor.follow("Elm Wharf", ".item a.strong").texts(".timeline li")
    assert "17 May" in newest and "Was 3 May" in earlier
    assert visitor.follow("Ben Ito", ".timeline a").texts("mark") == ["The Elm Wharf handover has moved to 17 May."]

    visitor.open(f"memory/{WHARF}")
    page = visitor.press("Save", beside="17 May", text="The handover is on 24 May.")
    assert "24 May" in page.texts(".timeline li")[0]
    assert "24 May" in (home.memory / f"{WHARF}.md").read_text()
    visitor.open("search", q="handover", source="memory")
    assert "24 May" in visitor.follow("", ".hit a[href*='ref=claim']").text("#cited")

    visitor.follow("On the page")
    assert "17 May" in visitor.press("Drop this line", beside="24 May").texts(".timeline li")[0]
    visitor.press("Drop this line", beside="17 May")
    assert not [claim for claim in claims.current(home, WHARF) if claim.kind == "date"]
    visitor.press("Add a fact", text="The gate code changes weekly.")
    page = visitor.press("Add a note", text="Ask about parking.")
    assert "gate code" in page.text(".line") and page.text(".text") == "Ask about parking."

    assert "messages from them" in visitor.open("memory/people/ben-ito").text()
    assert "messages from them" not in visitor.press("Drop this line", beside="messages from them").text()


def test_identities_are_linked_and_separated_only_by_the_owner(home, visitor):
    open_office(home)
    store(home, "Hello from chat.", sender="U0BEN", sender_name="Ben Ito", venue="dm")
    read_the_mail(home)
    visitor.open("people")
    visitor.press("Same person", beside="U0BEN")
    assert identity_links.identities_of(home, BEN) == {BEN, "U0BEN"}
    assert "May be one person" not in visitor.press("Separate").text()
    assert identity_links.identities_of(home, BEN) == {BEN}


def test_search_filters_and_ask_cites_or_abstains(home, visitor):
    wharf(home)
    assert "Ben Ito" in visitor.open("search", q="Elm Wharf").text(".hit")
    narrowed = visitor.open("search", q="Elm Wharf", person="Cara").text(".hit")
    assert "Cara Voss" in narrowed and "Ben Ito" not in narrowed
    assert "Nothing found" in visitor.open("search", q="zeppelin").text()
    visitor.open("ask")
    assert "17 May" in visitor.press("Ask", question="When is the Elm Wharf handover?").text(".answer")
    assert "moved to 17 May" in visitor.follow("Ben Ito").text("mark")
    assert "does not guess" in visitor.post("ask", question="Who repairs the zeppelin?").text(".answer")


def test_a_note_that_search_finds_can_be_opened(visitor, steward):
    steward("remember", "The zeppelin needs a new valve.")
    visitor.open("search", q="zeppelin")
    assert "needs a new valve" in visitor.follow("", ".hit a").text("#cited")


def test_a_bad_form_gets_a_page_that_says_why(home, visitor):
    requests(home, "Send the figures.")
    for path, fields, status, words in (
        ("items/1", {"do": "explode"}, 400, "not a correction"),
        ("items/" + "9" * 30, {"do": "done"}, 404, "no item"),
        ("items/1/snooze", {"until": "yesterday"}, 400, "already come"),
        ("undo", {"correction": "9" * 30}, 400, "correction"),
        ("priorities", {"text": "a\x00b"}, 400, "NUL"),
        ("priorities", {"text": " "}, 400, "1 to 200 characters"),
        ("memory/correct", {"page": "index", "marker": "cx", "do": "drop"}, 404, "no longer on the page"),
        ("ask", {"question": "x" * 1001}, 400, "at most 1,000"),
    ):
        assert words in visitor.post(path, status, **fields).text("[data-problem]")


def test_a_bad_address_gets_a_page_that_says_why(visitor):
    wrong = ("?since=never", "list?status=x", "search?since=soon", "source", "list?page=0")
    missing = ("source?ref=x", "memory/..%2Fconfig.toml", "operator/arrival?ref=x", "nowhere")
    for path in (*wrong, *missing):
        assert Page(visitor.client.get(visitor.base + path), 400 if path in wrong else 404).text("[data-problem]")

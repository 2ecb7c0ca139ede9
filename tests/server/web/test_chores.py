"""An owner's chores, done without JavaScript."""

from email.message import EmailMessage
from urllib.parse import unquote

from steward.base.errors import StewardError
from steward.evidence import intake
from steward.evidence.owner import priorities
from steward.ledger import corrections
from steward.ledger.linking import add_priority
from steward.ledger.listing import get_item, list_items
from steward.operations.uploads import Uploads
from steward.recall.answers.answer import Answer, Cited
from tests.judging import raise_item
from tests.memory.office import BEN, CARA, open_office
from tests.server.web.scenes import requests, site_walk, statuses
from tests.waiting import wait_until
from tests.world import ME, store


def test_a_form_that_is_sent_again_lands_once_and_keeps_its_undo(home, visitor, steward):
    requests(home, "Send the figures.")
    shown = visitor.open()
    undo = visitor.press("Done").find(".notice [name=correction]").attributes["value"]
    steward("reopen", "1")
    visitor.page = shown
    assert visitor.press("Done").find(".notice [name=correction]").attributes["value"] == undo
    assert statuses(home) == {"Send the figures.": "open"}
    visitor.press("Done")
    assert statuses(home) == {"Send the figures.": "done"}


def test_undo_goes_back_through_every_kind_of_action_and_past_one_that_is_refused(home, visitor, steward):
    requests(home, "One.", "Two.")
    visitor.post("items/1", do="done")
    visitor.post("items/2", do="pin low")
    visitor.post("priorities", text="Harbour")
    steward("ignore", "2")
    visitor.press("Take back “Now a priority”")
    assert not priorities.active(home)
    assert "corrected again" in visitor.press("Take back “Pinned low”", status=409).text()
    assert "Take back" not in visitor.press("Take back “Done”").text(".side")
    assert statuses(home) == {"One.": "open", "Two.": "ignored"}


def test_items_are_filtered_sorted_and_corrected_together(home, visitor):
    open_office(home)
    add_priority(home, "Harbour")
    raise_item(home, "Check the Harbour plan.", sender=BEN, hours_ago=24 * 9)
    raise_item(home, "Book the café.", sender=BEN, hours_ago=3)
    raise_item(home, "Send me the rota.", sender=ME, to=[CARA], hours_ago=50)

    def listed(**query):
        return [title.split()[0] for title in visitor.open("list", **query).texts(".item h3")]

    assert listed(order="oldest") == ["Check", "Send", "Book"]
    assert visitor.page.texts(".item time") == ["9 days ago", "2 days ago", "3 hours ago"]
    assert visitor.page.texts(".item:has(.new) h3") == ["Book the café."]
    assert listed(priority="Harbour") == listed(age="over a week") == ["Check"]
    assert listed(kind="waiting") == ["Send"] and listed(words="CAFÉ book") == listed(age="day") == ["Book"]
    assert listed(words="zeppelin") == [] and "Nothing matches" in visitor.page.text()
    assert listed(person=BEN, order="newest") == ["Book", "Check"]
    assert "2 items" in visitor.press("Next week").text(".notice")
    assert [item.kind for item in list_items(home)] == ["waiting"]
    visitor.press("Undo")
    assert len(list_items(home)) == 3
    assert "Tick an item" in visitor.post("ticked", 400, do="done").text()


def test_a_name_leads_to_all_that_is_open_with_that_person(home, visitor):
    open_office(home)
    raise_item(home, "Send the figures.", sender=BEN)
    raise_item(home, "Book the room.", sender=CARA)
    raise_item(home, "Tell me the date.", sender=ME, to=[BEN])
    visitor.open()
    assert visitor.follow("Ben", "a.who").texts(".item h3") == ["Send the figures.", "Tell me the date."]
    page = visitor.press("Done", beside="Send the figures.")
    assert page.texts("main h2") == ["They owe you 1"]
    assert "Tell me the date" in visitor.follow("Catch up").text()


def test_people_are_picked_by_name_and_an_edit_changes_only_what_was_typed(home, visitor):
    open_office(home)
    store(home, "Hello.", sender="U0BEN", sender_name="Ben Ito", venue="dm")
    _, item = raise_item(home, "Send the figures.", sender=CARA, item={"due": "2027-04-01"})
    page = visitor.open(f"items/{item}")
    offered = {each.attributes["value"] for each in page.tree.css("datalist option")}
    assert {"Ben Ito (Slack)", f"Ben Ito <{BEN}>"} < offered and "U0BEN" not in page.response.text

    refused = visitor.press("Save", status=400, title="Send the totals", person="Ben")
    assert "Nothing was saved" in refused.text() and "Ben Ito (Slack)" in refused.text()
    visitor.press("Try again", person="Ben Ito (Slack)")
    edited = get_item(home, item)
    assert (edited.title, edited.counterparty, str(edited.due)) == ("Send the totals", "U0BEN", "2027-04-01")
    assert home.db.execute("SELECT value FROM corrections").fetchone()[0] == "title, person"
    visitor.press("Save", due="", person="")
    assert (get_item(home, item).due, get_item(home, item).counterparty) == (None, None)


def test_any_item_can_be_merged_with_and_parted_later(home, visitor):
    first, *_, last = (corrections.add(home, f"Chore {number}") for number in range(55))
    assert len(visitor.open(f"items/{first}").texts("[name=into] option")) == 55
    visitor.press("Merge", into=last)
    visitor.open(f"items/{last}")
    visitor.press("Part the merge")
    assert len(list_items(home)) == 55


def test_today_starts_with_what_ranks_first_and_dates_of_other_years_say_so(home, visitor):
    requests(home, "Send the figures.")
    promise = corrections.add(home, "Pay the rent")
    assert visitor.post(f"items/{promise}", do="pin high").texts(".item h3") == ["Pay the rent", "Send the figures."]
    assert "3 Jan 2028" in visitor.post("items/1/snooze", until="2028-01-03").text(".notice")
    visitor.open("list")
    assert "3 Jan 2028" in visitor.follow("Snoozed").text(".item")


def test_every_page_says_what_may_be_missing_and_an_unknown_one_keeps_the_navigation(home, visitor):
    assert "no messages yet" in visitor.open("ask").text("#state")
    store(home, "Can you send the rota?", hours_ago=24 * 5)
    for path, status in (("search", 200), ("list", 200), ("no/such/page", 404)):
        page = visitor.open(path, status)
        assert "Not judged yet: 1 message" in page.text("#state") and "newest 5 days ago" in page.text("#state")
        assert "All items" in page.text("nav")


def test_a_draft_is_offered_to_the_mail_program_and_to_copy(home, visitor):
    raise_item(home, "Please send the figures.", sender=BEN, subject="Figures")
    visitor.open()
    page = visitor.follow("Draft a reply")
    link = unquote(page.find("a", "mail program").attributes["href"])
    assert link.startswith(f"mailto:{BEN}?") and "Re: Figures" in link and page.text("#draft").startswith("Hi Ben")


def test_an_answer_names_each_source_once_and_goes_when_one_is_forgotten(home, visitor, monkeypatch):
    mail = store(home, "The gate opens at six. It shuts at ten.")
    cited = tuple(Cited(mail.ref, mail.at, "Ben", quote) for quote in ("opens at six", "shuts at ten"))
    answer = Answer("Six to ten.", citations=cited, answered_by="builtin")
    monkeypatch.setattr("steward.operations.recall.ask", lambda *_, **__: answer)
    page = visitor.post("ask", question="When is the gate open?")
    assert len(page.texts(".line")) == 1 and page.texts(".line blockquote") == ["opens at six", "shuts at ten"]
    assert "Six to ten" in visitor.client.get(page.response.url).text
    intake.erase(home, [mail.id], "forgotten")
    assert "Six to ten" not in visitor.client.get(page.response.url).text


def test_a_bare_forward_is_shown_open_and_a_reply_s_history_is_not(home, visitor):
    history = "-----Original Message-----\nFrom: Cara Voss\nSent: Monday\nSubject: Gate\n\nThe gate sticks."
    for subject, text, is_open in (("FW: Gate", "", True), ("FW: Gate", "FYI", True), ("Re: Gate", "Noted.", False)):
        page = visitor.open("source", ref=store(home, text, subject=subject, rest=history).ref)
        assert ("The gate sticks." in page.text("#cited details[open]")) == is_open


def test_a_question_is_added_to_a_note(visitor, steward):
    steward("remember", "The gate sticks.", "--name", "gate")
    visitor.open("source", ref="note:gate")
    assert "Since when?" in visitor.press("Add the question", text="Since when?").text(".question")


def test_a_meeting_is_on_today_and_leads_to_its_preparation(home, visitor, tmp_path):
    open_office(home)
    raise_item(home, "Send the figures.", sender=BEN)
    site_walk(home, tmp_path)
    meeting = visitor.open().text(".meeting")
    assert "15:00–16:00" in meeting and "Send the figures." in meeting
    assert "Open with Ben" in visitor.follow("Site walk").text()
    assert visitor.follow("", ".line a[href*=event]").text("h1") == "Site walk"
    assert "Site walk" in visitor.open("agenda").text() and "No meetings" in visitor.follow("Next week").text()


def test_an_answer_from_an_attachment_opens_it_at_the_words(home, visitor, steward, tmp_path):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"], mail["Date"] = BEN, ME, "Papers", "Wed, 10 Mar 2027 08:00:00 +0000"
    mail.set_content("See the file.")
    mail.add_attachment("Terms.\n\nThe crane hire costs 4,200 euros a week.\n", filename="terms.txt")
    (tmp_path / "papers.eml").write_bytes(bytes(mail))
    steward("import", tmp_path / "papers.eml")
    steward("run", "extract")
    visitor.post("ask", question="How much does the crane hire cost?")
    assert "4,200 euros" in visitor.follow("terms.txt").text("mark")
    visitor.follow("Papers")
    assert "4,200 euros" in visitor.follow("terms.txt").text(".text")


def test_an_upload_that_is_too_large_or_cut_short_is_said(home, visitor, monkeypatch):
    def upload(**headers):
        files = {"file": ("inbox.mbox", b"From x\n")}
        return visitor.client.post(
            f"{visitor.base}setup/upload", data={"csrf": visitor.csrf}, files=files, headers=headers
        )

    def fail(*_):
        raise StewardError("The disk is full.")

    assert "at most 2 GiB" in upload(**{"Content-Length": str(3 * 2**30)}).text
    monkeypatch.setattr("steward.operations.uploads.import_paths", fail)
    upload()
    wait_until(lambda: "cut short. The disk is full." in visitor.open("setup").text("#state"))
    assert Uploads(home).problems(), "A restart must not forget it."

import json

import pytest

from steward.evidence import messages
from steward.evidence.importing import import_paths
from steward.jobs.lifecycle import retention
from steward.ledger import judged
from steward.operations.about.composing import about
from steward.operations.agenda import agenda
from steward.operations.registry import LocalLink
from steward.recall.answers.meetings import answer_from_calendar
from steward.store.caller import OWNER
from steward.store.home import Home
from tests.calendars import BEN, calendar, event, import_calendar, receive, starts
from tests.world import ME, store

CARA = "cara.diaz@firm.example"


@pytest.fixture
def week(home):
    """A weekly meeting with Ben and Cara, which is today at 14:00."""
    weekly = event("RRULE:FREQ=WEEKLY", "LOCATION:Oak", start="20270303T140000Z", end="20270303T150000Z", to=(ME, CARA))
    import_calendar(home, weekly)
    store(home, "This was said before the last meeting.", hours_ago=24 * 8)
    for kind, title, party, mail in (
        ("ask", "Send the forecast", BEN, store(home, "Please send the forecast.")),
        ("waiting", "Get the quote", CARA, store(home, "Could I have the quote?", sender=ME, to=[CARA])),
        ("ask", "Not about them", "dan@firm.example", store(home, "Please call.", sender="dan@firm.example")),
    ):
        judged.record_verdict(home, mail, [judged.Finding(kind, title, mail.text, None, party, None)])


@pytest.mark.parametrize("command", ["agenda", "today"])
def test_the_days_meetings_come_with_what_is_owed_each_way(week, steward, command):
    shown = steward(command).output
    assert "14:00–15:00  Budget review" in shown
    assert "You owe Ben: Send the forecast" in shown
    assert "Cara Diaz owes you: Get the quote" in shown
    assert "owe Dan" not in shown


def test_every_face_gives_the_same_entries(week, steward, home):
    (entry,) = listed = json.loads(steward("agenda", "--day", "2027-03-17", "--days", "2", "--json").output)
    assert {name: entry[name] for name in ("title", "start", "end", "all_day", "where", "people")} == {
        "title": "Budget review",
        "start": "2027-03-17T14:00:00+00:00",
        "end": "2027-03-17T15:00:00+00:00",
        "all_day": False,
        "where": "Oak",
        "people": [BEN, CARA],
    }
    assert LocalLink(home, OWNER).call("recall/agenda", {"day": "2027-03-17"}) == listed
    assert "Wednesday 17 March" in steward("get", entry["ref"]).output
    steward("get", entry["ref"].replace("-17", "-18"), code=2)


@pytest.mark.parametrize("wanted", [None, "next meeting", "meeting with Cara", "the budget meeting", "budget review"])
def test_about_a_meeting_is_the_preparation(week, home, wanted):
    summary = about(home, wanted or agenda(home)[0].ref)
    sections = {each.heading: " ".join(line.text for line in each.lines) for each in summary.sections}
    assert "Wednesday 10 March 2027, 14:00–15:00, Oak" in sections["When"]
    assert f"Ben <{BEN}>, organiser, last met" in sections["Who is coming"]
    assert "Send the forecast" in sections["Open with Ben"]
    assert "Get the quote" in sections["Open with Cara Diaz"]
    assert sections["Since you last met"] == "“Please send the forecast.”"


@pytest.mark.parametrize(
    ("question", "day"),
    [
        ("When do I next meet Cara?", "10 March"),
        ("when am I seeing Cara Diaz again", "10 March"),
        (f"When is my next call with {BEN}?", "10 March"),
        ("What's my next meeting?", "10 March"),
        ("When did I last meet with Ben?", " 3 March"),
        ("When do I next meet Dan?", None),
        ("When is the launch?", None),
    ],
)
def test_the_calendar_says_when_the_owner_meets_someone(week, home, question, day):
    answer = answer_from_calendar(home, question)
    assert day in answer.answer if day else answer is None


def test_ask_uses_the_calendar(week, steward):
    assert json.loads(steward("ask", "When do I next meet Ben?", "--json").output)["answered_by"] == "calendar"


@pytest.mark.parametrize("how", ["person", "exclusion"])
def test_a_forgotten_or_excluded_person_leaves_the_calendar_for_good(home, steward, how):
    events = [event(to=(ME, CARA)), event(uid="hers", title="Hers", by=CARA)]
    import_calendar(home, *events)
    if how == "exclusion":
        steward("exclude", "add", "sender", CARA)
    steward("forget", *(["--person", CARA] if how == "person" else ["--excluded"]), "--yes")
    for _ in range(2):
        assert [(each.title, each.people) for each in agenda(home, "2027-03-11")] == [("Budget review", [BEN])]
        assert "cara" not in "".join(home.db.iterdump()).lower()
        import_calendar(home, *events)


@pytest.mark.parametrize("by", ["event", "mail"])
def test_a_forgotten_event_does_not_come_back(home, steward, tmp_path, by):
    mail = receive(home, event())
    steward("forget", mail if by == "mail" else agenda(home, "2027-03-11")[0].ref, "--yes")
    import_paths(home, list(tmp_path.glob("*.eml")))
    assert starts(home, everything=True) == []
    assert b"Budget review" not in (home.path / "ledger.db").read_bytes()


def test_retention_takes_an_event_with_its_mail_once_it_is_over(home):
    for uid, lines in (("over", ()), ("running", ("RRULE:FREQ=YEARLY",))):
        ref = receive(home, event(*lines, uid=uid, title=uid, start="20270302T140000Z"))
        messages.rewrite(home, [messages.get(home, ref).id], {"state": "cleared"})
    retention.run(home)
    assert [each.title for each in agenda(home, "2027-03-02")] == ["running"]


def test_events_come_through_an_export_and_a_restore(week, home, steward, tmp_path, monkeypatch):
    steward("export", tmp_path / "export")
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "second"))
    steward("restore", tmp_path / "export")
    assert agenda(Home.open()) == agenda(home) != []


def test_a_watched_calendar_is_followed(home, steward, tmp_path):
    path = tmp_path / "work.ics"
    path.write_text(calendar(event(), event(uid="two", start="20270312T140000Z")))
    steward("watch", "add", path)
    steward("run", "watch")
    path.write_text(calendar(event(start="20270313T090000Z")))
    steward("run", "watch")
    assert starts(home) == ["2027-03-13 09:00"]

from dataclasses import replace
from datetime import date

import pytest

from steward.evidence import messages
from steward.ledger import judged, review
from steward.ledger.listing import list_items
from steward.store.home import Home
from tests.calendars import BEN, answer, event, import_calendar, receive
from tests.world import ME, store


def reviewed(home, now=None):
    later = Home(home.path, replace(home.settings, now=now) if now else home.settings)
    review.run(later)
    items = list_items(later, everything=True)
    later.close()
    return items


def statuses(home, now=None):
    return [item.status for item in reviewed(home, now)]


def test_an_unanswered_invitation_is_one_ask_that_follows_the_meeting(home):
    ref = receive(home, event())
    (item,) = reviewed(home)
    assert (item.kind, item.counterparty, item.due, item.sources) == ("ask", BEN, date(2027, 3, 11), (ref,))
    assert ("Budget review" in item.title, item.maybe) == (True, False)
    judged.record_verdict(home, messages.get(home, ref), [])
    receive(home, event(start="20270315T100000Z", sequence=1), hours_ago=3)
    assert [(each.id, each.status, each.due) for each in reviewed(home)] == [(item.id, "open", date(2027, 3, 15))]


@pytest.mark.parametrize(
    ("settle", "status"),
    [
        (lambda home: answer(home, "ACCEPTED"), "done"),
        (lambda home: answer(home, "DECLINED"), "done"),
        (lambda home: receive(home, event(sequence=1), method="CANCEL", hours_ago=1), "done"),
        (lambda home: import_calendar(home, event(f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:{ME}", to=())), "lapsed"),
        (lambda home: answer(home, "ACCEPTED", sender="cara@firm.example"), "open"),
        (lambda home: receive(home, event(sequence=1), method="CANCEL", sender="cara@firm.example"), "open"),
    ],
)
def test_only_the_owners_answer_or_the_organisers_cancellation_ends_it(home, settle, status):
    receive(home, event())
    assert statuses(home) == ["open"]
    settle(home)
    assert statuses(home) == [status]


def test_it_lapses_once_the_first_occurrence_has_begun(home):
    receive(home, event("RRULE:FREQ=WEEKLY"))
    assert statuses(home, "2027-03-11T13:59:00Z") == ["open"]
    assert statuses(home, "2027-03-11T14:01:00Z") == ["lapsed"]


def test_a_move_after_the_answer_asks_again_unless_the_owner_ignored_it(home, steward):
    receive(home, event())
    reviewed(home)
    answer(home, "ACCEPTED", hours_ago=4)
    reviewed(home)
    receive(home, event(start="20270315T100000Z", sequence=1), hours_ago=3)
    again, first = reviewed(home)
    assert (first.status, again.status) == ("done", "open")
    steward("ignore", again.id)
    receive(home, event(start="20270316T100000Z", sequence=2), hours_ago=1)
    assert sorted(statuses(home)) == ["done", "ignored"]


def test_one_that_wants_no_answer_is_nothing_and_so_is_a_strangers_until_the_owner_writes_to_them(home):
    receive(home, event(f"ATTENDEE;RSVP=FALSE:mailto:{ME}", to=(), uid="notice"))
    receive(home, event(by="zed@elsewhere.example"), sender="zed@elsewhere.example")
    assert reviewed(home) == []
    store(home, "Good to meet you.", sender=ME, to=["zed@elsewhere.example"])
    assert [item.counterparty for item in reviewed(home)] == ["zed@elsewhere.example"]

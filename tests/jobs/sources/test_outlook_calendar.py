from datetime import timedelta

import pytest

from steward.boundary import optional_reads, policy
from steward.jobs.sources import integrity
from steward.ledger import review
from steward.ledger.listing import list_items
from steward.operations.agenda import agenda
from steward_protocol.pins import WITH_CALENDAR
from tests.calendars import BEN, starts
from tests.standins.graph import graph_time
from tests.world import ME, NOW

pytestmark = pytest.mark.provenance


def opt_in(services):
    services.entra.consented = [*services.entra.consented, "Calendars.Read"]
    optional_reads.allow(services.home, "calendar")
    services.connect_outlook(WITH_CALENDAR)
    return services.graph


def titles(home):
    return [each.title for each in agenda(home, days=30)]


def statuses(home):
    review.run(home)
    return [item.status for item in list_items(home, everything=True)]


def test_the_calendar_needs_the_policy_its_approval_and_a_new_pin(services, graph, home):
    graph.schedule("Planning")
    optional_reads.allow(home, "calendar")
    assert "calendarView" in " ".join(policy.review(home).drift)
    with pytest.raises(Exception, match="approve"):
        services.collect()
    services.approve()
    services.collect()
    assert titles(home) == []
    services.entra.consented = [*services.entra.consented, "Calendars.Read"]
    assert "calendars.read" in services.collect(code=4).problems[0]
    services.connect_outlook(WITH_CALENDAR)
    services.collect()
    assert titles(home) == ["Planning"]


def test_each_run_follows_moves_and_deletions_and_binds_what_it_stores(services, home):
    graph = opt_in(services)
    graph.largest_page = 2
    moved, deleted = graph.schedule("Moved"), graph.schedule("Deleted", days_ahead=2)
    midnight = NOW.replace(hour=0) + timedelta(days=3)
    graph.schedule("Offsite", isAllDay=True, start=graph_time(midnight), end=graph_time(midnight + timedelta(days=1)))
    graph.schedule("Cancelled", isCancelled=True)
    graph.schedule("Spam", organiser="zed@elsewhere.example", response="notResponded")
    graph.schedule("Broken", attendees=7)
    assert "1 event in Outlook's calendar could not be read" in services.collect().problems[0]
    assert starts(home) == ["2027-03-11 09:00", "2027-03-12 09:00", "2027-03-13"]

    del graph.events[deleted["id"]]
    moved |= {"start": graph_time(NOW + timedelta(days=5)), "end": graph_time(NOW + timedelta(days=5, hours=1))}
    assert services.collect().counts == {"events": 1}
    assert titles(home) == ["Offsite", "Moved"]
    assert integrity.check(home).problems == []
    home.db.execute("UPDATE events SET title = 'Forged' WHERE title = 'Moved'")
    assert "Collected events were altered" in integrity.check(home).problems[0]


def test_mail_alone_gives_the_meeting_its_ask_and_its_end(services, graph, home):
    pattern = {"type": "weekly", "interval": 3, "daysOfWeek": ["thursday"]}
    extent = {"type": "numbered", "numberOfOccurrences": 2, "recurrenceTimeZone": "W. Europe Standard Time"}
    series = {"type": "seriesMaster", "recurrence": {"pattern": pattern, "range": extent}}
    both = ["2027-03-11 09:00", "2027-04-01 08:00"]
    request = graph.deliver_about_meeting("meetingRequest", subject="Planning", **series)
    services.collect()
    assert (starts(home), statuses(home)) == (both, ["open"])

    mine = {"folder": "sentitems", "sender": ME, "to": [BEN], "answers": request}
    graph.deliver_about_meeting("meetingAccepted", subject="Accepted: Planning", **mine, **series)
    graph.move(request, "deleteditems")  # As Outlook does with one that is answered.
    services.collect()
    assert (starts(home), titles(home), statuses(home)) == (both, ["Planning"] * 2, ["lapsed"])

    graph.deliver_about_meeting("meetingCancelled", answers=request, sender="cara@firm.example")
    services.collect()
    assert starts(home) == both
    graph.deliver_about_meeting("meetingCancelled", answers=request)
    services.collect()
    assert (starts(home), integrity.check(home).problems) == ([], [])


def test_an_invitation_and_its_calendar_entry_are_one_meeting(services, home):
    graph = opt_in(services)
    graph.deliver_about_meeting("meetingRequest", subject="Planning")
    entry = graph.schedule("Planning", response="notResponded")
    services.collect()
    assert (titles(home), statuses(home)) == (["Planning"], ["open"])
    entry["responseStatus"] = {"response": "accepted"}  # With no answer sent.
    services.collect()
    assert (titles(home), statuses(home)) == (["Planning"], ["lapsed"])

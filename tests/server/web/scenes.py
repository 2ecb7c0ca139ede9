"""Mornings to triage. Each is judged by the real built-in agent."""

from steward.evidence.importing import import_paths
from steward.jobs.running import run_jobs
from steward.ledger.linking import add_priority
from steward.ledger.listing import list_items
from tests.judging import raise_item
from tests.memory.office import BEN, CARA, open_office
from tests.world import ME, store

PAGES = (
    *("", "list", "maybe", "priorities", "memory", "notes", "people", "search", "ask", "preferences", "operator"),
    *("setup", "add", "agenda"),
)


def wharf(home):
    """A project whose date moved, a request on a priority, a promise, and a request that was answered."""
    open_office(home)
    about = {"subject": "Elm Wharf"}
    store(home, "The Elm Wharf handover is scheduled for 3 May.", sender=BEN, hours_ago=200, **about)
    store(home, "The Elm Wharf handover has moved to 17 May.", sender=BEN, hours_ago=5, **about)
    store(home, "Morning. Could you review the Elm Wharf budget? It is in the drive.", sender=CARA, **about)
    store(home, "I'll send you the drawings tomorrow.", sender=ME, to=[BEN], subject="Drawings")
    asked = store(home, "Can you approve my leave?", sender=CARA, subject="Leave", hours_ago=9)
    store(home, "Approved.", sender=ME, to=[CARA], subject="Re: Leave", conversation=asked.conversation)
    add_priority(home, "Elm Wharf")
    read_the_mail(home)


def site_walk(home, folder):
    """A meeting with Ben this afternoon."""
    event = f"UID:1\nSUMMARY:Site walk\nDTSTART:20270310T150000Z\nDTEND:20270310T160000Z\nORGANIZER:mailto:{ME}"
    (folder / "day.ics").write_text(
        f"BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n{event}\nATTENDEE:mailto:{BEN}\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    import_paths(home, [folder / "day.ics"])


def read_the_mail(home):
    assert not [report for _, report in run_jobs(home, ["triage", "memory"]) if report.exit_code]


def requests(home, *texts):
    """One item for each text, each from someone else, ranked in this order."""
    for number, text in enumerate(texts):
        raise_item(home, text, sender=f"person{number}@firm.example", item={"due": f"2027-04-{number + 1:02}"})
    assert [item.title for item in list_items(home)] == list(texts)


def statuses(home):
    return {item.title: item.status for item in list_items(home, everything=True)}

"""Choosing what goes into the brief."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from steward.base.clock import day_start, parse_when
from steward.evidence.owner import priorities
from steward.evidence.owner.suggestions import suggest_priorities
from steward.jobs.lifecycle import retention
from steward.ledger.closures import Closure, closures_since, count_lapsed_since, rescored_since, suggested_since
from steward.ledger.lapsing import DAYS_AFTER_UPGRADE
from steward.ledger.listing import Item, list_items
from steward.ledger.preferences.file import read_preferences
from steward.memory.changes import Change, changes_since
from steward.operations.agenda import AgendaEntry, entries
from steward.operations.brief.freshness import Freshness, freshness
from steward.operations.brief.gaps import gaps
from steward.store.home import Home

_CHANGES_ON_A_DAY = 5
_CHANGES_IN_A_CATCH_UP = 25
_CLOSURES = 5
_LEAST_ITEMS = 10
_MOVED_NAMED = 5


@dataclass(frozen=True)
class Brief:
    now: datetime
    since: datetime
    sources: list[Freshness]
    warnings: list[str]
    needs_you: list[Item]
    promised: list[Item]
    chase: list[Item]
    more: int
    """Open items of the low tier that are left out."""
    closed: list[Closure]
    more_closed: int
    changed: list[Change]
    more_changed: int
    priorities: list[str]
    suggested_priorities: list[str]
    maybe: int = 0
    """Open items that the judge doubts. They are in no section."""
    moved_to_maybe: list[Item] = field(default_factory=list)
    """For a week after an upgrade, the likeliest of the listed items that scoring moved there."""
    more_moved_to_maybe: int = 0
    lapsed: int = 0
    """Listed items that have lapsed since `since`."""
    meetings: list[AgendaEntry] = field(default_factory=list)
    """The day's, without the declined and the unsolicited."""
    looks_finished: list[Item] = field(default_factory=list)
    """Low items whose closure was suggested since `since`. They are in no other section."""
    more_looks_finished: int = 0

    @property
    def is_in_doubt(self) -> bool:
        """Whether something outside the three sections may still need the owner."""
        return bool(self.maybe or self.looks_finished or self.more_looks_finished)


def today(home: Home, since: str | None = None) -> Brief:
    """The brief. Its news starts at `since`, or with the last working day."""
    now = home.now()
    start = parse_when(since, now, past=True) if since else last_working_day(now)
    room = _CHANGES_IN_A_CATCH_UP if since else _CHANGES_ON_A_DAY
    open_items = list_items(home, maybes=True)
    items = [item for item in open_items if not item.maybe]
    finished = [item for item in items if _looks_finished(item)]
    live = [item for item in items if not _looks_finished(item)]
    suggested = suggested_since(home, start)
    newly_finished = [item for item in finished if item.id in suggested][:_CLOSURES]
    rescored = rescored_since(home, now - timedelta(days=DAYS_AFTER_UPGRADE))
    moved = [item for item in open_items if item.maybe and item.id in rescored]
    shown = [
        item for place, item in enumerate(live) if item.tier != "low" or place < _LEAST_ITEMS or item.closure_suggested
    ]
    closed = closures_since(home, start, noticed_late=not since)
    changed = changes_since(home, start)
    stated = [priority.text for priority in priorities.active(home)]
    return Brief(
        now=now,
        since=start,
        sources=freshness(home),
        warnings=gaps(home) + reminders(home),
        needs_you=[item for item in shown if item.kind == "ask"],
        promised=[item for item in shown if item.kind == "promise"],
        chase=[item for item in shown if item.kind == "waiting"],
        more=len(live) - len(shown),
        closed=closed[:_CLOSURES],
        more_closed=len(closed[_CLOSURES:]),
        changed=changed[:room],
        more_changed=len(changed[room:]),
        priorities=stated,
        suggested_priorities=[] if stated else suggest_priorities(home),
        maybe=len(open_items) - len(items),
        moved_to_maybe=moved[:_MOVED_NAMED],
        more_moved_to_maybe=len(moved[_MOVED_NAMED:]),
        lapsed=count_lapsed_since(home, start),
        meetings=entries(home, now.date(), 1, items),
        looks_finished=newly_finished,
        more_looks_finished=len(finished) - len(newly_finished),
    )


def _looks_finished(item: Item) -> bool:
    return item.closure_suggested and item.tier == "low" and not item.pinned


def last_working_day(now: datetime) -> datetime:
    days_back = {0: 3, 6: 2}.get(now.weekday(), 1)
    return day_start(now.date() - timedelta(days=days_back))


def reminders(home: Home) -> list[str]:
    """The warnings that are not about missing or unjudged mail."""
    return retention.warnings(home) + read_preferences(home).problems

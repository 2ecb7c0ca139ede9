"""When an item leaves the list by itself, for want of news."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from steward.ledger.obligation import LapseReason, Obligation

WORDING: dict[LapseReason, str] = {
    "quiet": "it went quiet",
    "overdue": "it is long overdue, and nobody has chased it lately",
    "occasion_passed": "its occasion has passed",
    "no_longer_raised": "its message was judged again, and no longer raises it",
    "invitation_settled": "your calendar shows the invitation as answered or gone",
}
DAYS_AFTER_UPGRADE = 7
"""How long an upgraded home has to see its rescored items before their dates can lapse them."""
SHORT_NOTICE_DAYS, DAYS_AFTER_SHORT_NOTICE = 2, 7
"""What was wanted within a day or two, and was not chased for a week, has been settled or dropped."""


@dataclass(frozen=True)
class Patience:
    quiet_days: int
    """For an undated item, and for a dated one that was chased or that the owner has acted on."""
    overdue_days: int


def why_it_lapses(item: Obligation, now: datetime, patience: Patience) -> LapseReason | None:
    """None while it stays. So do pins, and what the owner added, which has no conversation to keep it alive."""
    state = item.state
    if state.status != "open" or state.pin or not item.sources:
        return None
    last_heard = datetime.fromtimestamp(max(item.active_at, state.snoozed_until or 0), now.tzinfo)
    today, heard_on = now.date(), last_heard.date()
    # Activity after the occasion shows that the item did not end with it.
    occasion = item.occasion if item.occasion and heard_on <= item.occasion else None
    if item.due is None and occasion is None:
        return "quiet" if now - last_heard > timedelta(days=patience.quiet_days) else None
    if item.unscored or (item.rescored_on and _days(item.rescored_on, today) < DAYS_AFTER_UPGRADE):
        return None
    if item.due is None or (occasion and item.due <= occasion):
        return "occasion_passed" if occasion and occasion < today else None
    limit = patience.overdue_days
    if item.chases > 0 or state.kept:
        limit = max(patience.quiet_days, limit)
    elif 0 <= _days(heard_on, item.due) <= SHORT_NOTICE_DAYS:
        limit = min(DAYS_AFTER_SHORT_NOTICE, limit)
    return "overdue" if _days(max(item.due, heard_on), today) > limit else None


def _days(since: date, until: date) -> int:
    return (until - since).days

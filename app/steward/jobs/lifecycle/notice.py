"""When retention may clear text, given the owner's last warning. A large clock jump starts a new warning."""

from dataclasses import dataclass, replace

from steward.base.clock import DAY

GRACE = 3 * DAY
LONGEST_STEP = 7 * DAY


@dataclass(frozen=True)
class Spans:
    """How many days text is kept. 0 keeps all."""

    collected_days: int
    imported_days: int

    def is_shorter_than(self, other: "Spans") -> bool:
        pairs = ((self.collected_days, other.collected_days), (self.imported_days, other.imported_days))
        return any(new and not 0 < old <= new for new, old in pairs)


@dataclass(frozen=True)
class Notice:
    warned_at: float
    seen_at: float
    spans: Spans

    @property
    def ends_at(self) -> float:
        return self.warned_at + GRACE


def advance(notice: Notice | None, now: float, spans: Spans) -> tuple[Notice, float | None]:
    """The notice that stands after a run at `now`, and the clock by which that run may clear, if it may."""
    fresh = Notice(now, now, spans)
    if notice is None or now < notice.warned_at - DAY or spans.is_shorter_than(notice.spans):
        return fresh, None
    if now < notice.ends_at:
        return notice, None
    if now - notice.seen_at > LONGEST_STEP:
        return fresh, max(notice.ends_at, notice.seen_at)
    return replace(notice, seen_at=now, spans=spans), now

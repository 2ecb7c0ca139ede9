"""Which versions of one event count, and the occurrences that they come to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from steward.base.clock import DAY
from steward.evidence.calendar.timing import Timing
from steward.evidence.calendar.version import Answer, Method, Person

_FURTHEST_SHIFT = 366 * DAY


@dataclass(frozen=True, kw_only=True)
class Held:
    """A stored version, with what is known of the mail that brought it."""

    id: int
    key: str
    method: Method
    by_organiser: bool
    """It is from the owner's own calendar, or from the organiser's address and did not fail DMARC."""
    cancelled: bool
    sequence: int
    stamp: float
    title: str
    place: str
    timing: Timing
    organiser: Person
    attendees: tuple[Person, ...]
    invited: int
    answer: Answer
    collected: bool
    ref: str | None
    """Of its mail. None for a version from a calendar."""
    sender: str
    """Empty when the mail failed DMARC."""
    sent_at: float
    own: bool
    mail_deleted: bool
    from_stranger: bool

    @property
    def rank(self) -> tuple[int, float, bool, int]:
        return self.sequence, self.stamp, self.cancelled, self.id


@dataclass(frozen=True)
class Occurrence:
    version: Held
    start: float
    end: float
    slot: float
    """Where the series put it, before any move."""


class Series:
    """All the versions with one UID and one organiser."""

    def __init__(self, versions: Sequence[Held]) -> None:
        self._replies = sorted((each for each in versions if each.method == "reply"), key=lambda each: each.stamp)
        self._versions = _believed([each for each in versions if each.method not in ("reply", "forgotten")])
        whole = _latest([each for each in self._versions if not each.timing.replaces])
        self.whole = self._as_accepted(whole) or whole
        """The version that speaks for the whole series."""
        by_slot: dict[float, list[Held]] = {}
        for each in self._versions:
            if each.timing.replaces:
                by_slot.setdefault(self._slot(each), []).append(each)
        self._exceptions = {slot: last for slot in sorted(by_slot) if (last := _latest(by_slot[slot]))}

    def occurrences(self, since: float, until: float) -> Iterator[Occurrence]:
        """Those that are not cancelled and touch these times, in no order."""
        for each in self._all(since, until):
            if _stands(each.version) and each.start < until and (each.end > since or each.start >= since):
                yield each

    def answer(self, occurrence: Occurrence) -> Answer:
        """The owner's. One given before the meeting was moved no longer counts, unless it was no."""
        version = occurrence.version
        if reply := self._reply(occurrence):
            return reply.answer
        copies = (each for each in self._versions if each.ref is None and each.sequence >= version.sequence)
        given = (each.answer for each in copies if self._covers(each, occurrence) and each.answer != "unanswered")
        is_a_claim = version.from_stranger and version.ref is not None and version.answer != ""
        return (version.answer if version.ref is None else next(given, "")) or (
            "unanswered" if is_a_claim else version.answer
        )

    def _reply(self, occurrence: Occurrence) -> Held | None:
        version = occurrence.version
        for each in reversed(self._replies):
            is_current = each.sequence >= version.sequence or each.stamp >= version.stamp or each.answer == "declined"
            if each.own and each.answer not in ("", "unanswered") and is_current and self._covers(each, occurrence):
                return each
        return None

    def answers_of_others(self, occurrence: Occurrence) -> dict[str, Answer]:
        return {each.sender: each.answer for each in self._replies if self._covers(each, occurrence)}

    def settled_by(self) -> str | None:
        """The mail that was the last word, if it is a cancellation or the owner's answer."""
        mails = [
            each for each in (*self._versions, *self._replies) if each.ref and (each.own or each.method != "reply")
        ]
        latest = max(mails, key=lambda each: each.sent_at, default=None)
        is_settled = latest and latest.method != "erased" and (latest.cancelled or latest.method == "reply")
        return latest.ref if latest and is_settled else None

    @property
    def is_only_from_strangers(self) -> bool:
        is_answered = any(each.own for each in self._replies)
        return not is_answered and all(each.ref and each.from_stranger for each in self._versions)

    def is_unsolicited(self, occurrence: Occurrence) -> bool:
        """A stranger's, or merely attached to a mail, and the owner has not taken it up."""
        version = occurrence.version
        if any(each.own and each.answer in ("accepted", "tentative") for each in self._replies):
            return False
        if version.ref is None:  # Exchange puts anyone's invitation on the calendar. A file is the owner's choice.
            return version.collected and version.from_stranger and version.answer == "unanswered"
        return all(each.ref for each in self._versions) and (version.from_stranger or version.method == "publish")

    def _all(self, since: float, until: float) -> Iterator[Occurrence]:
        for slot, each in self._exceptions.items():
            if _stands(each) and self._outlives_series_change(each, slot):
                yield Occurrence(each, *each.timing.times(each.timing.start), slot)
        if self.whole is None or not _stands(self.whole):
            return
        timing = self.whole.timing
        stretches = [(-math.inf, self.whole), *(each for each in self._exceptions.items() if each[1].timing.onward)]
        for (first, version), (last, _) in zip(stretches, [*stretches[1:], (math.inf, None)], strict=True):
            if not _stands(version):
                continue
            begins, ends = version.timing.times(version.timing.start)
            shift = 0 if version is self.whole else begins - first
            if abs(shift) > _FURTHEST_SHIFT:
                continue
            for start in timing.starts(since - shift, until - shift):
                slot, end = timing.times(start)
                if first <= slot < last and slot not in self._exceptions:
                    end = end if version is self.whole else slot + shift + ends - begins
                    yield Occurrence(version, slot + shift, end, slot)

    def _outlives_series_change(self, exception: Held, slot: float) -> bool:
        """A later version of the series drops the exceptions to occurrences that it no longer has."""
        whole = self.whole
        if whole is None:
            return True
        if not _stands(whole):
            return exception.stamp > whole.stamp and exception.sequence >= whole.sequence
        if exception.sequence >= whole.sequence and exception.stamp >= whole.stamp:
            return True
        return any(whole.timing.slot(each, whole.timing.zones) == slot for each in whole.timing.starts(slot, slot))

    def _slot(self, version: Held) -> float:
        timing = self.whole.timing if self.whole and _stands(self.whole) else version.timing
        return timing.slot(version.timing.replaces or version.timing.start, version.timing.zones)

    def _covers(self, version: Held, occurrence: Occurrence) -> bool:
        return not version.timing.replaces or self._slot(version) == occurrence.slot

    def _as_accepted(self, whole: Held | None) -> Held | None:
        """Outlook deletes an invitation once it is answered. The owner's answer, as Graph gives it, has the times."""
        if whole and not (whole.method == "erased" and whole.mail_deleted and not whole.cancelled):
            return None
        replies = [each for each in self._replies if each.own and each.collected and not each.timing.replaces]
        return replies[-1] if replies and (not whole or replies[-1].stamp >= whole.stamp) else None


def _stands(version: Held) -> bool:
    return not version.cancelled and version.method != "erased"


def _latest(versions: list[Held]) -> Held | None:
    """The owner's calendar does not lose an event because a mail about it was erased."""
    if any(each.ref is None for each in versions):
        versions = [each for each in versions if each.cancelled or each.method != "erased"]
    return max(versions, key=lambda each: each.rank, default=None)


def _believed(versions: list[Held]) -> list[Held]:
    """ORGANIZER is only a claim. So the organiser's own word counts, and without it that of who first passed it on."""
    organisers = [each for each in versions if each.by_organiser]
    relayed = [each for each in versions if not each.by_organiser]
    introducing = [each for each in relayed if not each.cancelled]
    if not introducing or any(not each.timing.replaces for each in organisers):
        return organisers
    first = min(introducing, key=lambda each: (each.from_stranger, each.sent_at, each.id))
    if organisers and first.from_stranger:
        return organisers
    return organisers + [each for each in relayed if each.sender == first.sender]

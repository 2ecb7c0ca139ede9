"""Messages that no judge could read in full, for their language or their length. They are counted and named."""

from dataclasses import dataclass

from steward.base.clock import DAY
from steward.base.text import count
from steward.evidence.window import triage_since
from steward.store.home import Home

_NAMED = 2
_DAYS_IN_THE_BRIEF = 7
_UNJUDGED = """
    SELECT id, ref, reason, at, addressing FROM messages CROSS JOIN progress ON message = id AND job = 'triage'
    WHERE at >= ? AND messages.state = 'present' AND progress.state = 'done' AND reason IS NOT NULL ORDER BY at"""
_WORDING = {
    "language": (
        "Not judged for their language: {number} (latest: {refs}). The built-in judge reads only English. "
        "Read them with `steward get`, or `steward connect model`."
    ),
    "length": "Judged only in part, for their length: {number} (latest: {refs}). Read the rest with `steward get`.",
}


@dataclass(frozen=True)
class Unjudged:
    id: int
    ref: str
    reason: str
    """language or length."""
    at: float
    addressing: str


def unjudged(home: Home) -> list[Unjudged]:
    """Of the messages that count as work, oldest first."""
    return [Unjudged(*row) for row in home.db.execute(_UNJUDGED, (triage_since(home),))]


def worth_a_warning(home: Home) -> list[Unjudged]:
    """The past week's, without long circulars. A warning that stands in every brief is soon not read."""
    since = home.now().timestamp() - _DAYS_IN_THE_BRIEF * DAY
    recent = (each for each in unjudged(home) if each.at >= since)
    return [each for each in recent if (each.reason, each.addressing) != ("length", "broadcast")]


def warnings(found: list[Unjudged]) -> list[str]:
    return [
        wording.format(number=count(len(refs), "message"), refs=", ".join(refs[-_NAMED:]))
        for reason, wording in _WORDING.items()
        if (refs := [each.ref for each in found if each.reason == reason])
    ]

"""Fitting the best passages into the room that a model's round has."""

from collections.abc import Iterable
from dataclasses import dataclass

from steward.recall.answers.passages import Window
from steward_protocol.answers import CUT, Passage, Recalled

_HEADING = 40
"""What an excerpt's number, date and punctuation take."""
_WIDENED = 3
"""So many of the best windows are shown with the text around them."""
_MARGIN = 150
_LONGEST_REPLY = 300

Spans = list[tuple[int, int]]


@dataclass(frozen=True)
class Packed:
    excerpts: list[Passage]
    """Oldest first."""
    claims: list[Recalled]
    size: int


def pack(windows: list[Window], claims: Iterable[Recalled], room: int, openings: dict[str, Passage]) -> Packed:
    """The first windows that fit, with their questions and replies, and claims in at most an eighth of the room.

    `openings` holds each message's first section, by ref.
    """
    claims = list(claims)
    reserved = min(room // 8, sum(map(_claim_size, claims)))
    held: dict[Passage, Spans] = {}
    size = 0

    def add(section: Passage, start: int, end: int) -> bool:
        nonlocal size
        before = held.get(section, [])
        after = _merged([*before, _whole_words(section.text, start, end)])
        cost = _size(section, after) - _size(section, before)
        if fits := size + cost <= room - reserved:
            held[section] = after
            size += cost
        return fits

    for place, window in enumerate(windows):
        section, margin = window.section, _MARGIN * (place < _WIDENED)
        if section.part == "subject":  # The heading of any excerpt shows it.
            if all(each.ref != section.ref for each in held):
                add(openings[section.ref], 0, _MARGIN)
        elif add(section, window.start - margin, window.end + margin) and (margin or "?" in window.text):
            for ref in window.source.exchange:
                if ref in openings:
                    add(openings[ref], 0, _LONGEST_REPLY)
    kept, refs = [], {section.ref for section in held}
    for claim in claims:
        if claim.ref in refs and size + _claim_size(claim) <= room:
            kept.append(claim)
            size += _claim_size(claim)
    excerpts = [section.model_copy(update={"text": _joined(section.text, spans)}) for section, spans in held.items()]
    return Packed(sorted(excerpts, key=lambda each: (each.at, each.ref)), kept, size)


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """The span within the text, grown to the nearest spaces if they are close."""
    start, end = max(start, 0), min(end, len(text))
    before = next((each for each in range(start, max(start - 20, -1), -1) if not text[each - 1 : each].strip()), start)
    after = next((each for each in range(end, end + 20) if not text[each : each + 1].strip()), end)
    return before, after


def _merged(spans: Spans) -> Spans:
    merged: Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + len(CUT):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _joined(text: str, spans: Spans) -> str:
    pieces = [""] * (spans[0][0] > 0) + [text[start:end] for start, end in spans] + [""] * (spans[-1][1] < len(text))
    return " ".join(f" {CUT} ".join(pieces).split())


def _size(section: Passage, spans: Spans) -> int:
    heading = f"{section.writer}{section.via}{section.to}{section.subject}"
    return _HEADING + len(f"{heading}{_joined(section.text, spans)}".encode()) if spans else 0


def _claim_size(claim: Recalled) -> int:
    return _HEADING + len(claim.text.encode())

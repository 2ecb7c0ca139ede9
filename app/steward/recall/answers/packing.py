"""Fitting the evidence that was found into the room that a round has."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from steward_protocol.answers import Recalled
from steward_protocol.messages import BatchMessage

_HEADING = 32
"""What a message's number, date and punctuation take."""
_WORD = re.compile(r"\w{3,}")
_PIECE = re.compile(r"[^.!?\n]{1,200}[.!?\s]{0,20}|[.!?\n]{1,20}")
_PREFIX = 5


@dataclass(frozen=True)
class Packed:
    messages: dict[str, BatchMessage]
    claims: list[Recalled]
    size: int


def pack(messages: Iterable[BatchMessage], claims: Iterable[Recalled], room: int) -> Packed:
    """The first of these messages that fit, and the claims about them that fit in an eighth of the room."""
    held: dict[str, BatchMessage] = {}
    claims = list(claims)
    reserved = min(room // 8, sum(map(_claim_size, claims)))
    size = 0
    for message in messages:
        cost = _HEADING + len(f"{message.sender.name or message.sender.id}{message.subject}{message.text}".encode())
        if message.ref not in held and size + cost <= room - reserved:
            held[message.ref] = message
            size += cost
    kept = []
    for claim in claims:
        if claim.ref in held and size + _claim_size(claim) <= room:
            kept.append(claim)
            size += _claim_size(claim)
    return Packed(held, kept, size)


def excerpt(text: str, query: str, length: int) -> str:
    """The unbroken stretch of `text`, at most `length` characters, that holds the most of the query's words."""
    if len(text) <= length:
        return text
    wanted = _prefixes(query)
    pieces = _PIECE.findall(text)
    found = [_prefixes(piece) & wanted for piece in pieces]
    starts = [0, *accumulate(map(len, pieces))]
    best, end = (0, 0, length), 0
    held: Counter[str] = Counter()
    for first in range(len(pieces)):
        while end < len(pieces) and starts[end + 1] - starts[first] <= length:
            held.update(found[end])
            end += 1
        if (found[first] or first == 0) and len(held) > best[0]:
            best = (len(held), starts[first], starts[end])
        held -= Counter(found[first])
    return text[best[1] : best[2]].strip()


def _prefixes(text: str) -> set[str]:
    return {word[:_PREFIX] for word in _WORD.findall(text.casefold())}


def _claim_size(claim: Recalled) -> int:
    return _HEADING + len(claim.text.encode())

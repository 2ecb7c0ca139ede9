"""The paragraphs at the top and bottom of a mail, and when their repetition in other mails makes them boilerplate."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from steward.evidence.acquaintance import is_public_provider
from steward.evidence.mail.footers import closes_the_mail, is_for_this_mail
from steward.evidence.phrases import key_of

Position = Literal["above_greeting", "top", "bottom", "under_name"]

_MOST_AT_THE_BOTTOM = 4
_FEWEST_WORDS: dict[Position, int] = {"above_greeting": 2, "top": 12, "bottom": 12, "under_name": 4}
_GAP = re.compile(r"\n\s*\n")
_GREETING = re.compile(r"(?:(?:hi|hello|hey|dear)\b[^\n]{0,30}|(?!thank|thx)\w+(?: [\w.]+){0,2},)(?:\n|$)", re.I)
_RULE = re.compile(r"[-_=*]{5}")
_WORD = re.compile(r"[^\W\d_]+")


class Margin(NamedTuple):
    key: int
    position: Position
    paragraph: str


class Sighting(NamedTuple):
    """A mail that has a paragraph in its margin."""

    sender: str
    topic: str
    content: int
    """The key of the mail's first paragraph of its own."""


def margins(text: str, sender: str, sender_name: str) -> tuple[list[Margin], int]:
    """The paragraphs that could be boilerplate, and the key of the first that could not. That one always stays."""
    paragraphs = _GAP.split(text)
    if len(paragraphs) < 2:
        return [], 0
    found: list[tuple[Position, str]] = []
    if not _GREETING.match(paragraphs[0]):
        greets = _GREETING.match(paragraphs[1]) and not closes_the_mail(paragraphs[1].split("\n")[0], sender_name)
        found.append(("above_greeting" if greets else "top", paragraphs[0]))
    # The first paragraph that says something stays, and so does all above the sender's name.
    start = len(found) if found and found[0][0] == "above_greeting" else 0
    first = next((n for n in range(start, len(paragraphs)) if len(paragraphs[n].split(None, 3)) > 3), len(paragraphs))
    lowest = max(first, len(paragraphs) - _MOST_AT_THE_BOTTOM - 1)
    closings = [
        n for n in range(lowest, len(paragraphs))
        if any(closes_the_mail(line, sender_name) for line in paragraphs[n].split("\n")[: 3 if n > first else None])
    ]  # fmt: skip
    last_kept = closings[0] if closings else lowest
    if closings and last_kept > first and closes_the_mail(paragraphs[last_kept].partition("\n")[0], sender_name):
        last_kept -= 1  # It is a signature as a whole.
    for number in range(last_kept + 1, len(paragraphs)):
        is_set_off = closings or _RULE.match(paragraphs[number])
        found.append(("under_name" if is_set_off else "bottom", paragraphs[number]))
    domain = sender.rpartition("@")[2]
    scope = sender if is_public_provider(domain) else domain
    candidates = [
        # A banner is added by the owner's gateway, to mail from anywhere.
        Margin(key_of("" if position in ("above_greeting", "top") else scope, *words), position, paragraph)
        for position, paragraph in found
        if len(paragraph) < 2000 and len(words := _WORD.findall(paragraph.casefold())) >= _FEWEST_WORDS[position]
    ]
    return candidates, key_of(*_WORD.findall(" ".join(paragraphs[: first + 2]).casefold()[:1000])) if candidates else 0


def is_boilerplate(margin: Margin, sightings: Collection[Sighting]) -> bool:
    """The less its position says, the more unrelated mails must have it. A mail that is sent again counts once."""
    if len(sightings) < 2 or is_for_this_mail(margin.paragraph):
        return False
    contents = len({each.content for each in sightings})
    unrelated = min(contents, len({" ".join(_WORD.findall(each.topic)) for each in sightings}))
    senders = {each.sender for each in sightings}
    match margin.position:
        case "under_name":
            return unrelated >= 2
        case "bottom":
            return unrelated >= (3 if len(senders) > 1 else 4)
        case "above_greeting":
            return unrelated >= 3
        case "top":
            return unrelated >= 3 and len({each.rpartition("@")[2] for each in senders}) >= 3


def without(text: str, found: Sequence[Margin]) -> tuple[str, str]:
    """The text without these paragraphs, and the paragraphs. A text that has nothing else keeps them."""
    taken = [each.paragraph for each in found]
    kept = [each for each in _GAP.split(text) if each not in taken]
    return ("\n\n".join(kept).strip(), "\n\n".join(taken)) if kept else (text, "")

"""Telling when a word is a call to someone, and whether a name is a given person's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from steward_agent.triage.vocabulary.openings import (
    ANYONE_AT_ALL,
    ENDS_A_THOUGHT,
    EVERYONE,
    HONORIFICS,
    MAKES_AN_OBJECT,
    NAMES_THAT_ARE_WORDS,
    NICKNAMES,
    NOT_NAMES,
    STARTS_A_STATEMENT,
    TURNS_TO_SOMEONE,
)
from steward_agent.triage.vocabulary.verbs import OBJECT_OPENERS, SAME_IN_THE_PAST, VERBS
from steward_protocol.language.words import STOP_WORDS, words
from steward_protocol.messages import Party

_HONORIFIC = rf"(?i:(?:{'|'.join(sorted(HONORIFICS))})\.? )?"
_NAME = re.compile(rf"{_HONORIFIC}(?P<at>@)?(?P<word>[^\W\d_](?:[\w-]*\w)?(?:[.'](?!s\b|ll\b)\w+)?)(?![\w'])")
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |, | ?/ ?| ")
_PAUSE = re.compile(r"(?P<comma>,)| ?[—–:]| -+ |[.!?]*$")
_LAST_NAME = re.compile(
    r"(?:(?P<word>\w+)?(?P<gap>,? )|(?<=\?) )(?P<name>@[\w.-]*\w(?: [A-Z]\w+)?|[^\W\d_]+)(?P<end>[.?!]*)$"
)
_NOT_A_NAME_ENDING = re.compile(r"\w{5}ly$|\w{3}ing$|\w{4}(?:ed|tion|ment|ness)$")
_SALUTATION = re.compile(r"\s*([A-Z][a-z]+(?:(?:,? and |,? & |, |/)[A-Z][a-z]+){0,4}) ?(?:[,:]|-+)? *\r?\n")
_MOST_NAMES = 8


def names_of(party: Party) -> frozenset[str]:
    """The words of a person's name, or of their address when no name is known."""
    return _words_of_name(party.name or (party.id if "@" in party.id else ""))


@lru_cache(maxsize=256)
def _words_of_name(name: str) -> frozenset[str]:
    return frozenset(word for word in words(name.split("@")[0]) if len(word) > 1) - HONORIFICS


def answers_to(party: Party, name: str) -> bool:
    """Whether `name` is the person's own, a shortening of it or a usual nickname for it."""
    own = names_of(party)
    return any(
        part in own
        or (len(part) >= 3 and any(word.startswith(part) for word in own))
        or any(part in group and group & own for group in NICKNAMES)
        for part in words(name)[:1]
    )


@dataclass(frozen=True)
class Roll:
    """The names known in a conversation."""

    known: frozenset[str]
    chat: bool
    """In chat, names are often written without a capital."""

    @classmethod
    def of(cls, people: Iterable[Party], *, chat: bool) -> Self:
        return cls(frozenset().union(*map(names_of, people)), chat)


class Call(NamedTuple):
    names: tuple[str, ...]
    length: int


def opening_call(text: str, roll: Roll, *, expected: bool, first: bool, listed: bool) -> Call | None:
    """The names that `text` opens by calling.

    `expected`: a greeting came just before. `first`: the message starts here. `listed`: a comma came just before, so
    a name may be one of a list.
    """
    names: list[str] = []
    call = None
    position, certain, mentioned, joined = 0, True, False, False
    while len(names) < _MOST_NAMES and (found := _NAME.match(text, position)):
        word = found["word"].lower()
        known = bool(found["at"]) or word in roll.known or word in EVERYONE or (expected and word in ANYONE_AT_ALL)
        is_surname = joined and not found["at"]
        if not known and not _could_be_a_name(found["word"], lower_case=roll.chat and not names, greeted=expected):
            break
        if is_surname and not (word in roll.known or (found["word"].istitle() and (expected or certain))):
            break
        certain = certain and (known or is_surname)
        mentioned = mentioned or bool(found["at"])
        names += [] if is_surname else [word]
        rest = text[found.end() :]
        if mentioned or _is_a_call(rest, sure=certain or expected, first=first, listed=listed, word=word):
            call = Call(tuple(names), found.end())
        if not (between := _BETWEEN_NAMES.match(rest)):
            break
        position, joined = found.end() + between.end(), between[0] == " "
    return call


def greeted(text: str) -> list[str]:
    """The names that stand alone on a mail's first line."""
    found = _SALUTATION.match(text)
    names = re.findall(r"[A-Z][a-z]+", found[1]) if found else []
    is_a_call = all(_could_be_a_name(name, lower_case=False, greeted=True) for name in names)
    return [name.lower() for name in names if is_a_call and name.lower() not in EVERYONE | ANYONE_AT_ALL]


def closing_call(text: str, roll: Roll) -> tuple[str, tuple[str, ...]]:
    """A sentence without the name that it ends by calling ("Is it ready, Sam?"), and that name."""
    if "@" not in text and text.rpartition(" ")[2].rstrip(".?!").lower() not in roll.known:
        return text, ()
    before_the_last_three_words = len(text) - len(" ".join(text.rsplit(" ", 3)[-3:]))
    found = _LAST_NAME.search(text, max(before_the_last_three_words, len(text) - 60))
    if not found:
        return text, ()
    name = found["name"].lower()
    if name.startswith("@"):
        is_call = (found["word"] or "").lower() not in MAKES_AN_OBJECT
    else:
        before = (found["word"] or "").lower()
        is_set_off = found["gap"] == ", " or before in ENDS_A_THOUGHT
        is_call = is_set_off and name in roll.known and before not in roll.known
    if not is_call:
        return text, ()
    return text[: found.start("name")].rstrip(", ") + found["end"], (name.removeprefix("@").split()[0],)


def _could_be_a_name(word: str, *, lower_case: bool, greeted: bool) -> bool:
    lower = word.lower()
    if lower in NAMES_THAT_ARE_WORDS:
        return word.istitle() and (greeted or lower not in STOP_WORDS)
    is_a_word = lower in STOP_WORDS or lower in NOT_NAMES or lower in VERBS
    if is_a_word or (_NOT_A_NAME_ENDING.search(lower) and not (greeted and word.istitle())):
        return False
    return len(word) > 1 and (word.istitle() or (lower_case and word.islower()))


def _is_a_call(rest: str, *, sure: bool, first: bool, listed: bool, word: str) -> bool:
    """Whether what follows a name shows that its bearer is spoken to. A doubtful name needs more showing."""
    pause = _PAUSE.match(rest)
    turns = bool(TURNS_TO_SOMEONE.match(rest.lstrip(",:—–- ")))
    if listed:
        return sure and turns
    if sure:
        starts_afresh = first and bool(STARTS_A_STATEMENT.match(rest.lstrip()))
        is_assigned = rest.startswith(" to ") and rest[4:].partition(" ")[0] in VERBS
        verb, after, *_ = [*rest.split()[:2], "", ""]
        is_ordered = verb in VERBS and verb not in SAME_IN_THE_PAST and after.rstrip("?.,") in OBJECT_OPENERS
        return bool(pause) or ((turns or starts_afresh or is_assigned or is_ordered) and word not in EVERYONE)
    if pause:
        return (first and rest[:1] not in {"", ":", ".", "!", "?"}) or (turns and bool(pause["comma"]))
    return first and bool(re.match(r" (?:(?:can|could|would|did|do|have|are) )?you\b", rest))

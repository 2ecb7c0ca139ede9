"""Definitions of the team's terms."""

import re
from collections.abc import Iterator

from steward_agent.memory.topics import IDENTIFIER
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import STOP_WORDS, word_set, words

_TERM = r"(?:[\"“'‘](?P<quoted>[^\"”'’\n]{2,40})[\"”'’]|\b(?P<short>[A-Z][A-Z0-9]{1,7})\b)"
_DEFINITIONS = (
    Phrases(
        rf"{_TERM},? (?:stands for|is short for|means|refers to|is what we call|is (?:our|the) (?:name|term) for) \w",
        any_case=False,
    ),
    Phrases(rf"\b[Ww]e call (?:it|this|that|these|them) (?:an? |the )?{_TERM}", any_case=False),
)
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_ABBREVIATION = re.compile(r"\(([A-Z]{2,6})s?\)")
_NOT_A_NAME = word_set("re fw fwd status update approved rejected closed decision")


def may_define(text: str) -> bool:
    """If not, none of its sentences does."""
    return any(pattern.sieve.passes(text) for pattern in _DEFINITIONS) or bool(_ABBREVIATION.search(text))


def defined_in(sentence: str) -> Iterator[tuple[str, str]]:
    """Each term, with the words that define it."""
    for pattern in _DEFINITIONS:
        if found := pattern.search(sentence):
            yield found["quoted"] or found["short"], sentence
    for found in _ABBREVIATION.finditer(sentence):
        before = [word for word in _WORD.finditer(sentence, 0, found.start()) if word[0].lower() not in STOP_WORDS]
        spelt = before[-len(found[1]) :]
        if "".join(word[0][0] for word in spelt).upper() == found[1]:
            yield found[1], sentence[spelt[0].start() : found.end()]


def described_in(text: str) -> Iterator[tuple[str, str]]:
    """Reference numbers that come with a description, as "roof permit BP-77" does, each with those words."""
    opening = IDENTIFIER.match(text)
    if opening and opening[0].isupper() and (rest := re.fullmatch(r"(?::| [-–—]) ([^:,;]+)", text[opening.end() :])):
        described = words(rest[1])
        if 2 <= len(described) <= 8 and not (STOP_WORDS | _NOT_A_NAME).intersection(described):
            yield opening[0], text
    for part in re.split(r"\s[-–—|]\s|[:,;.]", text):
        found = list(IDENTIFIER.finditer(part))
        if len(found) == 1 and found[0][0].isupper() and not part[found[0].end() :].strip(" )"):
            before = words(part[: found[0].start()].removesuffix(" as "))
            if 2 <= len(before) <= 8 and not (STOP_WORDS | _NOT_A_NAME).intersection(before[-2:]):
                yield found[0][0], part.strip()

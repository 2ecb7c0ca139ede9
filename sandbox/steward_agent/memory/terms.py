"""Definitions of the team's terms, and what people say that they do."""

import re
from collections.abc import Iterator

from steward_agent.memory.topics import IDENTIFIER
from steward_protocol.language.words import STOP_WORDS, word_set, words

_TERM = r"(?:[\"“'‘](?P<quoted>[^\"”'’\n]{2,40})[\"”'’]|\b(?P<short>[A-Z][A-Z0-9]{1,7})\b)"
_DEFINITIONS = (
    re.compile(
        rf"{_TERM},? (?:stands for|is short for|means|refers to|is what we call|is (?:our|the) (?:name|term) for) \w"
    ),
    re.compile(rf"\b[Ww]e call (?:it|this|that|these|them) (?:an? |the )?{_TERM}"),
)
_ABBREVIATION = re.compile(r"\(([A-Z]{2,6})s?\)")
_NOT_A_NAME = word_set("re fw fwd status update approved rejected closed decision dispatch departure delivery eta")
_TITLE = re.compile(
    r"\b(?:manager|director|engineer|architect|designer|analyst|officer|president|partner|counsel|consultant|coordinator"
    r"|specialist|inspector|superintendent|supervisor|accountant|controller|administrator|assistant|associate|developer"
    r"|scientist|recruiter|founder|head of|lead|chief|professor|executive|representative|VP|CEO|CFO|COO|CTO"
    r"|agent|editor|producer|publisher|buyer|broker|advis[eo]r|solicitor|attorney|nurse|surgeon|teacher|chef)\b",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(r"\bI(?:['’]m| am) (?:the|your|an?) (?P<role>[^,.;!?\n]{3,60})")
_SIGNATURE_LINES = 6


def defined_in(sentence: str) -> Iterator[str]:
    for pattern in _DEFINITIONS:
        if found := pattern.search(sentence):
            yield found["quoted"] or found["short"]
    for found in _ABBREVIATION.finditer(sentence):
        before = [word for word in words(sentence[: found.start()]) if word not in STOP_WORDS]
        if "".join(word[0] for word in before[-len(found[1]) :]) == found[1].lower():
            yield found[1]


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


def own_role(text: str, name: str) -> tuple[str, str] | None:
    """The sender's job, from their signature or from how they introduce themselves, with the words that give it."""
    lines = [line.strip() for line in text.splitlines() if line.strip()][-_SIGNATURE_LINES:]
    for number, line in enumerate(lines):
        if name and line.startswith(name) and " " in name:
            for candidate in (line.removeprefix(name).lstrip(" ,|–—-"), *lines[number + 1 : number + 3]):
                if _TITLE.search(candidate) and len(candidate) <= 60 and not candidate.endswith((".", "?")):
                    return candidate, line if candidate in line else candidate
    found = _INTRODUCTION.search(text)
    return (found["role"].strip(), found[0].strip()) if found and _TITLE.search(found["role"]) else None

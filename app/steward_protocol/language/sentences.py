"""Splitting text into sentences that can be quoted: each is an exact substring."""

import re
from collections.abc import Iterator
from itertools import pairwise

from steward_protocol.language.words import word_set

WRAPPED_LINE = 55
"""A line at least this long may have been broken by a mail program rather than by its writer."""

_ABBREVIATIONS = word_set("mr mrs ms mx dr prof st sr jr vs cf e.g i.e approx attn incl dept fig")
_SOMETIMES_ABBREVIATIONS = word_set(
    """a.m p.m etc inc ltd co corp no nos ref rev ext est vol sec art ave rd appt mtg u.s u.k p pp
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun"""
)
_NEVER_LAST = word_set("a an and my of or our the your")
_BULLET = re.compile(r"(?:[-*•–]|\d{1,2}[.)]|\(?[a-z]\))[ \t]+")
# It opens with a set of characters, to which `re` can skip ahead.
_STOP = re.compile(r"[.?!…。？！](?:(?<=[。？！])|(?<![.?!…]{2})[.?!…]*+[\"'”’)\]*_]*+\s++)")
_NUMBERED = re.compile(r"\S{0,12}\d")
_LAST_WORD = re.compile(r"[\w.]+$")


def sentences(text: str) -> list[str]:
    """The sentences of `text`, in order, without bullets or surrounding space."""
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends."""
    spans = []
    for opening, closing in _passages(text):
        stops = (stop.end() for stop in _STOP.finditer(text, opening, closing) if _ends_sentence(text, stop))
        for start, end in pairwise([opening, *stops, closing]):
            if sentence := text[start:end].rstrip():
                spans.append((start + len(sentence) - len(sentence.lstrip()), start + len(sentence)))
    return spans


def _passages(text: str) -> Iterator[tuple[int, int]]:
    """Lines, with those that were only wrapped joined up again."""
    start = position = 0
    previous = ""
    for line in text.split("\n"):
        words = line.strip()
        bullet = _BULLET.match(words)
        if bullet or not _runs_on(previous, words):
            yield start, position
            start = position + (len(line) - len(line.lstrip()) + bullet.end() if bullet else 0)
        previous = words
        position += len(line) + 1
    yield start, len(text)


def _runs_on(line: str, following: str) -> bool:
    if following[:1].islower() and line.rpartition(" ")[2] in _NEVER_LAST:
        return True
    if len(line) < WRAPPED_LINE or not following or line.endswith(":"):
        return False
    return following[0].islower() or len(line) <= 80


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    mark = stop[0].rstrip()
    following = text[stop.end() : stop.end() + 1]
    if mark in {"...", "…"}:
        return following.isupper()
    last = _LAST_WORD.search(text[max(0, stop.start() - 12) : stop.start()])
    if mark != "." or not last:
        return True
    word = last[0]
    if word.lower() in _SOMETIMES_ABBREVIATIONS:
        numbers_something = _NUMBERED.match(text, stop.end())
        return not numbers_something and (following.isupper() or word.lower() == "no")
    is_initial = len(word) == 1 and word.isupper() and word != "I" and not _follows_a_label(text, stop.start() - 1)
    return not is_initial and word.lower() not in _ABBREVIATIONS


def _follows_a_label(text: str, letter: int) -> bool:
    """The letter in "Appendix B." names a thing; the one in "J. Smith" does not."""
    labels = ("appendix", "annex", "block", "building", "exhibit", "option", "phase", "plan", "room", "schedule")
    return text[max(0, letter - 10) : letter].lower().rstrip().endswith(labels)

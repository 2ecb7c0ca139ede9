"""Names in one message that may be a project's."""

import re
from collections.abc import Collection, Iterator
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from steward.evidence.message import Message
from steward.evidence.places import is_a_place
from steward_protocol.language.words import STOP_WORDS, folded, folded_words, word_set

_MOST_READ = 6000
_MOST_NAMES = 40
_MOST_WORDS = 3


_NEVER_IN_A_NAME = word_set("""
    a about after all also an and any as at before best both but by can cc cheers could dear did do for from fw fwd
    good hello here hey hi how i if in is it just let my no not of ok on once our please project quick re regards sent
    she he since so subject thank thanks that the their there these they this to update we what when will with yes
    you your monday tuesday wednesday thursday friday saturday sunday today tomorrow january february march april
    may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec""")
_OFFICE_WORDS = word_set("""
    admin alerts announce announcements banter board books budget chat company coordinator design dev director
    engineer engineering eng everyone excel finance food fun games general google help hiring hr intros jobs kickoff
    lead leads legal linkedin lunch management manager marketing meeting memes microsoft misc music news off office
    offtopic operations ops outlook owner people pets plan product questions random report review sales security
    slack social staff standup status summary support team teams test testing topic watercooler welcome zoom
    co corp gmbh inc llc llp ltd plc dept mgmt mtg qtr quarter
    north south east west central africa america americas asia europe""")
# The last words of the names of documents, departments, companies and posts.
_ENDINGS_OF_OTHER_NAMES = word_set("""
    agenda agreement call contract date form invoice list meeting memo memos minutes newsletter notice report summary
    committee department desk group logistics marketing services trading co corp gmbh inc llc llp ltd plc
    chair chairman commissioner president secretary""")
# What the owner means to do with the thing that a priority names.
_AIMS = word_set("""
    agree build clear close complete cut deliver drive finalise finalize find finish fix get grow hire improve keep
    land launch make migrate move negotiate open prepare raise reduce renew resolve review run secure sell settle ship
    sign start support win wrap write""")

_OUTCOMES = word_set("approved closed done finished live moving new ready shipped signed")

_WORD = r"[A-ZÀ-Þ][a-zß-ÿ][^\W_]{0,30}"
_NAME = rf"{_WORD}(?: {_WORD}){{0,7}}"
_PROPER = re.compile(rf"(?<![\w@./-]){_NAME}(?![\w@])")
_CHANNEL_PREFIX = re.compile(r"(?:project|proj|prj)[-_]")
_RENAMINGS = [
    re.compile(pattern.replace("OLD", f'["“]?(?P<old>{_NAME})["”]?').replace("NEW", f'["“]?(?P<new>{_NAME})["”]?'))
    for pattern in (
        r"\bOLD(?: project)? (?:is now|will now be|will be|is being|has been) "
        r"(?:called|named|known as|renamed(?: to)?) NEW",
        r"\b[Rr]enam(?:ed|ing) (?:the )?OLD(?: project)? (?:to|as) NEW",
        r"\bNEW,? \(?(?:formerly|previously called|f/k/a)(?: known as| called)? OLD",
    )
]
_WORDS_OF_RENAMING = ("called", "named", "naming", "known as", "formerly", "f/k/a")
"""Each of those patterns needs one of these, which are far quicker to look for."""


class Sighting(NamedTuple):
    name: str
    place: str
    written: str
    formerly: str = ""


def sightings(message: Message) -> list[Sighting]:
    text = message.text[:_MOST_READ]
    found = [*_renamings(text), *_in_subject(message), *_in_text(text)]
    return list({(each.name, each.place): each for each in reversed(found[:_MOST_NAMES])}.values())


def proper_names(text: str) -> Iterator[tuple[str, int, int]]:
    """Runs of capitalised words, cut at those that are never in a name, each with where it starts and ends."""
    for run in _PROPER.finditer(text):
        start = end = run.start()
        for word in [*run[0].split(" "), "the"]:
            if word.lower() in _NEVER_IN_A_NAME:
                if end > start:
                    yield text[start : end - 1], start, end - 1
                start = end + len(word) + 1
            end += len(word) + 1


def names_something_else(name: str) -> bool:
    """Such as "Weekly Sales Report" or "London", which recur as a project's name does."""
    return folded_words(name)[-1] in _ENDINGS_OF_OTHER_NAMES or is_a_place(name)


def name_in_priority(priority: str, people: Collection[str]) -> str:
    """The proper name in a priority, or else its object: "Renew the office lease" gives "Office lease"."""
    first, _, rest = priority.strip().partition(" ")
    opens_with_a_verb = first.lower() in _AIMS or re.match(r"(?:the|our|my|an?|up|out) ", rest)
    about = rest if opens_with_a_verb else priority.strip()
    for name, start, _ in proper_names(about):
        is_only_a_capital = start == 0 and not opens_with_a_verb and " " not in name and name != about
        if _is_plausible(name) and not is_only_a_capital and not set(folded_words(name)) <= set(people):
            return name
    tokens = dropwhile(_is_no_part_of_a_name, re.findall(r"[\w&'’-]+|[^\w\s]", about))
    thing = " ".join(islice(takewhile(lambda token: not _is_no_part_of_a_name(token), tokens), _MOST_WORDS + 1))
    is_someone = not set(folded_words(thing)[:1]).isdisjoint(people)
    return thing[0].upper() + thing[1:] if 3 <= len(thing) <= 60 and not is_someone else ""


def _is_no_part_of_a_name(token: str) -> bool:
    word = token.lower()
    return not word[0].isalnum() or word in STOP_WORDS or word in _NEVER_IN_A_NAME or word in _OUTCOMES


def _is_plausible(name: str) -> bool:
    return (
        3 <= len(name) <= 60
        and not _OFFICE_WORDS.issuperset(folded_words(name))
        and len(folded_words(name)) <= _MOST_WORDS + 1
    )


def _in_subject(message: Message) -> Iterator[Sighting]:
    if message.venue == "channel":
        channel = message.subject.lstrip("#")
        name = _CHANNEL_PREFIX.sub("", channel, count=1)
        if _is_plausible(name) and folded_words(name)[0] not in ("team", "help", "ask", "social"):
            yield Sighting(folded(name), "channel" if name == channel else "called", folded(name).title())
    elif message.venue == "mail":
        # Subjects are often in title case, so any stretch of a run may be the name.
        for run, _, _ in proper_names(message.subject[:200]):
            parts = run.split()
            for first in range(len(parts)):
                for last in range(first + 1, min(first + _MOST_WORDS, len(parts)) + 1):
                    if _is_plausible(name := " ".join(parts[first:last])):
                        yield Sighting(folded(name), "subject", name)


def _in_text(text: str) -> Iterator[Sighting]:
    for name, start, end in proper_names(text):
        before = text[max(0, start - 12) : start]
        opens_a_sentence = not re.search(r"[\w,] $", before)
        if not _is_plausible(name):
            continue
        if before.endswith("Project ") or (before.lower().endswith("the ") and text.startswith(" project", end)):
            yield Sighting(folded(name), "called", name)
        elif " " in name or not opens_a_sentence:
            yield Sighting(folded(name), "text", name)
            if opens_a_sentence and name.count(" ") > 1:
                rest = name.partition(" ")[2]
                yield Sighting(folded(rest), "text", rest)


def _renamings(text: str) -> Iterator[Sighting]:
    for pattern in _RENAMINGS if any(word in text for word in _WORDS_OF_RENAMING) else ():
        for found in pattern.finditer(text):
            old, new = ([name for name, _, _ in proper_names(found[side])] for side in ("old", "new"))
            if old and new and _is_plausible(old[-1]) and _is_plausible(new[0]):
                yield Sighting(folded(new[0]), "text", new[0], formerly=old[-1])
                yield Sighting(folded(old[-1]), "text", old[-1])

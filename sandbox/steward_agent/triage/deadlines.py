"""Which of a message's dates is the day by which something is wanted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache

from steward_protocol.language.dates import DateMention, find_dates
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import STOP_WORDS

_CLOCK = r"(?:noon|close|midday|midnight|lunch(?:time)?|\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?:\d\d|\d\d? o'clock)"
_BY = (
    r"by|before|(?:have|has|got) (?:until|till)|due(?: date)?(?: is| on| by|:)?"
    r"|deadline(?: \w+){0,4}? is|deadline:?|(?:no|not) later than"
)
_DEADLINE_LEAD = re.compile(
    rf"\b(?:{_BY}|ahead of|closes?(?: on)?|expires?(?: on)?) (?:{_CLOCK} (?:[A-Z]{{2,4}} )?(?:on )?)?"
    r"(?:the )?(?:end of )?$",
    re.I,
)
_OPEN_LEAD = re.compile(r"\b(?:on |first thing |later |for )?(?:the )?$", re.I)
_DESCRIBES = re.compile(
    r"\b(?:from|since|of|dated|about|for|to|after|the|our|your|my|last|every|between|starting|sent|or|and|is|was) $",
    re.I,
)
_BY_THE_CLOCK = Phrases(rf"\b(?:by|before|no later than) (?:{_CLOCK}|(?:1[0-2]|[1-9])(?=[.,!?]?$|[.,!?] ))")
_TIME_OF_DAY = re.compile(rf"(?:,? (?:at |by )?{_CLOCK}| morning| afternoon| evening| night)?(?: at the latest)?", re.I)
_ANY_DAY = datetime(2000, 1, 3, tzinfo=UTC)
_PLAUSIBLE_YEARS = range(1970, 2200)


@dataclass(frozen=True)
class Deadline:
    day: date | None
    """None when the date can be read two ways."""
    words: str
    """The whole phrase, such as "by Friday at noon"."""
    firm: bool
    """It was given as a limit, not merely as the time of something."""


def deadline_in(text: str, at: datetime) -> Deadline | None:
    """The first limit that `text` sets, or else the first day that it gives for doing something."""
    found = [each for mention in find_dates(text, at) if (each := _as_deadline(text, mention, at.date()))]
    if firm := next((each for each in found if each.firm), None):
        return firm
    if (clock := _BY_THE_CLOCK.search(text)) and at.year in _PLAUSIBLE_YEARS:
        return Deadline(found[0].day if found else at.date(), clock[0], firm=True)
    return found[0] if found else None


def firm_deadline_in(texts: Iterable[str], at: datetime) -> Deadline | None:
    return next((found for text in texts if (found := deadline_in(text, at)) and found.firm), None)


def sets_a_deadline(text: str) -> bool:
    found = _undated_deadline(text)
    return found is not None and found.firm


def names_a_time(text: str) -> bool:
    return _undated_deadline(text) is not None


@lru_cache(maxsize=32)  # Several rules ask about each sentence of a message.
def _undated_deadline(text: str) -> Deadline | None:
    return deadline_in(text, _ANY_DAY)


def _as_deadline(text: str, mention: DateMention, today: date) -> Deadline | None:
    before, after = text[max(0, mention.start - 50) : mention.start], text[mention.end :]
    lead = _DEADLINE_LEAD.search(before)
    is_limit = bool(re.match(r"(?i)by |within |eo[dwmb]|cob|end of|close of", mention.text))
    firm = bool(lead) or (is_limit and not _DESCRIBES.search(before.removesuffix("the ")))
    if after.startswith("'s") and not (lead and mention.first == mention.last):
        return None
    if not firm and (_DESCRIBES.search(before) or (mention.last - mention.first).days > 7):
        return None
    closing = _TIME_OF_DAY.match(after)
    if not firm and _describes_a_thing(before, after[closing.end() if closing else 0 :], mention):
        return None
    if mention.last < today and not mention.ambiguous and not (lead and mention.explicit):
        return None
    opening = lead or _OPEN_LEAD.search(before)
    words = f"{opening[0] if opening else ''}{mention.text}{closing[0] if closing else ''}"
    precedes_a_stretch = opening is not None and opening[0].lower().startswith("before") and mention.first > today
    day = mention.first if precedes_a_stretch else mention.last
    return Deadline(None if mention.ambiguous else day, words, firm) if day.year in _PLAUSIBLE_YEARS else None


def _describes_a_thing(before: str, after: str, mention: DateMention) -> bool:
    """As in "the likely Saturday outage", or "note 8 May in the diary"."""
    following = re.match(r" ([a-z]+)\b", after)
    is_an_adjective = following and following[1] not in STOP_WORDS | {"latest", "instead", "first", "asap"}
    return bool(is_an_adjective and mention.text.lower().endswith("day") and "to" not in mention.text.lower()) or (
        mention.explicit and len(before.split()) == 1
    )

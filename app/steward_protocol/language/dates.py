"""Finding the dates that a text mentions, read from the day on which it was written."""

import functools
import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from steward_protocol.language import calendar
from steward_protocol.language.calendar import Days, Direction, Standpoint
from steward_protocol.language.sieve import outline_of
from steward_protocol.language.words import STOP_WORDS, word_set


@dataclass(frozen=True)
class DateMention:
    """A day, or a stretch of days such as "next week" (Monday to Friday) or "in March"."""

    start: int
    end: int
    text: str
    first: date
    last: date
    explicit: bool
    """It names a calendar date or month, so it reads the same away from its message."""
    alternative: date | None = None
    """The day-first reading of a date such as 01/02, whose `first` and `last` are then the month-first one."""
    yearless: bool = False
    """It names a calendar date or month, and leaves the year to the reader."""

    @property
    def ambiguous(self) -> bool:
        return self.alternative is not None


_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_WEEKDAYS = r"mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?"
_WEEKDAY = rf"(?P<weekday>{_WEEKDAYS})\b"
_SPELLED_DAY = "|".join(ordinal.replace(" ", "[- ]") for ordinal in calendar.ORDINALS)
_ORDINAL = rf"[0-3]?\d(?:st|nd|rd|th)|{_SPELLED_DAY}"
_DAY = rf"(?P<day>(?P<ordinal>{_ORDINAL})|[0-3]?\d)\b"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(calendar.COUNTS)})"
UNIT = r"(?P<working>business |working )?(?P<unit>hour|day|week|fortnight|month|year)s?"
_PART = r"(?P<part>(?:end|start|beginning|middle) of |early |mid[- ]|late )"
_WHICH = r"(?P<which>this coming|this past|this|next|last|coming)"
_CLOSE = r"(?:eod|cob|eob|eop|(?:the )?(?:end|close) of (?:the )?(?:business day|day|business|play))"
_TIME_OF_DAY = r"(?:morning|afternoon|evening|night|lunchtime|(?:at )?(?:noon|\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d))"
# What may stand before a date and belong to it, as in "EOD Friday, 13 March" and "next Friday night (13 March)".
_NAMED_DAY = (
    rf"(?:{_CLOSE},? (?:on )?)?"
    rf"(?:(?:{_WHICH} )?{_WEEKDAY}\.?(?: {_TIME_OF_DAY})?,? (?:[-–] |(?P<bracket>\())?)?"
)
_BRACKET_CLOSED = r"(?(bracket)\)?)"
_NAMED_PERIOD = rf"(?:{_MONTH}{_YEAR}|(?:the|(?:the )?{_WHICH}) (?P<unit>month|quarter|year)\b)"
_NOT_A_MEASURE = r"(?![/\d%\"]|[.,-]\d| ?(?:in\b|inch|mm\b|cup|tsp|mile|of\b|done\b|complete))"
# "The 3rd floor" is no date, and "the 3rd at noon" is one.
_NO_NOUN_NEXT = (
    r"(?! (?!(?:at|and|or|if|so|to|for|please|is|as|but|then|in|with|works?|now|instead|because|about|when)\b)[a-z]|-)"
)
_COUNTS_COMMONLY = frozenset({(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (24, 7), (1, 1)})
_INTRODUCES_A_DATE = re.compile(r"\b(?:by|on|due|before|until|till|from|since|for|dated|is|to|than|next|this|last) $")
_SETS_A_LIMIT = re.compile(r"\b(?:by|due|before|until|till|than|ahead of) (?:the |our |their )?$")
_ENDS_A_PHRASE = re.compile(_NO_NOUN_NEXT, re.IGNORECASE)
_POSSESSIVE = re.compile(r"(?<!\bit)(?<!\bthat)(?<!\bthere)(?<!\bhere)(?<!\blet)['’]s $")
_DETERMINER = re.compile(r"\b(?:the|its|their|our|your|his|her|my) $")
_NEXT_WORD = re.compile(r" ([A-Za-z][a-z]+)\b")

_Reader = Callable[[re.Match[str], Standpoint], Days | None]


def _number(found: re.Match[str], group: str) -> int | None:
    return int(digits) if (digits := found.groupdict().get(group)) else None


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - 20) : found.start()].lower()


def _is_introduced(found: re.Match[str]) -> bool:
    return bool(_INTRODUCES_A_DATE.search(_before(found)))


def _ends_a_phrase(found: re.Match[str]) -> bool:
    return bool(_ENDS_A_PHRASE.match(found.string, found.end()))


def _is_in_a_name(found: re.Match[str]) -> bool:
    """As in "the board's 3 June minutes" and "the May 9 Order". "By the May 9 Review" still sets a limit."""
    before, following = _before(found), _NEXT_WORD.match(found.string, found.end())
    if not following or following[1].lower() in STOP_WORDS or _SETS_A_LIMIT.search(before):
        return False
    return bool(_POSSESSIVE.search(before) or (_DETERMINER.search(before) and following[1].istitle()))


def _iso_date(found: re.Match[str], _: Standpoint) -> Days:
    return Days.one(date(int(found["year"]), int(found["month"]), int(found["day"])))


def _written_date(found: re.Match[str], now: Standpoint) -> Days | None:
    day, is_spelled = calendar.ordinal_number(found["day"]), found["day"][0].isalpha()
    is_marked = found["year"] or found["weekday"] or _is_introduced(found)
    if found["month"] == "may" and not (is_marked or (found["ordinal"] and not is_spelled)):
        return None
    # As in "the June first draft" and "we march first".
    may_be_a_rank = is_spelled and day <= 3 and found.start("month") < found.start("day") and not found["year"]
    if may_be_a_rank and (not _ends_a_phrase(found) or (found["month"].islower() and not is_marked)):
        return None
    return Days.one(now.day_of_year(calendar.month_number(found["month"]), day, _number(found, "year")))


def _place_in_period(found: re.Match[str], now: Standpoint) -> Days | None:
    """Such as "the last working day of March", "the first Monday in May" and "the 15th of next month"."""
    if found[0].lower().startswith("first of") and not (_is_introduced(found) and _ends_a_phrase(found)):
        return None  # With no "the" it describes something, as in "first of the month prices".
    if found["month"]:
        period = now.month(calendar.month_number(found["month"]), _number(found, "year"), None)
    else:
        period = now.period(found["unit"], found["which"] or "this")
    place = -1 if found["place"].lower() in {"last", "final"} else calendar.ordinal_number(found["place"])
    if found["week"]:
        # A week belongs to the month that has its Wednesday.
        wednesday = period.nth(place, weekdays=[calendar.weekday_number("Wednesday")])
        return Days(wednesday - timedelta(2), wednesday + timedelta(2))
    if found["weekday"]:
        return Days.one(period.nth(place, weekdays=[calendar.weekday_number(found["weekday"])]))
    if found["working"]:
        return Days.one(period.nth(place, weekdays=calendar.WORKING_DAYS))
    if place > 0 and (found["unit"] or "").lower() == "month" and not found["which"]:
        return Days.one(now.day_of_month(place))
    return Days.one(period.nth(place))


def _numeric_date(found: re.Match[str], now: Standpoint) -> Days | None:
    left, right, year = int(found["left"]), int(found["right"]), _number(found, "year")
    if year is None and (left, right) in _COUNTS_COMMONLY and len(found[0]) <= 4 and not _is_introduced(found):
        return None
    if year is not None and year < 100:
        year += 2000
    orders = [(right, left)] if "." in found[0] else [(left, right), (right, left)]
    readings = [now.day_of_year(month, day, year) for month, day in dict.fromkeys(orders) if 1 <= month <= 12]
    if weekday := found.groupdict().get("weekday"):
        readings = [day for day in readings if day.weekday() == calendar.weekday_number(weekday)] or readings
    return Days(readings[0], readings[0], *readings[1:]) if readings else None


def _month(found: re.Match[str], now: Standpoint) -> Days | None:
    if not (found["part"] or found["year"] or found["lead"]):
        return None
    if found["month"] == "may" and not (found["part"] or found["year"] or _ends_a_phrase(found)):
        return None
    if (found["lead"] or "").lower() == "this" and not (found["month"].istitle() or found.end() == len(found.string)):
        return None
    return now.month(calendar.month_number(found["month"]), _number(found, "year"), found["lead"]).part(found["part"])


def _day_of_month(found: re.Match[str], now: Standpoint) -> Days | None:
    day, before = calendar.ordinal_number(found["day"]), _before(found)
    # A spelled number must be marked as a date: "we agree on the second" picks one of several things.
    is_marked = found["weekday"] or _SETS_A_LIMIT.search(before) or (day > 3 and before.endswith(" on "))
    if found["day"][0].isalpha() and not is_marked:
        return None
    return Days.one(now.day_of_month(day))


def _weekday(found: re.Match[str], now: Standpoint) -> Days | None:
    name, which, week = found["weekday"], found["which"], found["week"] or found["week_first"]
    if name.lower() in {"sat", "sun", "wed", "mon"} and not (which or _is_introduced(found)):
        return None
    number = calendar.weekday_number(name)
    if week:
        return Days.one(now.period("week", week).first + timedelta(number))
    return Days.one(now.weekday(number, which))


def _near_day(found: re.Match[str], now: Standpoint) -> Days:
    return Days.one(now.today + timedelta(calendar.NEAR_DAYS.get((found["near"] or "").lower(), 0)))


def _period(found: re.Match[str], now: Standpoint) -> Days | None:
    if not (found["part"] or found["which"]) or (found["the"] and found["which"] and not found["part"]):
        return None
    return now.period(found["unit"], found["which"] or "this").part(found["part"])


def _period_end(found: re.Match[str], now: Standpoint) -> Days:
    unit = found["unit"] or {"w": "week", "m": "month", "q": "quarter", "y": "year"}[found["letter"].lower()]
    return now.period(unit, "this").part("end")


def _offset(found: re.Match[str], now: Standpoint) -> Days:
    return Days.one(counted_day(found, now, back=found[0].lower().endswith("ago")))


def counted_day(found: re.Match[str], now: Standpoint, *, back: bool) -> date:
    """The day that is as far from `now` as a match of COUNT and UNIT says. With no count, one is meant."""
    written = " ".join((found["count"] or "one").lower().split())
    count = calendar.COUNTS.get(written) or int(written)
    return now.after(-count if back else count, "working day" if found["working"] else found["unit"].lower())


@dataclass
class _Form:
    """One way to write a date. In `pattern`, a space stands for any short run of white space."""

    pattern: str
    read: _Reader
    needs: Sequence[Set[str]]
    """Every match holds a clue from each of these. Looking for them first saves most of the matching."""
    explicit: bool = False

    @functools.cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use, so that importing this module is cheap."""
        spaced = self.pattern.replace("[- ]", r"[-\s]").replace(" ?", r"\s?").replace(" ", r"\s{1,3}")
        return re.compile(rf"(?<![\w/$£€#])(?<!\d[.-])(?!(?<=\w-)\d)(?:{spaced})", re.IGNORECASE | re.ASCII)


_DIGIT, _FOUR_DIGITS, _SLASH = "0", "0000", "0/0"
_FIGURES = {_DIGIT: re.compile(r"[0-9]"), _FOUR_DIGITS: re.compile(r"[0-9]{4}"), _SLASH: re.compile(r"/[0-9]")}
_MONTHS = word_set(
    """jan january feb february mar march apr april may jun june jul july aug august sep sept september oct october
    nov november dec december"""
)
_DAYS = word_set(
    "mon monday tue tues tuesday wed weds wednesday thu thur thurs thursday fri friday sat saturday sun sunday"
)
_PERIODS = word_set("month quarter year")
_UNITS = word_set("hour hours day days week weeks fortnight fortnights month months year years")
_ORDINALS = word_set("st nd rd th") | {ordinal.split()[-1] for ordinal in calendar.ORDINALS}
_NEAR = frozenset(phrase.split()[-1] for phrase in calendar.NEAR_DAYS)

# Where two forms overlap, the earlier one wins.
_FORMS = (
    _Form(r"(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)(?!\d)", _iso_date, [{_FOUR_DIGITS}], explicit=True),
    _Form(
        r"(?P<year>(?:19|20)\d\d)([.\x20])(?P<month>[01]\d)\2(?P<day>[0-3]\d)\b",
        _iso_date,
        [{_FOUR_DIGITS}],
        explicit=True,
    ),
    _Form(
        rf"(?:the )?(?P<place>last|final|{_ORDINAL}) "
        rf"(?:(?:(?P<working>business |working )?day|(?P<week>week)|{_WEEKDAY}) (?:of|in) "
        rf"|of (?=(?:the|this|next|last) (?:next )?month\b)){_NAMED_PERIOD}",
        _place_in_period,
        [_MONTHS | _PERIODS, _ORDINALS | {"last", "final"}, {"of", "in"}],
    ),
    _Form(
        rf"{_NAMED_DAY}(?:the )?(?<!:)(?=\d|[a-z-]+(?: [a-z]+)? of ){_DAY}(?: of |[- ]){_MONTH}"
        rf"(?! \d\d?\b(?!:)){_YEAR}{_BRACKET_CLOSED}",
        _written_date,
        [_MONTHS, _ORDINALS | {_DIGIT}],
        explicit=True,
    ),
    _Form(
        rf"{_NAMED_DAY}{_MONTH}\.? (?:the )?{_DAY}(?!:\d){_YEAR}{_BRACKET_CLOSED}",
        _written_date,
        [_MONTHS, _ORDINALS | {_DIGIT}],
        explicit=True,
    ),
    _Form(
        r"(?P<left>\d\d?)[.-](?P<right>\d\d?)[.-](?P<year>(?:19|20)\d\d)\b",
        _numeric_date,
        [{_FOUR_DIGITS}],
        explicit=True,
    ),
    _Form(
        rf"{_NAMED_DAY}(?P<left>\d\d?)/(?P<right>\d\d?)(?:/(?P<year>\d{{4}}|\d\d))?\b{_NOT_A_MEASURE}{_BRACKET_CLOSED}",
        _numeric_date,
        [{_SLASH}],
        explicit=True,
    ),
    _Form(
        rf"(?:{_PART}|(?P<lead>in|by|since|until|during|next|last|this) )?{_MONTH}"
        r"(?: (?:of )?(?P<year>(?:19|20)\d\d)\b)?",
        _month,
        [_MONTHS],
        explicit=True,
    ),
    _Form(
        rf"{_NAMED_DAY}(?(weekday)(?:the |(?=\d))|the )(?P<day>{_ORDINAL})\b{_NO_NOUN_NEXT}{_BRACKET_CLOSED}",
        _day_of_month,
        [_ORDINALS, _DAYS | {"the"}],
    ),
    _Form(
        rf"(?:{_CLOSE} (?:on )?)?(?:(?P<week_first>next|this|last) week,? (?:on )?|{_WHICH} )?{_WEEKDAY}"
        rf"(?: (?:of )?(?P<week>next|this|last) week\b| {_CLOSE}\b)?",
        _weekday,
        [_DAYS],
    ),
    _Form(rf"(?:{_CLOSE} )?(?P<near>{'|'.join(calendar.NEAR_DAYS)})\b(?: {_CLOSE}\b)?", _near_day, [_NEAR]),
    _Form(
        rf"(?<!at\sthe\s)(?<!at\s){_CLOSE}\b(?P<near>)",
        _near_day,
        [word_set("eod cob eob eop day business play"), word_set("eod cob eob eop end close")],
    ),
    _Form(
        rf"{_PART}?(?P<the>the )?(?:{_WHICH} )?(?P<unit>weekend|week|month|quarter|year)\b",
        _period,
        [_PERIODS | {"weekend", "week"}],
    ),
    _Form(
        r"eo(?P<letter>[wmqy])\b|(?P<unit>month|quarter|year)[- ]end\b", _period_end, [word_set("eow eom eoq eoy end")]
    ),
    _Form(rf"(?:in|within) (?:the next )?{COUNT} {UNIT}\b", _offset, [_UNITS, {"in", "within"}]),
    _Form(rf"{COUNT} {UNIT} (?:ago|from now|from today)\b", _offset, [_UNITS, {"ago", "from"}]),
)
_FIRST_NEEDS = frozenset[str]().union(*(form.needs[0] for form in _FORMS))


def find_dates(
    text: str, at: datetime, direction: Direction = "future", *, in_names: bool = False
) -> list[DateMention]:
    """The dates in `text`, in order. `direction` says which "Friday" or "3 March" is meant when the text does not.

    A date that is part of something's name, as in "the May 9 Order", is left out unless `in_names` is set.
    """
    if not (forms := _possible_forms(text)):
        return []
    now = Standpoint(at, direction)
    taken = bytearray(len(text))
    mentions = []
    for form in forms:
        for found in form.regex.finditer(text):
            start, end = found.span()
            try:
                days = None if any(taken[start:end]) else form.read(found, now)
            except (ValueError, OverflowError):  # No such day, as with 31 June.
                taken[start:end] = b"\1" * (end - start)
                continue
            if days:
                taken[start:end] = b"\1" * (end - start)
                if in_names or form.read is not _written_date or not _is_in_a_name(found):
                    mentions.append(_mention(found, days, form))
    return sorted(mentions, key=lambda mention: mention.start)


def has_a_month_or_digit(text: str) -> bool:
    """Without either, no date in it is explicit or has a number."""
    clues = _clues(text)
    return _DIGIT in clues or not clues.isdisjoint(_MONTHS)


def _clues(text: str) -> frozenset[str]:
    """Its words, and the kinds of figures that it has."""
    _, said = outline_of(text.encode("ascii", "replace").decode())  # To the forms, all else is punctuation.
    if not _FIGURES[_DIGIT].search(text):
        return said
    return said | {clue for clue, figure in _FIGURES.items() if figure.search(text)}


def _possible_forms(text: str) -> list[_Form]:
    clues = _clues(text)
    if clues.isdisjoint(_FIRST_NEEDS):
        return []
    return [form for form in _FORMS if not any(map(clues.isdisjoint, form.needs))]


def read_date(text: str, at: datetime, direction: Direction = "future") -> DateMention | None:
    """The date that is the whole of `text`, such as a typed option. There "sat" and "may 3" can only be dates."""
    bare = re.sub(r"^(?:by|on|due|until|till|since|from) ", "", " ".join(text.lower().split()))
    phrase = f"by {bare}"
    mentions = find_dates(phrase, at, direction)
    if len(mentions) == 1 and mentions[0].end == len(phrase) and phrase[: mentions[0].start] in {"", "by ", "by the "}:
        return mentions[0]
    return None


def _mention(found: re.Match[str], days: Days, form: _Form) -> DateMention:
    groups = found.groupdict()
    explicit = form.explicit or bool(groups.get("month"))
    yearless = (
        explicit and not groups.get("year") and (groups.get("lead") or "").lower() not in {"last", "next", "this"}
    )
    return DateMention(*found.span(), found[0], days.first, days.last, explicit, days.alternative, yearless)

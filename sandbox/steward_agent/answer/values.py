"""The values that a sentence states: dates, money, percentages, times, quantities, codes and addresses."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from steward_agent.answer.terms import is_code, term_of
from steward_agent.answer.vocabulary import NUMBERS
from steward_protocol.language.calendar import Direction
from steward_protocol.language.dates import DateMention, find_dates
from steward_protocol.language.words import STOP_WORDS

Kind = Literal["date", "money", "percent", "time", "quantity", "code", "contact", "person", "company"]
NAMES: tuple[Kind, ...] = ("person", "company")
"""These are found with the evidence's help, not by `find_values`."""

_NUMBER = r"\d{1,12}(?:[,.]\d{1,3}){0,5}"
_COUNT = rf"(?:{_NUMBER}|{'|'.join(sorted(NUMBERS))})"
_CURRENCY = r"(?:dollars?|bucks|euros?|pounds?|quid|grand|usd|eur|gbp|chf)"
_SYMBOL = r"(?:[$£€¥₹]|(?:usd|eur|gbp|chf) ?)"
_RATE = r"(?:(?: per |/)[a-z]{1,12}\b| an? (?:hour|day|night|week|month|year|head)\b)?"
_FORMS: tuple[tuple[Kind, str], ...] = (
    ("contact", r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|https?://\S{1,200}|\+?\d{2,4}(?:[ -]\d{3,4}){2,3}\b"),
    ("money", rf"(?P<sum>{_SYMBOL}{_NUMBER}(?:[km]\b| million\b)?|{_COUNT}k? ?(?:{_CURRENCY}\b|€)){_RATE}"),
    ("percent", rf"{_COUNT} ?(?:%|per ?cent\b)"),
    ("time", r"\d\d?(?::\d\d)? ?[ap]\.?m\b|\d\d?:\d\d\b|noon\b|midnight\b"),
    ("code", r"[a-z]{1,8}-?\d[a-z\d-]{0,30}\b|\d{2,12}-[a-z]\b"),
    ("quantity", rf"(?P<number>{_COUNT})(?!\d|st\b|nd\b|rd\b|th\b)(?:(?:[ -]|(?<=\d))(?P<unit>[a-z]{{1,20}}))?\b"),
)
_PATTERNS = [(kind, re.compile(rf"(?<![\w.,-])(?:{form})", re.IGNORECASE)) for kind, form in _FORMS]
_MEASURE_GOES_ON = re.compile(r"(?<=cubic|quare|etric|rking|iness) [a-z]{1,12}")


@dataclass(frozen=True)
class Value:
    kind: Kind
    text: str
    start: int
    key: str
    """Equal for two spellings of one value."""
    unit: str = ""
    """The term for what a quantity counts."""
    day: date | None = None
    passing: bool = False
    """A date such as "today" or "next week", which seldom is the point of its sentence."""


def show_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def find_values(text: str, at: datetime, direction: Direction) -> list[Value]:
    """The values in `text`, in order. No two overlap."""
    found = []
    taken = bytearray(len(text))
    for mention in _dates(text, at, direction):
        taken[mention.start : mention.end] = b"\1" * len(mention.text)
        one_day = mention.first == mention.last and not mention.ambiguous
        passing = not mention.explicit and not any(map(str.isdigit, mention.text))
        day = mention.first if one_day else None
        found.append(Value("date", mention.text, mention.start, str(mention.first), day=day, passing=passing))
    for kind, pattern in _PATTERNS:
        for match in pattern.finditer(text):
            if not any(taken[match.start() : match.end()]) and (kind != "code" or is_code(match[0])):
                key = _key(match["sum"] if kind == "money" else match[0])
                value = _quantity(match) if kind == "quantity" else Value(kind, match[0], match.start(), key)
                taken[value.start : value.start + len(value.text)] = b"\1" * len(value.text)
                found.append(value)
    return sorted(found, key=lambda value: value.start)


def _dates(text: str, at: datetime, direction: Direction) -> list[DateMention]:
    """Tense says which Friday is meant, but is too weak a sign to move a named month into another year."""
    mentions = find_dates(text, at, direction)
    if direction != "past" or not any(each.explicit for each in mentions):
        return mentions
    nearest = {each.start: each for each in find_dates(text, at, "nearest")}
    return [nearest.get(each.start, each) if each.explicit else each for each in mentions]


def _quantity(match: re.Match[str]) -> Value:
    number, unit = match["number"], (match["unit"] or "").lower()
    if not unit or unit in STOP_WORDS:
        return Value("quantity", number, match.start(), _key(number))
    if unit.endswith("ed"):
        return Value("quantity", number, match.start(), _key(number), term_of(unit))
    more = _MEASURE_GOES_ON.match(match.string, match.end())
    return Value("quantity", match[0] + (more[0] if more else ""), match.start(), _key(number), term_of(unit))


def _key(text: str) -> str:
    return re.sub(r"[\s,-]", "", text.lower())

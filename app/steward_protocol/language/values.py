"""The values that a text states: dates, times, money, percentages, counts, codes and contact details."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from steward_protocol.language.dates import find_dates
from steward_protocol.language.words import STOP_WORDS, stem

Kind = Literal["date", "time", "money", "percent", "number", "code", "phone", "email"]

_SPELLED = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|hundred"
_DIGITS = r"(?:\d{1,12}(?:[,.]\d{1,6}){0,5}|\.\d{1,6})"
_ONE_PERIOD = r"one(?=(?:[ -][a-z]{1,12})?[ -](?:hour|day|week|month|year)\b)"
_COUNT = rf"(?:{_DIGITS}|(?:{_SPELLED})\b|{_ONE_PERIOD})"
_SCALE = r"(?: ?(?:k|mm?|bn?|thousand|million|billion)\b)?"
_CURRENCY = r"(?:usd|eur|gbp|chf|cad|aud)"
_RATE = r"(?:(?: per |/| an? )(?:hour|day|night|week|month|year|head)\b)?"
# Earlier forms claim their characters first. Dates come after phone numbers, and before times.
_CONTACTS: tuple[tuple[Kind, str], ...] = (
    ("email", r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}"),
    ("phone", r"(?:\+?\d{1,3}[ .-]?)?(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{3,4}[ .-]\d{3,4}\b|\+\d[\d -]{7,16}\d"),
    ("phone", r"\d{3}-\d{4}\b(?!-)|0\d{4} ?\d{6}\b|(?:x|ext\.? ?)\d-?\d{2,4}\b"),
)
_AMOUNTS: tuple[tuple[Kind, str], ...] = (
    ("money", rf"(?P<sum>(?:[$£€¥₹]|{_CURRENCY}) ?{_DIGITS}{_SCALE}){_RATE}"),
    ("money", rf"(?P<sum>{_COUNT}{_SCALE} ?(?:(?:dollars?|bucks|cents|euros?|pounds?|{_CURRENCY})\b|€)){_RATE}"),
    ("percent", rf"{_COUNT} ?(?:%|per ?cent\b)"),
    ("time", r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d\b|noon\b|midnight\b"),
    ("date", r"(?:(?<=\bin )|(?<=\bby )|(?<=until )|(?<=since ))(?:19|20)\d\d\b(?![,.]\d|[/-])"),
    ("code", r"[a-z]{1,8}-?\d[a-z\d-]{0,30}\b|\d{2,12}-[a-z]\b|\d{5,14}\b(?![,.]\d)"),
    ("number", rf"(?P<sum>{_COUNT})(?!\d|st\b|nd\b|rd\b|th\b)(?:(?:[ -]|(?<=\d))(?P<unit>[a-z]{{1,20}}))?\b"),
)
_PATTERNS = {form: re.compile(rf"(?<![\w.-])(?<!\d,)(?:{form})", re.IGNORECASE) for _, form in (*_CONTACTS, *_AMOUNTS)}
_LIKE_A_DATE = re.compile(
    r"\d[/-]\d|\d(?:st|nd|rd|th)\b|day\b|tomorrow|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.IGNORECASE
)


@dataclass(frozen=True)
class Value:
    kind: Kind
    text: str
    start: int
    key: str
    """Equal for two spellings of one value."""
    unit: str = ""
    """The stem of what a number counts."""
    day: date | None = None
    """Of a date that is one day beyond doubt."""


def find_values(text: str, at: datetime, *, past: bool = False) -> list[Value]:
    """The values in `text`, in order. No two overlap. With `past`, "Friday" is the last one and not the next."""
    found: list[Value] = []
    taken = bytearray(len(text))
    for value in (*_matches(_CONTACTS, text), *_dates(text, at, past), *_matches(_AMOUNTS, text)):
        end = value.start + len(value.text)
        if not any(taken[value.start : end]):
            taken[value.start : end] = b"\1" * len(value.text)
            found.append(value)
    return sorted(found, key=lambda value: value.start)


def _dates(text: str, at: datetime, past: bool) -> list[Value]:
    """Tense says which Friday is meant, but is too weak a sign to move a named month into another year."""
    relative = {each.start: each for each in find_dates(text, at, "past" if past else "future") if not each.explicit}
    mentions = [relative.get(each.start, each) for each in find_dates(text, at, "nearest")]
    return [
        Value("date", each.text, each.start, str(each.first), day=each.first if is_one_day else None)
        for each in mentions
        for is_one_day in [each.first == each.last and not each.ambiguous]
    ]


def _matches(forms: tuple[tuple[Kind, str], ...], text: str) -> list[Value]:
    values = []
    for kind, form in forms:
        for match in _PATTERNS[form].finditer(text):
            parts = match.groupdict()
            core, unit = parts.get("sum") or match[0], (parts.get("unit") or "").lower()
            written, unit = (core, "") if unit in STOP_WORDS else (match[0], stem(unit))
            values.append(Value(kind, written, match.start(), re.sub(r"[\s,()-]", "", core.lower()), unit))
    return values


def may_hold(text: str, kinds: tuple[Kind, ...]) -> bool:
    """A quick test, for choosing what to read closely. It errs towards yes."""
    forms = (_PATTERNS[form] for kind, form in (*_CONTACTS, *_AMOUNTS) if kind in kinds)
    return any(form.search(text) for form in forms) or ("date" in kinds and _LIKE_A_DATE.search(text) is not None)

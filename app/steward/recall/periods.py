"""When the messages that a query asks about would have been sent, and how they might spell its date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from steward.base.clock import day_end, day_start
from steward.recall.words import index_words
from steward_protocol.language.dates import DateMention
from steward_protocol.language.spans import Span, find_span

_YEARS_BACK = 10
_CLOSE_OF_A_PERIOD = re.compile(r"(?i)\b(?:eo[a-z]|cob|end|close)\b")
_TOLD_WITHIN = timedelta(days=3)  # People write of a thing for some days after it.


@dataclass(frozen=True)
class Period:
    written: str
    """Its words in the query, as the index holds them."""
    spellings: tuple[str, ...]
    """The ways that a message might name it."""
    spans: tuple[tuple[float, float], ...]
    """When a message about it would have been sent. A date without a year has a span in each year."""


def find_period(query: str, today: date) -> Period | None:
    span = find_span(query, day_start(today), "past")
    if span is None or _is_a_topic(span, today):
        return None
    written = " ".join(index_words(span.text))
    if span.mention is None:
        return Period(written, (), (_seconds(span.first, span.last, _TOLD_WITHIN),))
    slack = _TOLD_WITHIN if span.mention.explicit else timedelta()
    spans = tuple(_seconds(first, last, slack) for first, last in _readings(span, span.mention, today))
    return Period(written, _spellings(span.mention), spans)


def _is_a_topic(span: Span, today: date) -> bool:
    """No message was sent "next week", and "year-end accounts" asks for no day: such words are to be looked for."""
    if span.mention is None or span.mention.explicit:
        return False
    return span.first > today or bool(_CLOSE_OF_A_PERIOD.search(span.text))


def _readings(span: Span, mention: DateMention, today: date) -> list[tuple[date, date]]:
    """The first and last day of each stretch that the span may mean."""
    if span.first == date.min or span.last == date.max:
        return [(span.first, span.last)]
    readings = [(span.first, span.last), *([(mention.alternative,) * 2] if mention.alternative else [])]
    if not mention.yearless:
        return readings
    every_year = []
    for first, last in readings:
        for year in range(today.year - _YEARS_BACK, today.year + 1):
            with suppress(ValueError):  # That year has no 29 February.
                start = first.replace(year=year)
                every_year.append((start, start + (last - first)))
    return every_year


def _seconds(first: date, last: date, slack: timedelta) -> tuple[float, float]:
    return (
        day_start(first).timestamp() if 1970 <= first.year < 9000 else float("-inf"),
        day_end(last + slack).timestamp() if 1970 <= last.year < 9000 else float("inf"),
    )


def _spellings(mention: DateMention) -> tuple[str, ...]:
    first, days = mention.first, (mention.last - mention.first).days + 1
    own, month = index_words(mention.text), f"{first:%B}".lower()
    if not mention.explicit:
        weekday = f"{first:%A}".lower()
        return (weekday,) if weekday in own else ()
    if days > 31:
        return (str(first.year),)
    if days > 1:
        return ("in may", f"may {first.year}") if month == "may" else (month,)
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < first.day < 14 else first.day % 10, "th")
    named = [
        spelling
        for name in (month, month[:3])
        for day in (first.day, f"{first.day}{suffix}")
        for spelling in (f"{name} {day}", f"{day} {name}", f"{day} of {name}")
    ]
    return (" ".join(own), f"{first:%m %d}", *named)

"""The days that a question or a query is about: "next week", "by Friday", "the last 3 days", "from May to June"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from steward_protocol.language.calendar import Direction, Standpoint
from steward_protocol.language.dates import COUNT, UNIT, DateMention, counted_day, find_dates, read_date

_YEAR = r"(?P<year>(?:19[7-9]|20\d)\d)"
_ROLLING = rf"(?i)\b(?:(?P<the>the) )?(?P<which>last|past|next|coming) (?:{COUNT} |(?P<few>few ))?{UNIT}\b(?! of\b)"
_QUARTER = rf"(?i)\b(?:(?<=\bin )|(?<=\bduring )|(?<=\bsince )|(?<=\bby ))q(?P<quarter>[1-4])(?: {_YEAR})?\b"
_MONTH_OR_YEAR = r"(?i)\b(?:in|of|during|since|before|after|through|until|by) (?=(\w+))"
_TWO_ENDS = r"(?i)\b(?:from|between) (\w+) (?:to|and|until|through) (\w+)"
_LEAD = r"(?i)\b(by|until|till|through|up to|as of|no later than|before|since|after|between|from) (?:the )?$"
_OWN_LEAD = r"(?i)(by|until|since|within) "
_JOIN = r"(?i) ?(?:and|to|until|till|through|[-–]) ?(?:the )?"
_ROUGH = r"(?i)(week|month)s? ago$"
_ROUGH_DAYS = {"week": 3, "month": 15}
_FEW = 3
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Span:
    """Days from `first` to `last`, both included. An open end is `date.min` or `date.max`."""

    text: str
    """The words that gave it, with any "by" or "since"."""
    first: date
    last: date
    mention: DateMention | None = None
    """The date that it rests on, when it rests on just one."""

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last


def find_span(text: str, at: datetime, direction: Direction) -> Span | None:
    """The first span in `text`, or the first that names a calendar date. Weeks run from Monday to Sunday."""
    with suppress(ValueError, OverflowError):  # Beyond the calendar's first or last year.
        mentions = _mentions(text, Standpoint(at, direction))
        if mentions:
            chosen = next((each for each in mentions if each.explicit), mentions[0])
            return _range(text, mentions, at) or _single(text, chosen, at.date())
    return None


def last_day(mention: DateMention) -> date:
    """A mention of a week ends on Friday, as work does. This is the last day with the weekend counted in."""
    is_working_week = mention.first.weekday() == 0 and (mention.last - mention.first).days == 4
    return mention.last + 2 * _DAY if is_working_week and "week" in mention.text.lower() else mention.last


def _mentions(text: str, now: Standpoint) -> list[DateMention]:
    """Dates, and the stretches that only a question would name. Of two that overlap, the one found first is kept."""
    kept: list[DateMention] = []
    dates = find_dates(text, now.at, now.direction, in_names=True)
    for each in (*_rolling(text, now), *dates, *_quarters(text, now), *_months_and_years(text, now)):
        if all(each.end <= other.start or other.end <= each.start for other in kept):
            kept.append(each)
    return sorted(kept, key=lambda each: each.start)


def _rolling(text: str, now: Standpoint) -> Iterator[DateMention]:
    """Stretches that end or begin today, such as "the past week" and "next 10 days"."""
    for found in re.finditer(_ROLLING, text):
        which = found["which"].lower()
        if not (found["the"] or found["count"] or found["few"] or which == "past"):
            continue  # A bare "next week" is a calendar week.
        day = counted_day(found, now, back=which in {"last", "past"})
        if found["few"]:
            day = now.today + _FEW * (day - now.today)
        yield DateMention(*found.span(), found[0], min(day, now.today), max(day, now.today), explicit=False)


def _quarters(text: str, now: Standpoint) -> Iterator[DateMention]:
    for found in re.finditer(_QUARTER, text):
        days = now.quarter(int(found["quarter"]), int(found["year"]) if found["year"] else None)
        yield DateMention(*found.span(), found[0], days.first, days.last, explicit=False)


def _months_and_years(text: str, now: Standpoint) -> Iterator[DateMention]:
    """A month or a year that stands alone. "From Jan" may be a person, so it needs the other end of a range."""
    for found in (*re.finditer(_TWO_ENDS, text), *re.finditer(_MONTH_OR_YEAR, text)):
        named = [_month_or_year(found, group, now) for group in range(1, found.re.groups + 1)]
        if all(named):
            yield from filter(None, named)


def _month_or_year(found: re.Match[str], group: int, now: Standpoint) -> DateMention | None:
    word = found[group]
    if re.fullmatch(_YEAR, word):
        return DateMention(*found.span(group), word, date(int(word), 1, 1), date(int(word), 12, 31), explicit=True)
    month = read_date(word, now.at, now.direction)
    return (
        replace(month, start=found.start(group), end=found.end(group), text=word) if month and month.explicit else None
    )


def _range(text: str, mentions: list[DateMention], at: datetime) -> Span | None:
    """Such as "between Monday and Thursday". The second date is read as the next such day after the first."""
    if len(mentions) < 2:
        return None
    opening, closing = mentions[:2]
    lead = re.search(_LEAD, text[: opening.start])
    joint = text[opening.end : closing.start] + ("until " if closing.text.lower().startswith("until ") else "")
    if not re.fullmatch(_JOIN, joint) or ("and" in joint and not (lead and lead[1].lower() == "between")):
        return None
    if closing.last < opening.first:
        eve = datetime.combine(opening.first, at.timetz()) - _DAY
        closing = read_date(closing.text, eve) or closing
    first, last = min(opening.first, closing.first), max(last_day(opening), last_day(closing))
    return Span(text[lead.start() if lead else opening.start : mentions[1].end], first, last)


def _single(text: str, mention: DateMention, today: date) -> Span:
    own_lead, lead = re.match(_OWN_LEAD, mention.text), re.search(_LEAD, text[: mention.start])
    if own_lead or (lead and lead[1].lower() in {"from", "between"}):
        lead = None
    first, last = mention.first, last_day(mention)
    match found[1].lower() if (found := own_lead or lead) else "":
        case "":
            if rough := re.search(_ROUGH, mention.text):
                margin = _ROUGH_DAYS[rough[1].lower()] * _DAY
                first, last = first - margin, last + margin
            elif mention.text.lower() == "this week":
                first = min(first, today)  # At the weekend it means the week ahead, which starts now.
        case "within":
            first = today
        case "since":
            last = date.max
        case "after":
            first, last = last + _DAY, date.max
        case "before":
            first, last = date.min, first - _DAY
        case _:
            first = date.min
    return Span(text[lead.start() if lead else mention.start : mention.end], first, last, mention)

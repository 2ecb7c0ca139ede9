"""Prices, budgets and running counts."""

import re

from steward_agent.memory.clause import COPULA, FORMER, Clause, Reading, about, phrases
from steward_agent.memory.topics import object_of
from steward_protocol.language.dates import find_dates
from steward_protocol.language.patterns import Phrases
from steward_protocol.memory import MAX_TOPIC

MONEY = re.compile(
    r"(?:(?:[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|CAD|AUD) ?)\d(?:,?\d){0,14}(?:\.\d{1,2})?"
    r"(?: ?(?:k|mm?|mil|bn?|million|billion|thousand)\b)?"
    r"|\b\d(?:,?\d){0,14}(?:\.\d{1,2})?k? ?(?:USD|EUR|GBP|euros|dollars)\b)"
    r"(?P<rate>(?: an? | per |/)(?:hour|day|week|month|year|seat|unit)\b)?|\b\d{1,3}(?:\.\d{1,2})?%",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"(?<![\w:./$€£-])(?!0\d)\d(?:,?\d){0,11}(?:\.\d{1,3})?(?= (?!min|o'clock)[a-z]{3})", re.IGNORECASE
)
_MEASURES = Phrases(
    r"(?:\b(?:is|are|(?:comes?|came) (?:in )?(?:to|at)|(?:sits|stands|capped|priced|quoted|set|approved) at|reads"
    r"|totals|costs|(?:went|goes|gone|rose|dropped|fell|increased|raised|cut|reduced|revised)(?: up| down)?"
    r"(?: from \S+)? to)|['’]s|:)(?: now| still| at| about| around| down to| up to){0,3} $"
)
_SETS = Phrases(
    r"\b(?:(?:I|we)(?:['’]ve| have| are|['’]re|['’]m)?|(?:agreed|decided|had) to) "
    r"(?:cut(?:ting)?|set(?:ting)?|capped|(?:rais|increas|reduc|revis)(?:e|ed|ing)|lower(?:ed|ing)?) "
    r"(?P<what>.{1,80}?)(?: from \S+)? (?:to|at) $"
)
_SUM_OF = Phrases(
    r"\b(?:an?|the) ((?:[\w-]+ ){0,2}(?:price|cost|fee|budget|rate|advance|deposit|grant|salary|rent|retainer)) of $",
    any_case=False,
)
_FIGURES = phrases(r"budget|contingency|margin|rate|discount|fee|premium|deposit|retainer|surcharge|overrun|headcount")
_BARE_COUNT = Phrases(
    r" (?P<cue>(?:is|are|stands)(?: now| at| now at)?|(?:is|are)(?: now)? (?:down|up) to|(?:rose|fell|dropped|grew) to)"
    r" (?P<count>\d(?:,?\d){0,8})(?: now)?[.!]?$"
)
_WE_HAVE = Phrases(r"(?:we (?:now |still )?have|there are (?:now|still)) (?P<count>\d(?:,?\d){0,8})\b")
_TALLIES = phrases(r"count|headcount|total|backlog|attendance|tally")
_SPANS = phrases(r"(?:minute|hour|day|week|month|year)s?")
_DIGIT = re.compile(r"\d")
_LEAST_MONEY = 500


def read_amount(clause: Clause) -> Reading | None:
    text = clause.text
    if not _DIGIT.search(text):
        return None
    figures = [*MONEY.finditer(text), *_QUANTITY.finditer(text)]
    dates = [range(each.start, each.end) for each in find_dates(text, clause.at)] if figures else []
    for found in figures:
        before, after = text[: found.start()], text[found.end() :]
        if FORMER.search(before) or _is_petty(found[0]) or any(found.start() in each for each in dates):
            continue
        if found.re is MONEY:
            if topic := _what_is_priced(clause, found, before, after):
                return Reading("amount", topic, found[0])
        elif (unit := _unit(after)) and after.startswith(f" {unit}"):
            topic = _what_is_counted(clause, before, after.removeprefix(f" {unit}"))
            if topic:
                return Reading("amount", topic, " ".join([found[0], *unit.split()[:2]]))
    return None if dates else _running_count(clause)


def _unit(after: str) -> str:
    return re.split(r" (?:of|for) ", object_of(after, ()))[0]


def _running_count(clause: Clause) -> Reading | None:
    """Such as "the backlog is down to 12", and "we now have 40 confirmed speakers"."""
    if found := _BARE_COUNT.search(clause.text):
        topic = about(clause, clause.text[: found.start()])
        is_a_tally = _TALLIES.search(topic) or not found["cue"].endswith(("is", "are", "now", "at"))
        return Reading("amount", topic, found["count"]) if topic and is_a_tally else None
    if (found := _WE_HAVE.match(clause.text)) and (unit := _unit(clause.text[found.end() :])):
        is_counted = clause.text.startswith(f" {unit}", found.end()) and " " in unit and not _SPANS.match(unit)
        return Reading("amount", unit, found["count"]) if is_counted else None
    return None


def _what_is_priced(clause: Clause, found: re.Match[str], before: str, after: str) -> str:
    cue = _MEASURES.search(before) or (COPULA.search(before) if found["rate"] else None)
    topic = _what_is_set(clause, before) or (about(clause, before[: cue.start()]) if cue else "")
    following = object_of(after, clause.people)
    if not topic and (named := _SUM_OF.search(before)):
        topic = named[1][-MAX_TOPIC:]
    if not topic and _FIGURES.search(following) and after.startswith(f" {following}"):
        topic = following
    if found[0].endswith("%"):
        return topic if _FIGURES.search(topic) else ""
    # "We can do $900" names nothing itself, so it is about the mail's subject.
    return topic or (clause.heading if re.search(r"\b(?:offer|can do|agreed(?: on| to)?) $", before) else "")


def _what_is_set(clause: Clause, before: str) -> str:
    found = _SETS.search(before)
    return object_of(found["what"], clause.people) if found else ""


def _what_is_counted(clause: Clause, before: str, after: str) -> str:
    """Most numbers are chatter, so a count needs a well-named subject, or to be a running total."""
    cue = _MEASURES.search(before)
    topic = _what_is_set(clause, before) or (about(clause, before[: cue.start()]) if cue else "")
    if cue and not topic and cue[0].endswith((" down to ", " up to ")) and (where := re.match(r" (?:on|in) ", after)):
        return object_of(after[where.end() :], clause.people)
    return topic if " " in topic or "-" in topic or _FIGURES.search(topic) else ""


def _is_petty(amount: str) -> bool:
    plain_sum = re.fullmatch(r"[$€£]([\d,]+)(?:\.\d+)?", amount)
    return plain_sum is not None and int(plain_sum[1].replace(",", "")) < _LEAST_MONEY

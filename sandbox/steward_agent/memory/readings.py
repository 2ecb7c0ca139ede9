"""The kinds of thing that a clause can state, each read by its own rule. A rule that is unsure reads nothing."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from steward_agent.language.dates import DateMention, find_dates
from steward_agent.memory.topics import identifiers, object_of, subject_of
from steward_protocol.memory import MAX_TOPIC, ClaimKind


@dataclass(frozen=True)
class Clause:
    text: str
    """With the names of projects blanked, so that they do not end up in a topic."""
    at: datetime
    people: Collection[str]
    """The words of people's names, in lower case."""
    heading: str
    """What the mail's subject is about."""


@dataclass(frozen=True)
class Reading:
    kind: ClaimKind
    topic: str
    value: str = ""
    planned: bool = False


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])".replace("'", "['’]"), re.IGNORECASE)


_SCHEDULES = _cue(
    r"(?:re)?scheduled|booked|planned|set for|slated|pencill?ed|due|expected|target(?:ed|ing)|confirmed for|down for"
    r"|locked(?: in)?|mov(?:ed|es|ing)|pushed|slip(?:ped|s|ping)|postponed|delayed|brought forward"
    r"|pulled (?:in|forward)|ships|launches|lands|arrives|goes live|kicks off|takes place"
    r"|(?P<end>starts|begins|ends|expires|renews|opens|closes)"
)
_LINKS_A_DATE = re.compile(r"(?:\b(?:is|are|will be)|['’]s|:)(?: now| still)?(?: on)?(?: the)? $", re.IGNORECASE)
_OFFERS_A_DATE = re.compile(r"\b(?:with|offered|confirmed|gave us)(?: the)? $", re.IGNORECASE)
_HAPPENED = _cue(r"took place|happened|was held|went live|launched|shipped|opened|started|finished")
_FORMER = re.compile(r"\b(?:from|was|were|not|instead of|than|originally)(?: on)?(?: the)? $", re.IGNORECASE)
_DENIED = re.compile(r"(?:n['’]t|\bnot|\bno longer|\b(?:was|were)(?! (?:moved|pushed))) (?:\w+ )?$", re.IGNORECASE)
_WE = re.compile(r"(?:I|we)(?:['’]ve| have| are|['’]re)? ", re.IGNORECASE)
_AWAY = _cue(
    r"(?:i'm|i am|i'll be|i will be) (?:away|out|off|on (?:leave|holiday|vacation))|step away|time off|days off"
    r"|out of (?:the )?office|taking (?:a few days|leave|a week)"
)

_MONEY = re.compile(
    r"(?:(?:[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|CAD|AUD) ?)\d(?:,?\d){0,14}(?:\.\d{1,2})?"
    r"(?: ?(?:k|m|bn|million|billion|thousand)\b)?|\b\d(?:,?\d){0,14}(?:\.\d{1,2})?k? ?(?:USD|EUR|GBP|euros|dollars)\b)"
    r"(?P<rate>(?: an? | per |/)(?:hour|day|week|month|year|seat|unit)\b)?|\b\d{1,3}(?:\.\d{1,2})?%",
    re.IGNORECASE,
)
_QUANTITY = re.compile(r"(?<![\w:./$€£-])\d(?:,?\d){0,11}(?:\.\d{1,3})?(?= (?!min|o'clock)[a-z]{3})", re.IGNORECASE)
_MEASURES = re.compile(
    r"(?:\b(?:is|are|(?:comes?|came) (?:in )?(?:to|at)|(?:sits|stands|capped|priced|quoted|set|approved) at|reads"
    r"|totals|costs|(?:went|goes|gone|rose|dropped|fell|increased|raised|cut|reduced|revised)(?: up| down)?"
    r"(?: from \S+)? to)|['’]s)(?: now| still| at| about| around| down to| up to){0,3} $",
    re.IGNORECASE,
)
_COPULA = re.compile(r" (?:is|are) |['’]s ", re.IGNORECASE)
_FIGURES = _cue(r"budget|contingency|margin|rate|discount|fee|premium|deposit|retainer|surcharge|overrun|headcount")
_LEAST_MONEY = 500

_DECIDED = _cue(
    r"approved|authori[sz]ed|rejected|declined|signed off|cancell?ed|awarded|green-?lit|vetoed|turned down|called off"
)
_DECIDES = _cue(
    r"(?:we|i)(?:'ve| have)? (?:decided|agreed|chosen|chose|settled)(?: (?:not to|to|on|that|against))?"
    r"|(?:we|i)(?:'re|'m| are| am|'ll| will) (?:going|go|sticking|stick) with|(?:final )?decision(?: is|:)"
    r"|(?:i am |i'm |^)(?:approving|authori[sz]ing|rejecting)|(?:we|i) (?:approved?|authori[sz]ed?|rejected|cancell?ed)"
    r"|(?:we're|we are) [a-z]+ing(?=.{1,80} (?:rather than|instead of))"
)
_BLOCKED = _cue(
    r"(?<!\ba )(?<!the )(?:blocked|stalled|halted|suspended|failed)|on hold|held up|(?:is|are|has|have) stopped|fails"
    r"|still (?:outstanding|pending|open|waiting|missing|sitting|under review|in review)"
    r"|(?:is|are) (?:overdue|at risk|failing)"
    r"|(?:hasn't|haven't|has not|have not) (?:yet )?been (?:issued|approved|signed|delivered|received|released|paid)"
)
_BLOCKS = _cue(
    r"still (?:waiting|blocked) (?:on|for)|(?:still nothing|no word|no news|nothing yet) (?:yet )?(?:on|about)"
    r"|blocker(?: is|:)|(?:can't|cannot) (?:proceed|start|ship|continue) (?:without|until)"
    r"|(?:we're|we are|i'm|i am) blocked (?:on|by)"
)
_PROGRESSED = _cue(
    r"passed|passes|closed(?: out)?|resolved|unblocked|resumed|shipped|launched|went live|deployed|granted"
    r"|no longer (?:blocked|on hold)|(?:is|are|now|back) (?:live|on track)"
    r"|(?P<routine>(?:is|are|now) (?:complete|done|fixed|signed)|completed|issued"
    r"|(?:is|are|was|were|been) delivered|released|submitted|accepted)|(?P<arrived>came through|went through)"
)
_NOT_YET = _cue(r"not|never|\w+n't|no|be|get|gets|getting|to|once|when|until|before|after|need|needs|almost|nearly")
_ITS_OBJECT = re.compile(r"(?: on)?(?= (?:the|our|a) )| on\b", re.IGNORECASE)

_TAKES_CHARGE = (
    r"(?: is|['’]s| will be)(?: now)? (?:leading|managing|owning|heading|covering|taking over|responsible for"
    r"|in charge of|(?:the|our)(?: new)?(?= (?:\w+ ){0,2}(?:lead|owner|manager|contact|sponsor|architect)\b))"
    r"|(?: now| will)? (?:owns?|leads?|manages?|heads?|takes? over)| (?:has taken|took) over"
    r"|(?: has| has got|['’]s got)(?= _ )"
)
_ROLE = re.compile(rf"(?<![\w-])(?P<who>[^\W\d_]+)(?:{_TAKES_CHARGE}) ", re.IGNORECASE)
_END_OF_DUTY = re.compile(r"[,.;]| (?:from|as of|starting|until|now|while|for|on)\b")


def readings(clause: Clause) -> Iterator[Reading]:
    """At most one date and one amount, and a role or a state."""
    dated, measured = _date(clause), _amount(clause)
    state = _role(clause) or _state(clause)
    if state and state.kind == "decision":
        measured = None
    yield from filter(None, (state, dated if not state or state.kind == "blocker" else None, measured))


def _about(clause: Clause, before: str) -> str:
    return identifiers(before) or subject_of(before, clause.people)


def absence(clause: Clause) -> Reading | None:
    """When the writer will be away."""
    if _AWAY.search(clause.text):
        for mention in find_dates(clause.text, clause.at):
            if any(map(str.isdigit, mention.text)) and not mention.ambiguous and mention.first > clause.at.date():
                return Reading("date", f"time off in {mention.first:%B}", mention.first.isoformat(), planned=True)
    return None


def _date(clause: Clause) -> Reading | None:
    happened = _HAPPENED.search(clause.text)
    for mention in find_dates(clause.text, clause.at, "past" if happened else "future"):
        before, after = clause.text[: mention.start], clause.text[mention.end :]
        if _is_a_fixed_day(mention, clause.at) and not _FORMER.search(before):
            topic = _what_is_dated(clause, before, after)
            if topic:
                return Reading("date", topic[:MAX_TOPIC], mention.first.isoformat(), planned=not happened)
    return None


def _what_is_dated(clause: Clause, before: str, after: str) -> str:
    cue = _SCHEDULES.search(before) or _HAPPENED.search(before) or _LINKS_A_DATE.search(before)
    if cue is None:
        offered = _OFFERS_A_DATE.search(before) and after.startswith(" for ")
        return object_of(after.removeprefix(" for "), clause.people) if offered else ""
    subject, between = before[: cue.start()], before[cue.end() :]
    if _DENIED.search(subject) and not re.match(r"mov|push|resched|postp|delay|brought", cue[0]):
        return ""
    if re.match(r" (?:the|an?|our) [^\W\d]+ ", between) or _WE.fullmatch(subject):
        return object_of(between, clause.people)
    # When a thing starts and when it ends are two facts.
    topic, end = _about(clause, subject), cue.groupdict().get("end")
    return f"{topic} {end}" if topic and end else topic


def _is_a_fixed_day(mention: DateMention, at: datetime) -> bool:
    """ "Friday" and "tomorrow" are for the list of obligations. They would be stale here within the week."""
    named = mention.explicit or any(character.isdigit() for character in mention.text)
    return (
        named and mention.first == mention.last and not mention.ambiguous and mention.first > at.date() - timedelta(400)
    )


def _amount(clause: Clause) -> Reading | None:
    text = clause.text
    figures = [*_MONEY.finditer(text), *_QUANTITY.finditer(text)]
    dates = [range(each.start, each.end) for each in find_dates(text, clause.at)] if figures else []
    for found in figures:
        before, after = text[: found.start()], text[found.end() :]
        if _FORMER.search(before) or _is_petty(found[0]) or any(found.start() in each for each in dates):
            continue
        if found.re is _MONEY:
            if topic := _what_is_priced(clause, found, before, after):
                return Reading("amount", topic, found[0])
        elif (unit := object_of(after, ())) and after.startswith(f" {unit}"):
            topic = _what_is_counted(clause, before, after.removeprefix(f" {unit}"))
            if topic:
                return Reading("amount", topic, " ".join([found[0], *unit.split()[:2]]))
    return None


def _what_is_priced(clause: Clause, found: re.Match[str], before: str, after: str) -> str:
    cue = _MEASURES.search(before) or (_COPULA.search(before) if found["rate"] else None)
    topic = _about(clause, before[: cue.start()]) if cue else ""
    following = object_of(after, clause.people)
    if not topic and _FIGURES.search(following) and after.startswith(f" {following}"):
        topic = following
    if found[0].endswith("%"):
        return topic if _FIGURES.search(topic) else ""
    return topic or (clause.heading if re.search(r"\b(?:offer|can do|agreed)\b", before) else "")


def _what_is_counted(clause: Clause, before: str, after: str) -> str:
    """Most numbers are chatter, so a count needs a well-named subject, or to be a running total."""
    cue = _MEASURES.search(before)
    topic = _about(clause, before[: cue.start()]) if cue else ""
    if cue and not topic and cue[0].endswith((" down to ", " up to ")) and (where := re.match(r" (?:on|in) ", after)):
        return object_of(after[where.end() :], clause.people)
    return topic if " " in topic or _FIGURES.search(topic) else ""


def _is_petty(amount: str) -> bool:
    plain_sum = re.fullmatch(r"[$€£]([\d,]+)(?:\.\d+)?", amount)
    return plain_sum is not None and int(plain_sum[1].replace(",", "")) < _LEAST_MONEY


def _state(clause: Clause) -> Reading | None:
    text = clause.text
    by_object: dict[ClaimKind, re.Pattern[str]] = {"decision": _DECIDES, "blocker": _BLOCKS}
    for kind, cue in by_object.items():
        if (found := cue.search(text)) and (topic := _object(clause, text[found.end() :])):
            return Reading(kind, topic)
    by_subject: dict[ClaimKind, re.Pattern[str]] = {"blocker": _BLOCKED, "decision": _DECIDED, "status": _PROGRESSED}
    for kind, cue in by_subject.items():
        found = cue.search(text)
        if found and not _NOT_YET.search(text[: found.start()]) and (topic := _what_changed(clause, kind, found)):
            return Reading(kind, topic, found[0])
    return None


def _object(clause: Clause, after: str) -> str:
    return identifiers(after) or object_of(_MONEY.sub("", after), clause.people)


def _what_changed(clause: Clause, kind: ClaimKind, cue: re.Match[str]) -> str:
    before, after = clause.text[: cue.start()], clause.text[cue.end() :]
    if numbered := identifiers(before):
        return numbered
    if kind == "decision" and (active := _ITS_OBJECT.match(after)) and not _COPULA.search(before):
        decided = _object(clause, after[active.end() :])
        return decided if " " in decided or identifiers(decided) else ""
    if kind == "decision" and before.strip().lower() in clause.people:
        return identifiers(after)
    topic, groups = subject_of(before, clause.people), cue.groupdict()
    # All sorts of small things arrive or get done, so those verbs need a subject that is well named.
    return "" if groups.get("arrived") or (groups.get("routine") and " " not in topic) else topic


def _role(clause: Clause) -> Reading | None:
    found = _ROLE.search(clause.text)
    if found is None or found["who"].lower() not in clause.people:
        return None
    after = clause.text[found.end() :]
    duty = [word for word in _END_OF_DUTY.split(after)[0].split() if word.lower() not in ("_", "_'s", "the", "our")]
    if len(duty) > 4 or not (duty or "_" in after):
        return None
    return Reading("role", " ".join(duty)[:MAX_TOPIC] or "lead", found["who"])

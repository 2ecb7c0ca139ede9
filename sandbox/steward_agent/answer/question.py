"""Reading a question: what sort of answer it wants, about what, for when, and what it takes for granted."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal

from steward_agent.answer.topic import Topic, read_topic
from steward_agent.answer.values import Kind
from steward_agent.answer.vocabulary import IRREGULAR
from steward_protocol.language.dates import find_dates
from steward_protocol.language.sentences import sentences

Form = Literal["lookup", "history", "order", "each", "outcome", "yes_no", "assertion"]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|will|can|could|should)"
_WH = r"(?:what|which|who|whom|whose|when|where|why|how)"
_POLITE = _pattern(
    r"^(?:(?:please|hey|so|ok|and|quick question|(?:can|could|would) you|do you (?:know|remember)|any idea"
    rf"|(?:tell|remind) me(?=,? {_WH}\b)|i (?:need|want) to know)[,:]? )+"
)
_INSTRUCTION = _pattern(r"(?:please )?(?:answer|reply|respond|describe|identify|explain|give|be|keep|say|cite|use)\b")
_TOPIC_REQUEST = _pattern(
    r"^(?:tell me|what do (?:we|you|i) know|anything|details|fill me in|brief me) (?:more )?(?:about|on)\b"
    r"|^(?:confirm|verify|is it (?:true|right|correct)) (?:that|whether|if)\b"
)
_TIME_FRAME = _pattern(r"\b(?:as (?:of|at)|back (?:on|in))\b")
_UNDATED_FRAME = _pattern(r"^as (?:of|at) [^,]{1,60},")
_ORDER = _pattern(
    r"\b(?:in (?:\w+ ){0,2}(?:order|sequence)\b(?! to| for)|chronological|(?:earliest|oldest) (?:first|to)"
    r"|(?:came|happened|was|comes) (?:first|earlier|later|last)\b)|^(?:order|sort|sequence)\b"
)
_BEFORE_OR_AFTER = _pattern(
    rf"^{_AUXILIARY} (.{{3,200}}?)(?: happen| come)? (?:before or after|after or before|before|after) (.{{3,200}})"
)
_EACH = _pattern(r"\b(?:differen\w+|same|each|separately|compare|versus|vs|distinct|respectively)\b")
_EACH_LEAD = _pattern(rf"^(?:.{{0,40}}\bbetween|compare|{_AUXILIARY}|{_WH} {_AUXILIARY}) ")
_EACH_TAIL = _pattern(rf" (?:{_AUXILIARY}|the same|different|refer|respectively)\b|[,?—:]|\.(?: |$)")
_HISTORY = _pattern(
    r"\b(?:history|timeline|over time|progression|sequence of|first to last"
    r"|evolv\w+|(?:every|each|all the) (?:value|change|date)s?|how many times"
    r"|(?:how|when) (?:has|have|did) .{1,120}\b(?:chang|mov|shift|slip|develop)(?:e|ed|ped)?\b)|^(?:trace|walk me)\b"
)
_OUTCOME = _pattern(
    r"^how (?:did|was|were|has|have) .{1,150}\b(?:go|gone|turn(?:ed)? out|end)\b|^how (?:was|were)\b(?!.*ed\b)"
    r"|\b(?:outcome|results?) of\b|^what (?:happened (?:at|during|in)|came (?:out )?of)\b"
    r"|^(?:did|has) .{1,150}\b(?:happen(?:ed)?|taken? place|go(?:ne)? ahead)\b"
)
_STANDING = _pattern(
    r"\b(?:current(?:ly)?|now|latest|news|status|position|stands?|these days|final(?:ly)?|end(?:ed)? up)\b"
)
_ORIGINAL = _pattern(r"\b(?:original(?:ly)?|initial(?:ly)?|at first|at the (?:start|outset)|to begin with)\b")
_PAST = _pattern(r"\b(?:was|were|did|had)\b")
_PAST_VERB = _pattern(rf"\b(?:\w+ed|{'|'.join(IRREGULAR)})\b")
_PREVIOUS = _pattern(
    r"\bbefore (?:it|that|they|the) (?:was |were |got )?(?:chang|mov|went|rais|cut|push|slip|revis)\w*.*"
    r"|\bprevious(?:ly)?\b|\bused? to be\b"
)
_SECOND_QUESTION = _pattern(rf",? and (?:{_AUXILIARY}|{_WH} {_AUXILIARY}) (?:it|that|they|this)\b.*")
_DISCREPANCY = _pattern(r"\b(?:figures|numbers|amounts)\b.*\b(?:agree|match|differ)\b|\bdiscrepanc")
_PRESENT = _pattern(rf"\b(?:is|are|do|does|has|have|will|{_WH}'s)\b|^who \w+s\b")
_SAYING = r"(?:sa(?:id|ys)|told|asked|wrote|mentioned|suggested|proposed|reported|raised|flagged|offered|sent|warned)"
_SPEAKER = _pattern(rf"\bwho (?:\w+ )?{_SAYING}\b|\bwhose (?:idea|suggestion|proposal)\b")
_AFTER_HEAD = rf"(?:{_AUXILIARY}|of|for|on|in|at|to|into|that|\w+ed (?:the|a|an|\w+-\d+))\b"
_HEAD = _pattern(
    rf"\b(?:what|which|how (?:many|much))(?:'s| {_AUXILIARY} (?:the|our|my)|(?P<picks> )(?!{_AUXILIARY}\b))"
    rf"(?P<head>(?: ?(?!{_AFTER_HEAD})[\w'-]+\b){{1,7}})"
)
_WANTED_BY_OPENING: tuple[tuple[re.Pattern[str], tuple[Kind, ...]], ...] = (
    (_DISCREPANCY, ("quantity", "money", "percent")),
    (_pattern(r"\bwhat time\b"), ("time",)),
    (_pattern(r"(?:^|, |\b(?:by|since|until) )when\b|\b(?:what|which) (?:date|day)s?\b"), ("date", "time")),
    (_pattern(r"(?:^|, |\b(?:to|by|with) )who(?:m|se)?\b"), ("person",)),
    (_pattern(r"\bhow (?:many|long|far|big|old)\b"), ("quantity",)),
    (_pattern(r"\bhow much\b.*\b(?:cost|pay|paid|paying|charg\w+|spen[dt]|quoted?)\b|^what .*\bcost\?"), ("money",)),
    (_pattern(r"\bhow much\b"), ("money", "quantity", "percent")),
)
_WANTED_BY_NOUN: tuple[tuple[re.Pattern[str], tuple[Kind, ...]], ...] = (
    (_pattern(r"\b(?:dates?|deadline|eta)\b"), ("date", "time")),
    (_pattern(r"\b(?:company|firm|organi[sz]ation|employer)\b"), ("company",)),
    (_pattern(r"\b(?:percent(?:age)?|share|discount|margin)\b"), ("percent", "money")),
    (_pattern(r"\b(?:phone|e-?mail address|link|url)\b"), ("contact",)),
    (_pattern(r"\b(?:price|cost|fee|premium|salary|rent|deposit|refund)\b"), ("money", "percent")),
    (_pattern(r"\b(?:rate|budget|fine|penalty)\b"), ("money", "percent", "quantity")),
    (_pattern(r"\b(?:amount|total|volume|quantity|count|headcount|size|weight)\b"), ("quantity", "money")),
    (_pattern(r"\b(?:number|no|reference|code|id)\b"), ("code", "quantity", "contact")),
)


@dataclass(frozen=True)
class Question:
    form: Form
    topic: Topic
    parts: tuple[Topic, ...] = ()
    """The events to order, or the things to tell apart."""
    wanted: tuple[Kind, ...] = ()
    which: Literal["best", "latest", "previous", "first"] = "best"
    """Which of several statements on the topic answers it."""
    until: date | None = None
    """Nothing written after this day counts."""
    days: tuple[date, date] | None = None
    """The days that it mentions."""
    past: bool = False
    asks_speaker: bool = False
    asks_reason: bool = False
    asks_status: bool = False
    asks_age: bool = False


def read_question(text: str, today: date) -> Question:
    whole = re.sub(rf"(?i)^({_WH})s\b", r"\1's", " ".join(text.replace("’", "'").split()))
    first, *others = sentences(whole) or [""]
    asked = " ".join([first, *(each for each in others if not _INSTRUCTION.match(each))])
    asked, until, days = _take_time_frame(_POLITE.sub("", asked), today)
    asked, requests = _TOPIC_REQUEST.subn("", asked)
    asked, previous = _PREVIOUS.subn("", _SECOND_QUESTION.sub("", asked).strip(" ,"))
    head = found["head"] if (found := _HEAD.search(asked)) else ""
    form, parts = _form(asked, whole, bool(requests))
    past = bool(_PAST.search(asked) or (_PAST_VERB.search(asked) and not _PRESENT.search(asked)))
    standing = until or not past or form in {"yes_no", "assertion", "outcome"} or _asks_what_stands(asked)
    return Question(
        form=form,
        topic=read_topic(_without_form_words(asked, form), head, picks=bool(found and found["picks"])),
        parts=tuple(read_topic(part) for part in parts),
        wanted=_wanted(asked, head or asked * (form == "history")) if form in {"lookup", "history"} else (),
        which="first" if _ORIGINAL.search(asked) else "previous" if previous else "latest" if standing else "best",
        until=until,
        days=days,
        past=past,
        asks_speaker=bool(_SPEAKER.search(asked)),
        asks_status=bool(re.search(r"\bstatus\b", asked, re.IGNORECASE)),
        asks_age=bool(re.search(r"\bhow old\b", asked, re.IGNORECASE)),
        asks_reason=bool(re.search(r"\b(?:why|reason|caused?)\b", asked, re.IGNORECASE)),
    )


def _asks_what_stands(asked: str) -> bool:
    """ "What was the status?" wants the last word. "What status did Ben give?" wants Ben's."""
    return bool(_STANDING.search(asked)) and not re.search(r"\bdid [A-Z](?!.*\bend up\b)", asked)


def _take_time_frame(text: str, today: date) -> tuple[str, date | None, tuple[date, date] | None]:
    """The question without its date, the last day that counts, and the days that it mentions."""
    for mention in find_dates(text, datetime.combine(today, time(), UTC), "past" if _PAST.search(text) else "nearest"):
        before, after = text[: mention.start], text[mention.end :]
        if not mention.explicit and any(map(str.isdigit, mention.text)):
            continue  # "The 1st" could be in any month, so it is matched as a word.
        frame = _TIME_FRAME.search(before[-12:] + mention.text)
        about_a_state = re.search(r"\b(?:what|who|when|how \w+) (?:was|were)\b", text, re.IGNORECASE) and re.search(
            r"(?:^|\b(?:on|in|at|by) (?:the )?)$", before, re.IGNORECASE
        )
        until = mention.last if (frame or about_a_state) and mention.last < today else None
        return f"{_TIME_FRAME.sub('', before)} {after}".strip(" ,"), until, (mention.first, mention.last)
    return _UNDATED_FRAME.sub("now,", text), None, None


def _form(asked: str, whole: str, is_request: bool) -> tuple[Form, list[str]]:
    if _ORDER.search(asked) and len(events := _listed(asked)) > 1:
        return "order", events
    if pair := _BEFORE_OR_AFTER.match(asked):
        return "order", list(pair.groups())
    if _DISCREPANCY.search(asked):
        return "lookup", []
    if _EACH.search(whole):
        things = _EACH_TAIL.split(_EACH_LEAD.sub("", asked), 1)[0]
        if len(parts := re.split(r" (?:and|vs\.?|versus|with) ", things)) > 1:
            return "each", parts
    if _HISTORY.search(asked):
        return "history", []
    if _OUTCOME.search(asked):
        return "outcome", []
    if is_request:
        return "assertion", []
    return "yes_no" if re.match(rf"{_AUXILIARY}(?:n't)? (?!.*\bor\b)", asked, re.IGNORECASE) else "lookup", []


def _listed(text: str) -> list[str]:
    opening = re.search(r"[:?] | [—–-] ", text) or re.search(r", |\b(?:did|were)\b", text)
    listing = text[opening.end() :] if opening else re.sub(r"^\w+ ", "", _ORDER.split(text)[0])
    separator = ";" if ";" in listing else r",(?!\d)| or | vs\.? " if re.search(", | or ", listing) else " and "
    events = (re.sub(r"^(?:and|or|\(?\w[.)]) ", "", each.strip(" .?")) for each in re.split(separator, listing))
    return [event for event in events if event]


def _without_form_words(asked: str, form: Form) -> str:
    asked = re.sub(r"(?i)^((?:now, )?(?:where|how) (?:do|does|did) .*) stand\b", r"\1", asked)
    if form != "history":
        return (
            re.sub(r"(?i)\b(?:agree|match|differ|discrepanc\w+)\b", " ", asked) if _DISCREPANCY.search(asked) else asked
        )
    about_change = (
        r"history|timeline|progression|trace|walk|evolv\w+|chang\w+|mov(?:e|ed)|shift\w*|slip\w*|develop\w*|every|times"
    )
    return re.sub(rf"\b(?:{about_change})\b", " ", asked, flags=re.IGNORECASE)


def _wanted(asked: str, head: str) -> tuple[Kind, ...]:
    for pattern, kinds in _WANTED_BY_OPENING:
        if pattern.search(asked):
            return kinds
    ending = " ".join(re.findall(r"\w+", asked)[-1:]) if head else ""
    return next((kinds for text in (head, ending) for pattern, kinds in _WANTED_BY_NOUN if pattern.search(text)), ())

"""Reading a question: what it is about, what kind of thing it asks for, and as of when.

The core searches for each topic, and the agent answers it, so both read the question with this module.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Literal

from steward_protocol.language.dates import find_dates
from steward_protocol.language.sentences import sentences
from steward_protocol.language.spans import find_span
from steward_protocol.language.values import Kind, find_values
from steward_protocol.language.words import STOP_WORDS, stem, word_set, words

MAX_TOPICS = 6

Form = Literal["latest", "first", "previous", "history", "order", "compare", "several"]
Asks = Literal["value", "who", "where", "why", "outcome", "yes_no", "status", "other"]

_AMOUNT: tuple[Kind, ...] = ("money", "percent", "number")
_ABOUT_MONEY = (
    r"\b(?:costs?|prices?|pay(?:ing)?|paid|fees?|charg(?:ed?|ing)|salary|budget|spen[dt]|owe|money|worth|rent"
    r"|billed|(?:the|our|my|their|we|they|to|i) bill|bill (?:us|me|for))\b"
)
_WHICH = r"(?:what|which)(?: is| was| are| were|'?s)? (?:[\w'/-]+ ){0,4}?"
# Tried in turn against the clause that holds the question word.
_ASKS: tuple[tuple[str, Asks, tuple[Kind, ...]], ...] = (
    (r"^(?:who|whom|whose|whos|which person)\b", "who", ()),
    (r"^(?:why|how come)\b", "why", ()),
    (r"^how(?:'d| did| was| has)\b.*\b(?:go|gone|turn(?:ed)? out|end)\W*$|\b(?:outcome|result) of\b", "outcome", ()),
    (r"^(?:is|are|was|were|do|does|did|has|have|had|will|would|can|could|should|am)\b", "yes_no", ()),
    (
        r"\b(?:status|position on|latest on|still on\W*$|stands?\W*$|where are we|what happened|any (?:news|update))",
        "status",
        (),
    ),
    (r"^(?:what|which) time\b", "value", ("time",)),
    (rf"^when|^{_WHICH}(?:date|day|deadline)\b(?! rate)|\b(?:date|deadline|when)\W*$", "value", ("date",)),
    (r"(?:^|- )(?:the )?(?:(?:first|last) day|due date|deadline|cut-?off) (?:for|to|of)\b", "value", ("date",)),
    (r"^where", "where", ()),
    (r"^how (?:many|long|old|far|often)\b", "value", ("number",)),
    (rf"^how much\b.*{_ABOUT_MONEY}", "value", ("money",)),
    (r"^how (?:much|big|large|small|high|low|short)\b", "value", _AMOUNT),
    (r"\be-?mail address\b|'s e-?mail\W*$", "value", ("email",)),
    (
        r"\b(?:phone|telephone|cell|mobile|fax|pager|dial-in)(?: number| no\b|\W*$| for\b)|\bextension number",
        "value",
        ("phone",),
    ),
    (r"(?:^|\bthe |s )number(?: (?:for|to)\b|\W*$)|\bextension\W*$", "value", ("phone", "code")),
    (r"\b(?:number|no\.|code|passcode|pin|reference|id)(?!\w)", "value", ("code", "phone", "number", "percent")),
    (rf"^(?!which (?!price|fee)).*{_ABOUT_MONEY}", "value", ("money", "percent")),
    (rf"^{_WHICH}(?:percent(?:age)?|odds|chances?|probability|share|margin)\b", "value", ("percent",)),
    (rf"^{_WHICH}(?:amount|rate|total|limit|size|volume|figure|balance|count|value|score)\b", "value", _AMOUNT),
)
_QUESTION_WORD = r"(?:who|whom|whose|what|which|when|where|why|how)(?:'?s)?\b"
_POLITE = re.compile(
    r"^(?:(?:so|ok|and|please|(?:can|could) you|do you know"
    r"|(?:remind|tell|show|give) me(?: about(?: this)?)?)\b[,: ]+)+",
    re.IGNORECASE,
)
_AS_OF = re.compile(r"^as (?:of|at) [^,]{1,40}(?:, \d{4})?, | as (?:of|at) [^?]{1,40}(?=\W*$)", re.IGNORECASE)
_ON_A_DAY = re.compile(r"\b(?:on|in|at the end of)(?: the)? $", re.IGNORECASE)
_WAS = re.compile(r"\b(?:was|were|had|did)\b", re.IGNORECASE)
_WHAT_WAS = re.compile(r"what (?:was|were)\b", re.IGNORECASE)
_FORMS: tuple[tuple[Form, str], ...] = (
    ("history", r"\bhow (?:has|have|did)\b.*\b(?:chang|mov|evolv|shift)\w+\W*$|\b(?:history|timeline) of\b"),
    ("previous", r"\bbefore (?:it|they|that|we) (?:\w+ ){0,2}(?:chang|mov|went|rose|fell|dropp)|\bpreviously\b"),
    ("first", r"\b(?:originally|initially|at first|to begin with)\b"),
)
_ORDER = re.compile(r"\b(?:(?:in|what|which) (?:\w+ )?order|(?:came|happened|was) first|chronological\w*)\b[^:,]*[:,]")
_COMPARES = re.compile(r"\b(?:differen\w+|differ|the same|compared?|versus|vs)\b", re.IGNORECASE)
_TWO_THINGS = re.compile(
    r"(?:.*\b(?:between|compare|with|to) |(?:are|is|were|do|how do) )?(.+?) (?:and|versus|vs\.?) (?:with |to )?(.+?)"
    r"(?: (?:are|is|were|have|had|differ|the same)\b.*)?\W*",
    re.IGNORECASE,
)
_FRAMING = word_set(
    """whats whos whens wheres many current currently latest finally originally initially previously status position
    happened say said tell told according per end ended back go going went really exactly actually big long date day
    time number amount history timeline changed outcome result"""
)


@dataclass(frozen=True)
class Topic:
    text: str
    asks: Asks
    kinds: tuple[Kind, ...]
    """The kinds of value that would answer it."""

    @property
    def is_past(self) -> bool:
        return bool(_WAS.search(self.text))

    @property
    def is_statement(self) -> bool:
        """It names a matter, or says something of it, and has no question word."""
        return self.asks == "other" and not self._has_question_word

    @property
    def names_a_value(self) -> bool:
        """It is no sentence, as in "number for the courier"."""
        return self.asks == "value" and not self._has_question_word

    @property
    def _has_question_word(self) -> bool:
        return bool(re.search(rf"\b{_QUESTION_WORD}", self.text.lower()))


@dataclass(frozen=True)
class Question:
    form: Form
    topics: tuple[Topic, ...]
    until: date | None = None
    """From "as of": nothing written later counts."""
    held_on: date | None = None
    """From "what was it on…": a later message may tell of that day, but a later change does not count."""


def read_question(question: str, today: date) -> Question:
    """Sentences after the question, such as "Keep it short.", are left out."""
    now = datetime.combine(today, time())
    said = sentences(question.replace("’", "'")) or [""]
    last = max((place for place, each in enumerate(said) if each.endswith("?")), default=0)
    text, until = _POLITE.sub("", " ".join(said[: last + 1])), None
    if frame := _AS_OF.search(text):
        days = [each.last for each in find_dates(frame[0], now, "past")]
        if days or frame.start() == 0:
            text, until = text[: frame.start()] + text[frame.end() :], max(days, default=None)
    form, parts = _parts(text, now)
    topics = tuple(_topic(part) for part in parts[:MAX_TOPICS])
    held_on = _day_asked_about(text, now)
    if form == "compare":
        topics = tuple(replace(topic, asks="status", kinds=()) for topic in topics)
    elif form in ("history", "previous") or (held_on and _WHAT_WAS.match(text)):
        topics = tuple(topic if topic.kinds else replace(topic, asks="status") for topic in topics)
    return Question(form, topics, until if until and until < today else None, held_on)


def key_terms(text: str) -> list[str]:
    """The stems of the words that say what a question is about, each once."""
    telling = [word for word in words(text) if word not in STOP_WORDS]
    return list(dict.fromkeys(map(stem, [word for word in telling if word not in _FRAMING] or telling)))


def terms_in(text: str, terms: Iterable[str]) -> set[str]:
    """Which of these stems `text` has. Only words that start like one are stemmed, as stemming is slow."""
    wanted = set(terms)
    starts = tuple(term[: max(2, len(term) - 2)] for term in wanted)
    return wanted.intersection(stem(word) for word in set(words(text)) if word.startswith(starts))


def _parts(text: str, now: datetime) -> tuple[Form, list[str]]:
    if lead := _ORDER.search(text.lower()):
        listing = text[lead.end() :].rpartition(":")[2]
        if len(events := _split(listing, ";" if ";" in listing else r",(?: and| or)? | or ")) > 1:
            return "order", events
    if len(events := _split(re.sub(r"(?i)^(?:was|were|did) ", "", text), " before or after ")) > 1:
        return "order", events
    if things := _TWO_THINGS.fullmatch(text):
        have_codes = all(any(value.kind == "code" for value in find_values(each, now)) for each in things.groups())
        if have_codes or _COMPARES.search(text):
            return "compare", list(things.groups())
    if len(clauses := _split(text, rf"(?i),? and (?={_QUESTION_WORD})")) == 2:
        # The second clause seldom names its subject again.
        subject = " ".join(word for word in clauses[0].split() if word.lower() not in STOP_WORDS)
        return "several", [clauses[0], f"{clauses[1]} ({subject})"]
    return next((form for form, pattern in _FORMS if re.search(pattern, text.lower())), "latest"), [text]


def _split(text: str, separator: str) -> list[str]:
    return [part for each in re.split(separator, text) if (part := each.strip(" .?"))]


def _topic(text: str) -> Topic:
    """The question word may follow a preposition or another clause, as in "If it rains, who decides?"."""
    clause = text.lower().partition(" (")[0]
    openings = list(
        re.finditer(rf"(?:^|[,.:] )(?:(?:by|to|from|for|with|until|since|through) )?(?={_QUESTION_WORD})", clause)
    )
    if openings:
        clause = clause[openings[-1].end() :]
    elif inner := re.search(r"\b(?:how (?:much|many)|(?:for|on|in|to) (?=which|what))", clause):
        clause = clause[inner.start() if inner[0].startswith("how") else inner.end() :]
    for pattern, asks, kinds in _ASKS:
        if re.search(pattern, clause):
            return Topic(text, asks, kinds)
    return Topic(text, "other", ())


def _day_asked_about(text: str, now: datetime) -> date | None:
    span = find_span(text, now, "past") if _WAS.search(text) else None
    if not (span and span.mention and span.mention.explicit and span.last < now.date()):
        return None
    is_framed = _ON_A_DAY.search(text[: span.mention.start]) or span.mention.text.lower().startswith("in ")
    return span.last if is_framed else None

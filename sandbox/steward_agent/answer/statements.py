"""The evidence as statements: sentences that know who wrote them, when, and what stood around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from steward_agent.answer.terms import Token, outcome_of, terms, tokens
from steward_agent.answer.values import Value, find_values
from steward_agent.language.sentences import sentences
from steward_agent.language.words import words
from steward_protocol.answers import AnswerBatch
from steward_protocol.messages import BatchMessage
from steward_protocol.quotes import holds_quote

# How far a term counts for a statement when it stands elsewhere.
SPEAKER, ROOM, ASKED, SUBJECT, BESIDE, SAME_MESSAGE, EARLIER_TURN = 0.9, 0.9, 0.85, 0.75, 0.65, 0.55, 0.45

_TURNS_BACK = 6
_TURN_SECONDS = 6 * 3600
_ASKS = re.compile(
    r"\?\W{0,3}$|^(?:\w+,? )?(?:(?:can|could|did|do|have|are|will) (?:you|we)|any(?:one|body| word| news))\b", re.I
)
_GREETING = re.compile(r"^(?:(?:hi|hey|hello|dear|morning) )?(?:[A-Z]\w+(?:, | and | ?[—–]\s?| - |,$)){1,3}", re.I)
_UNREAL = re.compile(
    r"\b(?:will|going to|gonna|scheduled|booked|planned|plans? to|due|expect\w*|intends?|if|once|until|unless|when"
    r"|could|should|would|might|can|maybe|needs?|wants?|trying|hop(?:e|ing)|please|to be|before|for)\b|['’](?:ll|d)\b",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"\b(?:not|no|never|nobody|nothing|none|yet to|waiting|awaiting|pending)\b|n['’]t\b", re.I)
_CLAUSE_BREAK = re.compile(r"[,;:—–]| - |\b(?:but|so|and)\b")
_LOOKS_BACK = re.compile(r"\b(?:was|were|did|had|went|came|took|(?:pass|fail|sign|arriv|happen|finish|clos)ed)\b", re.I)
_WENT = re.compile(r"\b(?:went|ran|took place|happened|was (?:a|held|great|good|fine|rough|smooth))\b", re.I)
_LOOKS_AHEAD = re.compile(r"\b(?:is|are|will|now|due|scheduled|booked|moved|pushed|for|to|by|until)\b|['’]ll\b", re.I)


@dataclass(frozen=True, eq=False)
class Statement:
    message: BatchMessage
    text: str
    place: int
    """Its number among the sentences of its message. A mail's subject is -1."""
    own_terms: frozenset[str]
    reach: dict[str, float]
    """How far each term in or around it counts for it, up to 1."""
    replies_to: "Statement | None" = None

    @property
    def day(self) -> date:
        return self.message.at.date()

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens(self.text)

    @cached_property
    def values(self) -> list[Value]:
        if _LOOKS_AHEAD.search(self.text):
            return find_values(self.text, self.message.at, "future")
        return find_values(self.text, self.message.at, "past" if _LOOKS_BACK.search(self.text) else "nearest")

    @cached_property
    def asks(self) -> bool:
        return bool(_ASKS.search(self.text))

    @cached_property
    def happened(self) -> frozenset[str]:
        """The outcomes that it reports as fact: not denied, planned, hoped for or asked about."""
        return frozenset(
            term for term, lead in self._outcomes() if not (self.asks or _NEGATED.search(lead) or _UNREAL.search(lead))
        )

    @cached_property
    def gives_status(self) -> bool:
        """Whether it says that something has happened, or that it has not."""
        return bool(self.happened) or (
            not self.asks and bool(_NEGATED.search(self.text) or "still" in words(self.text))
        )

    @cached_property
    def tells_outcome(self) -> bool:
        return bool(self.happened) or (not self.is_unreal and bool(_WENT.search(self.text)))

    @cached_property
    def is_denial(self) -> bool:
        return bool(_NEGATED.search(_CLAUSE_BREAK.split(_GREETING.sub("", self.text))[0]))

    @cached_property
    def is_unreal(self) -> bool:
        """Whether it opens as a plan, a wish or a question."""
        return self.asks or bool(_UNREAL.search(" ".join(_GREETING.sub("", self.text).split()[:4])))

    def _outcomes(self) -> Iterator[tuple[str, str]]:
        """Each outcome that it names, with the last words of the clause that lead up to it."""
        for token, following in zip(self.tokens, [*self.tokens[1:], None], strict=False):
            if token.word.lower().endswith(("ion", "al", "ing")):
                continue
            phrase = self.text[token.start : following.end] if following and not following.term else token.word
            lead = _CLAUSE_BREAK.split(self.text[max(0, token.start - 40) : token.start])[-1]
            if not re.search(r"\b(?:to|the|a) $", lead):
                yield from ((term, re.sub(r"\bfor\b", "", lead)) for term in terms(phrase) if outcome_of(term))


def read_statements(batch: AnswerBatch, until: date | None) -> list[Statement]:
    """Every statement written up to the end of `until`, oldest first."""
    earlier = {ref: run[:place] for run in batch.conversations for place, ref in enumerate(run)}
    people = {word for message in batch.messages for word in words(message.sender.name)} | {*words(batch.owner.name)}
    read: dict[str, list[Statement]] = {}
    for message in batch.messages:
        if until is None or message.at.date() <= until:
            turns = [read[ref] for ref in earlier.get(message.ref, [])[-_TURNS_BACK:] if read.get(ref)]
            read[message.ref] = _statements(message, turns, people)
    overruled = [claim for claim in batch.claims if claim.overruled]
    return [
        statement
        for ref, statements in read.items()
        for statement in statements
        if not any(claim.ref == ref and _overlap(claim.overruled, statement.text) for claim in overruled)
    ]


def _overlap(one: str, other: str) -> bool:
    return holds_quote(one, other) or holds_quote(other, one)


def _statements(message: BatchMessage, turns: list[list[Statement]], people: set[str]) -> list[Statement]:
    is_mail = message.venue == "mail"
    turns = [turn for turn in turns if is_mail or (message.at - turn[0].message.at).total_seconds() < _TURN_SECONDS]
    asked = _question_before(message, turns)
    texts = [text for text in sentences(message.text) if not (is_mail and _is_courtesy(text, people))]
    held = [frozenset(terms(_without_greeting(text, people))) for text in texts]
    around: dict[str, float] = {}
    for level, found in sorted(
        [
            (EARLIER_TURN, {term for turn in turns for each in turn for term in each.own_terms}),
            (SAME_MESSAGE, terms(message.text)),
            (SUBJECT if is_mail else ROOM, terms(message.subject)),
            (ASKED, set(asked.own_terms) if asked else set()),
            (SPEAKER, terms(message.sender.name)),
        ],
        key=lambda pair: pair[0],
    ):
        around |= dict.fromkeys(found, level)
    statements = []
    if is_mail and message.subject:
        own = frozenset(terms(message.subject))
        statements.append(Statement(message, message.subject, -1, own, around | dict.fromkeys(own, 1.0)))
    for place, text in enumerate(texts):
        beside = {
            term: max(BESIDE, around.get(term, 0)) for each in held[max(0, place - 1) : place + 2] for term in each
        }
        reach = around | beside | dict.fromkeys(held[place], 1.0)
        statements.append(Statement(message, text, place, held[place], reach, asked))
    return statements


def _question_before(message: BatchMessage, turns: list[list[Statement]]) -> Statement | None:
    """What someone else asked in the turn that this message follows."""
    if not turns or turns[-1][0].message.sender.id == message.sender.id:
        return None
    return next((each for each in reversed(turns[-1]) if each.asks), None)


def _is_courtesy(text: str, people: set[str]) -> bool:
    return set(words(text)) <= people | {"hi", "hello", "dear", "thanks", "cheers", "best", "regards", "all", "team"}


def _without_greeting(text: str, people: set[str]) -> str:
    """Whoever is addressed at the start of a sentence is not what it is about."""
    greeting = _GREETING.match(text)
    return text[greeting.end() :] if greeting and _is_courtesy(greeting[0].replace(" and ", " "), people) else text

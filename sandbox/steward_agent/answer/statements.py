"""A statement: a sentence that knows who wrote it, when, and whether it reports, denies, plans or asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from steward_agent.answer.terms import Token, is_code, outcome_of, pairs, terms, tokens
from steward_agent.answer.values import Value, find_values
from steward_agent.answer.vocabulary import IRREGULAR
from steward_protocol.answers import Trust
from steward_protocol.language.words import words
from steward_protocol.messages import BatchMessage

# How far a term counts for a statement when it stands elsewhere.
SPEAKER, ROOM, ASKED, SUBJECT, BESIDE, SAME_MESSAGE, EARLIER_TURN = 0.9, 0.9, 0.85, 0.75, 0.65, 0.55, 0.45

_ASKS = re.compile(
    r"\?\W{0,3}$|^(?:\w+,? )?(?:(?:can|could|did|do|have|are|will) (?:you|we)|any(?:one|body| word| news))\b", re.I
)
GREETING = re.compile(r"^(?:(?:hi|hey|hello|dear|morning) )?(?:[A-Z]\w{1,20}(?:, | ?[—–]\s?| - |,$)){1,3}", re.I)
_UNREAL = re.compile(
    r"\b(?:will|going to|gonna|scheduled|booked|planned|plans? to|due|expect\w*|intends?|if|once|until|unless|when"
    r"|could|should|would|might|can|maybe|needs?|wants?|trying|hop(?:e|ing)|please|to be|before|for)\b|['’](?:ll|d)\b",
    re.IGNORECASE,
)
NEGATED = re.compile(r"\b(?:not|no|never|nobody|nothing|none|yet to|waiting|awaiting|pending)\b|n['’]t\b", re.I)
_CLAUSE_BREAK = re.compile(r"[,;:—–]| - |\b(?:but|so|and)\b")
_LOOKS_BACK = re.compile(r"\b(?:was|were|did|had|went|came|took|(?:pass|fail|sign|arriv|happen|finish|clos)ed)\b", re.I)
_WENT = re.compile(r"\b(?:went|ran|took place|happened|was (?:a|held|great|good|fine|rough|smooth))\b", re.I)
CHANGE = re.compile(
    r"\b(?:now|new|instead|revised|updated?|correct(?:ion|ed)|actually|changed|moved|pushed|slipped|rescheduled"
    r"|raised|cut|dropped|(?:up|down|back|forward) to|no longer|make (?:that|it)|tak(?:es|ing) over|took over)\b",
    re.IGNORECASE,
)
_LOOKS_AHEAD = re.compile(r"\b(?:is|are|will|now|due|scheduled|booked|moved|pushed|for|to|by|until)\b|['’]ll\b", re.I)


@dataclass(frozen=True, eq=False)
class Statement:
    message: BatchMessage
    trust: Trust | None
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
    def pairs(self) -> frozenset[tuple[str, str]]:
        return pairs(self.tokens)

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
            term for term, lead in self._outcomes() if not (self.asks or NEGATED.search(lead) or _UNREAL.search(lead))
        )

    @cached_property
    def gives_status(self) -> bool:
        """Whether it says that something has happened, or that it has not."""
        return bool(self.happened) or (not self.asks and bool(NEGATED.search(self.text) or "still" in words(self.text)))

    @cached_property
    def codes(self) -> frozenset[str]:
        return frozenset(token.term for token in self.tokens if is_code(token.word))

    @property
    def points_back(self) -> bool:
        """Whether it needs the sentence before it to make sense."""
        return self.place > 0 and words(self.text)[:1] in (["that"], ["it"], ["they"], ["he"], ["she"])

    @property
    def clauses(self) -> list[str]:
        return _CLAUSE_BREAK.split(self.text)

    @cached_property
    def tells_change(self) -> bool:
        return bool(CHANGE.search(self.text))

    @cached_property
    def tells_outcome(self) -> bool:
        return bool(self.happened) or (not self.is_unreal and bool(_WENT.search(self.text)))

    @cached_property
    def is_denial(self) -> bool:
        return bool(NEGATED.search(_CLAUSE_BREAK.split(GREETING.sub("", self.text))[0]))

    @cached_property
    def is_unreal(self) -> bool:
        """Whether it opens as a plan, a wish or a question."""
        return self.asks or bool(_UNREAL.search(" ".join(GREETING.sub("", self.text).split()[:4])))

    def _outcomes(self) -> Iterator[tuple[str, str]]:
        """Each outcome that it names, with the last words of the clause that lead up to it."""
        for token, following in zip(self.tokens, [*self.tokens[1:], None], strict=False):
            if not _is_reporting_form(token):
                continue
            phrase = self.text[token.start : following.end] if following and not following.term else token.word
            lead = _CLAUSE_BREAK.split(self.text[max(0, token.start - 40) : token.start])[-1]
            if not re.search(r"\b(?:to|the|a) $", lead):
                yield from ((term, re.sub(r"\bfor\b", "", lead)) for term in terms(phrase) if outcome_of(term))


def _is_reporting_form(token: Token) -> bool:
    """ "Approved" and "passes" report, and so does an opening "Approving". "Release" and "sign-in" only name."""
    word = token.word.lower()
    if "-" in word or word.endswith(("ies", "ions", "als", "ures", "ss")):
        return False
    is_opening_gerund = word.endswith("ing") and token.start == 0
    return word.endswith(("ed", "s")) or word in {*IRREGULAR, "done", "complete"} or is_opening_gerund

"""What a question is about: its terms, and the part that each plays."""

from dataclasses import dataclass
from typing import Literal

from steward_agent.answer.terms import Token, is_code, outcome_of, pairs, phrase_term, term_of, tokens
from steward_agent.answer.vocabulary import FRAME

Role = Literal["word", "frame", "name", "surname", "code"]
"""A `surname` is the second word of any name, which people drop once the name is familiar."""

_FRAME_TERMS = frozenset(map(term_of, FRAME))
_ACTIVE_AFTER = frozenset({"did", "has", "have", "had"})


@dataclass(frozen=True)
class Term:
    text: str
    word: str
    role: Role
    before: str = ""
    """The term that stands directly before it."""


@dataclass(frozen=True)
class Topic:
    text: str
    terms: tuple[Term, ...]
    pairs: frozenset[tuple[str, str]]
    head: frozenset[str] = frozenset()
    """The terms that name what is wanted: "room" in "which room did we get?"."""
    picks: bool = False
    """It asks for one of a kind, as that does, and not for a property, as "what is the room's size?" does."""
    outcome: str = ""
    """The term for what is said to have happened, such as "approv"."""
    doer: str = ""
    """The name of whoever is said to have done it."""

    @property
    def query(self) -> str:
        return " ".join(dict.fromkeys(term.word for term in self.terms if term.role != "frame"))


def read_topic(text: str, head: str = "", *, picks: bool = False) -> Topic:
    found = _with_phrases_joined(tokens(text))
    terms: dict[str, Term] = {}
    previous: Term | None = None
    for token in found:
        if token.term:
            previous = Term(token.term, token.word, _role(token, previous, text), previous.text if previous else "")
            terms.setdefault(token.term, previous)
        else:
            previous = None
    verb = next((place for place in range(len(found)) if _is_outcome_verb(found, place)), None)
    return Topic(
        text=text.strip(" ,.?"),
        terms=tuple(terms.values()),
        pairs=pairs([token for token in found if token.term and terms[token.term].role != "surname"]),
        head=frozenset(token.term for token in tokens(head)[-2:] if token.term),
        picks=picks,
        outcome="" if verb is None else found[verb].term,
        doer="" if verb is None else _doer(found[:verb], terms),
    )


def _with_phrases_joined(found: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in found:
        if joined and (sense := phrase_term(joined[-1], token)):
            joined[-1] = joined[-1]._replace(term=sense, end=token.end)
        else:
            joined.append(token)
    return joined


def _role(token: Token, previous: Term | None, text: str) -> Role:
    if is_code(token.word) or (token.word.isdigit() and len(token.word) > 2):
        return "code"
    if token.term in _FRAME_TERMS:
        return "frame"
    if token.word[0].isupper() and "-" not in token.word and not text.isupper():
        follows_name = previous and previous.role == "name" and f"{previous.word} {token.word}" in text
        return "surname" if follows_name else "name"
    return "word"


def _is_outcome_verb(found: list[Token], place: int) -> bool:
    """A past form, or a bare one after "did". Not the noun in "the release" or the adjective in "the signed copy"."""
    token, before = found[place], [each.word.lower() for each in found[:place]]
    if not outcome_of(token.term) or "-" in token.word or before[-1:] in (["the"], ["a"], ["an"]):
        return False
    word = token.word.lower()
    if word.endswith(("ed", "sent", "paid", "done", "went", "came")):
        return True
    return not word.endswith(("ion", "al", "ure", "ry", "ing", "es", "ts")) and not _ACTIVE_AFTER.isdisjoint(before)


def _doer(before_verb: list[Token], terms: dict[str, Term]) -> str:
    for token in reversed(before_verb):
        role = terms[token.term].role if token.term else None
        if role == "name":
            return token.term
        if role != "surname" and token.word.lower() not in {"having", "has", "had", "already", "ever"}:
            break
    return ""

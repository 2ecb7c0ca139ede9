"""Reading a query into terms: words, quoted phrases, people, projects and a date. No character is an operator."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from steward.base.errors import BadInput
from steward.memory.projects import Project
from steward.recall.people import Names
from steward.recall.periods import Period, find_period
from steward.recall.words import index_words, is_unspaced
from steward_protocol.language.words import CONTRACTION_ENDS, STOP_WORDS, word_set

MAX_QUERY_CHARACTERS = 10_000
_MOST_TERMS = 48
_MOST_PHRASES = 8
_LONGEST_PHRASE = 24
"""In words. What FTS5 spends on a phrase of common words grows with its length."""
_LONGEST_NAME = 6
# A query's few words count for more than a sentence's: "server down" and "day off" need both of theirs.
_TELLING = word_set("above against below down off under")
_STOP_WORDS = (STOP_WORDS - _TELLING) | CONTRACTION_ENDS | word_set("many may said say says since")
_QUOTED = re.compile('["“„]([^"“”„]+)["”“]')
_POSSESSIVE = re.compile(r"['’]s\b")


@dataclass(frozen=True)
class Term:
    phrases: tuple[str, ...]
    """A record has the term if it holds any of these runs of words."""
    parties: frozenset[str] = frozenset()
    """Or if one of these people sent it."""
    page: str | None = None
    """Or if it is behind a claim on this page."""


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]
    period: Period | None = None
    gist: str = ""
    """The text to embed: empty when the query is only names and dates, or must match exactly."""


def parse(text: str, names: Names, projects: Sequence[Project], today: date) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise BadInput(f"The query is over the limit of {MAX_QUERY_CHARACTERS:,} characters. Shorten it.")
    written = index_words(text)
    spaced = " ".join(written)
    if _QUOTED.fullmatch(text.strip()):
        return Query((Term((_phrase(written),)),) if written else ())
    period = find_period(text, today)
    remaining = (f" {spaced} ".replace(f" {period.written} ", " ", 1) if period else spaced).split()

    by_alias = {phrase: term for term in map(project_term, projects) for phrase in term.phrases}

    def named(phrase: str) -> Term | None:
        if phrase in _STOP_WORDS:
            return None
        parties = names.parties(phrase)
        return by_alias.get(phrase) or (Term((phrase,), parties) if parties else None)

    terms = list(_terms(remaining, named))
    if not terms and not period:
        terms = [Term((word,)) for word in remaining]
    # In lower case, a word such as "bill" may be meant as a name or not.
    has_topic = any(not term.parties or term.phrases[0] in text for term in terms)
    exact = (phrase for phrase in dict.fromkeys(_exact_phrases(text)) if not period or phrase not in period.written)
    terms += [Term((phrase,)) for phrase in itertools.islice(exact, _MOST_PHRASES)]
    distinct = {term.phrases: term for term in reversed(terms)}
    kept = tuple(reversed(distinct.values()))[:_MOST_TERMS]
    return Query(kept, period, _without_people(text, kept) if has_topic else "")


def project_term(project: Project) -> Term:
    phrases = (" ".join(index_words(name)) for name in project.all_names)
    return Term(tuple(filter(None, phrases)), page=project.page)


def _terms(remaining: list[str], named: Callable[[str], Term | None]) -> Iterator[Term]:
    """Names, the longest first, and the other words that carry meaning."""
    place = 0
    while place < len(remaining):
        word, length = remaining[place], 1
        for size in range(min(_LONGEST_NAME, len(remaining) - place), 0, -1):
            if term := named(" ".join(remaining[place : place + size])):
                length = size
                yield term
                break
        else:
            if is_unspaced(word):
                run = list(itertools.takewhile(is_unspaced, itertools.islice(remaining, place, place + _MOST_TERMS)))
                length = len(run)
                yield from [Term((f"{one} {other}",)) for one, other in itertools.pairwise(run)] or [Term((word,))]
            elif word not in _STOP_WORDS:
                yield Term((word,))
        place += length


def _exact_phrases(text: str) -> Iterator[str]:
    """What is in quotes, and words that punctuation ties together, such as PO-1142 or an address."""
    tied = (piece for piece in _POSSESSIVE.sub("", text).split() if piece.isascii() and "'" not in piece)
    for piece in itertools.chain(_QUOTED.findall(text), tied):
        if len(parts := index_words(piece)) > 1:
            yield _phrase(parts)


def _phrase(parts: list[str]) -> str:
    return " ".join(parts[:_LONGEST_PHRASE])


def _without_people(text: str, terms: Sequence[Term]) -> str:
    """A name pulls an embedding toward every greeting of that person, and people seldom write their own."""
    names = {word for term in terms if term.parties for word in term.phrases[0].split()}

    def is_name(piece: str) -> bool:
        return piece[0].isupper() and set(index_words(_POSSESSIVE.sub("", piece))) <= names

    return " ".join(piece for piece in text.split() if not is_name(piece))

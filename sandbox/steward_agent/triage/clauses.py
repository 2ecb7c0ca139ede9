"""A message as sentences and clauses, with greetings and fillers peeled off and each call by name noted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from steward_agent.triage.names import Roll, closing_call, opening_call
from steward_agent.triage.vocabulary.asking import LEGAL_FOOTER
from steward_agent.triage.vocabulary.openings import FILLER, GREETING, SHORTHAND, SPEAKS_TO_A_MACHINE
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.sentences import sentence_spans
from steward_protocol.language.words import words

LONGEST_SENTENCE = 500
"""A longer one is read in pieces, which bounds the work of every pattern and keeps each piece quotable."""
MOST_SENTENCES = 120
MOST_CLAUSES = 12

QUESTION_MARK = re.compile(r"[?？؟](?:(?<!\?)|(?<![?=]\?)\?*(?![\w?=&]))")
"""Not one inside a word, a code or a link, where it often stands for a character that was lost."""

_TYPOGRAPHY = {"‘": "'", "’": "'", "“": '"', "”": '"', "*": "", "`": ""}
_SHORTHAND = Phrases(rf"(?<![\w'./@-])(?:{'|'.join(SHORTHAND)})(?![\w'/@-])(?!\.\w)", any_case=False)
_SHORT_PLEASE = Phrases(r"\b([Pp])l[sz]\b\.?", any_case=False)
_QUOTED_SPEECH = re.compile(r'(?<!\w)"(?=[^"]{0,80}\b(?:you|i|we|please)\b)[^"]{12,}"', re.IGNORECASE)
_STRUCK_OUT = re.compile(r"\[struck out: [^\]]*\]")
"""As the core writes what a mail's HTML crosses out."""
_BOUNDARY = re.compile(r"(?P<soft>, )|[;:] | ?— ?| [–-]{1,2} | \(|\.\.\. | (?=(?:and|but|so|then) )", re.IGNORECASE)
_NOISE = re.compile(r"(?::[a-z_]{2,30}:|[^\w@\"$£€#])*")


class Clause(NamedTuple):
    text: str
    """From the clause's first real word to the end of the sentence."""
    before: str
    """What the sentence said before it, without greetings and fillers."""
    called: tuple[str, ...]
    """The names of those being spoken to, if the writer has named any."""
    follows_a_name: bool = False


@dataclass(frozen=True)
class Sentence:
    quote: str
    """As written."""
    text: str
    """With plain punctuation and spacing, and shorthand spelt out."""
    clauses: tuple[Clause, ...] = field(hash=False)

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @property
    def has_question_mark(self) -> bool:
        return bool(QUESTION_MARK.search(self.text[-25:])) and not self.text.endswith(('?"', "?!"))

    @property
    def point(self) -> str:
        return self.clauses[0].text if self.clauses else ""


def read_sentences(text: str, roll: Roll) -> list[Sentence]:
    """A call by name holds to the end of its paragraph, and the opening one for the whole message."""
    found: list[Sentence] = []
    greeted: tuple[str, ...] = ()
    for paragraph in re.split(r"\n[ \t\r]*\n", text):
        called = greeted
        for quote in _quotes(paragraph):
            plain = _plain(quote)
            if SPEAKS_TO_A_MACHINE.search(plain) or LEGAL_FOOTER.search(plain):
                break
            clauses, called = _clauses(plain, roll, called, opens_message=not found)
            if not found:
                greeted = clauses[0].called if clauses else called
            if found and not clauses and called and plain.endswith("?"):
                found[-1] = _redirected(found[-1], called)
            found.append(Sentence(quote, plain, clauses))
            if len(found) == MOST_SENTENCES:
                return found
    return found


def _quotes(paragraph: str) -> Iterator[str]:
    for start, end in sentence_spans(_STRUCK_OUT.sub(lambda found: " " * len(found[0]), paragraph)):
        rest = paragraph[start:end]
        while rest:
            piece = rest if len(rest) <= LONGEST_SENTENCE else rest[:LONGEST_SENTENCE].rsplit(None, 1)[0]
            rest = rest[len(piece) :].lstrip()
            if not piece.startswith(">"):
                yield piece


def _plain(quote: str) -> str:
    """Looking for a mark is many times faster than trying its pattern, and most sentences have none."""
    text = _STRUCK_OUT.sub("", quote)
    for typographic, plain in _TYPOGRAPHY.items():
        text = text.replace(typographic, plain)
    text = " ".join(text.split())
    if "?)" in text:
        text = re.sub(r" ?\(\w*\?\)", "", text)  # A doubt in brackets, as in "the final(?) copy", asks nothing.
    text = _SHORT_PLEASE.sub(r"\1lease", text)
    if "--" in text or ".." in text:
        text = re.sub(r"(?<=\w)(?: ?-{2,3} ?|\.{2,4})(?=[^\W\d])", " — ", text)
    if '"' in text:
        text = _QUOTED_SPEECH.sub('"…"', text)
    return _SHORTHAND.sub(lambda found: SHORTHAND[found[0]], text)


def _redirected(sentence: Sentence, called: tuple[str, ...]) -> Sentence:
    """A bare "Sam?" hands the question before it to Sam."""
    clauses = tuple(clause._replace(called=called) for clause in sentence.clauses)
    return Sentence(sentence.quote, sentence.text, clauses)


def _clauses(
    text: str, roll: Roll, called: tuple[str, ...], *, opens_message: bool
) -> tuple[tuple[Clause, ...], tuple[str, ...]]:
    text, named_last = closing_call(text, roll)
    called = named_last or called
    clauses: list[Clause] = []
    first = position = 0
    after_comma = False
    while len(clauses) < MOST_CLAUSES:
        position, named = _peel(text, position, roll, opens_message and not clauses, after_comma)
        called = named or called
        if position >= len(text):
            break
        first = first if clauses else position
        follows_a_name = bool(named) and named[-1] in " ".join(text[:position].lower().split()[-2:])
        clauses.append(Clause(text[position:], text[first:position], called, follows_a_name))
        if not (boundary := _BOUNDARY.search(text, position + 1)):
            break
        position, after_comma = boundary.end(), bool(boundary["soft"])
    return tuple(clauses), called


def _peel(text: str, position: int, roll: Roll, opens_message: bool, after_comma: bool) -> tuple[int, tuple[str, ...]]:
    """Skip greetings, fillers and names; return where the clause proper starts, and the names."""
    named: tuple[str, ...] = ()
    greeted = False
    while True:
        position = noise.end() if (noise := _NOISE.match(text, position)) else position
        if greeting := GREETING.match(text, position):
            position, greeted = greeting.end(), True
        elif filler := FILLER.match(text, position):
            position = filler.end()
        elif call := opening_call(text[position:], roll, expected=greeted, first=opens_message, listed=after_comma):
            named += call.names
            position, greeted, opens_message = position + call.length, False, False
        else:
            return position, named

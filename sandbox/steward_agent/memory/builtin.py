"""The built-in judge of memory. It picks out clauses that state something lasting, and quotes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from steward_agent.memory import signatures, terms
from steward_agent.memory.amounts import read_amount
from steward_agent.memory.clause import Clause, Reading
from steward_agent.memory.dates import may_tell_of_absence, moves_a_date, read_absence, read_date
from steward_agent.memory.states import read_role_or_state
from steward_agent.memory.topics import IDENTIFIER, heading_of, is_generic
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.sentences import sentences
from steward_protocol.language.words import words
from steward_protocol.memory import (
    MAX_CLAIMS,
    MAX_TOPIC,
    MemoryBatch,
    MemoryProposal,
    MemoryVerdict,
    ProposedClaim,
    Subject,
)
from steward_protocol.messages import BatchMessage
from steward_protocol.quotes import holds_quote

_LONGEST_SENTENCE = 500
_LONGEST_QUOTE = 200
_SHORT_SENTENCE = 120
_CIRCULAR = 800
"""A mail to many that is longer than this is an announcement or a newsletter."""
_A_TEAM = 15
_PRESS = Phrases(
    r"\((?:Reuters|AP|AFP|UPI|Bloomberg|Dow Jones)\)|(?i:PR ?Newswire|Business Wire|for immediate release)"
    r"|,[\"”] (?:said \w+|(?:\w+ ){1,3}said)\b",
    any_case=False,
)
_FOR_TODAY = Phrases(r"\b(?:for|(?:to|until) \S+(?: [ap]\.?m\.?)?) (?:today|tonight|tomorrow)\b")
_IN_A_YEAR = Phrases(r"\bin (?:(?:early|late|[A-Z][a-z]+(?: of)?) )?((?:19|20)\d\d)\b", any_case=False)
_CUT_OFF = (" the", " a", " an", " of", " and", " or", " our", " their")
_FIELD = re.compile(r"^[ \t]*\w[\w /&#().-]{0,40}:[ \t]*\S", re.MULTILINE)
_FIELDS_OF_A_FORM = 3
_CLAUSE_BREAK = re.compile(
    r" [-–—] |—|; | since |, (?:but|so|and|because|though|which) |, (?=[\w-]+(?: [\w-]+){0,3}(?:['’]s| is| are) )"
)
# Like questions, requests, conditions, guesses, hopes and one side's arguments state nothing.
_UNCERTAIN = Phrases(
    r"\b(?:if|unless|whether|maybe|might|could|would|should|perhaps|probably|possibly|hop(?:e|ing|efully)|assuming"
    r"|in case|i think|i thought|i believe|not sure|suppose|propos(?:e|ing)|suggest|rumou?r|let me know|please"
    r"|make sure|can you|what about|as soon as|once|apparently|looks like|seems?|say we|assume[ds]?|for example"
    r"|pls|plz|must|argu(?:es|ed)|contends?|alleg(?:es|ed|edly)|claim(?:s|ed) that|reportedly)\b"
)
_REVISES = Phrases(
    r"\b(?:now|moved?|moves|moving|push(?:ed)?|slip(?:ped|s)|rescheduled?|postponed?|delay(?:ed)?|brought forward"
    r"|revised|changed|instead|new date|correction|updated?|no longer|(?:up|down) to|increased?|raised?|reduced?"
    r"|dropped|since|as of|tak(?:es|ing|en) over|took over|cut|lowered|from the \d+\w\w)\b"
)


def propose(batch: MemoryBatch) -> MemoryProposal:
    people = {word for person in batch.people for name in person.names for word in words(name)}
    people.update(words(batch.owner.name))
    projects = _Projects(batch.projects)
    return MemoryProposal(
        verdicts=[
            MemoryVerdict(ref=message.ref, claims=_claims(message, batch, projects, people))
            for message in batch.messages
            if message.pending
        ]
    )


@lru_cache(maxsize=1000)
def _spelling(name: tuple[str, ...]) -> Phrases:
    return Phrases(r"(?<!\w)(?:project )?" + r"[\s_-]".join(map(re.escape, name)) + r"(?!\w)")


class _Projects:
    """Finds the batch's projects in text."""

    def __init__(self, projects: Sequence[Subject]) -> None:
        spellings = [(words(name), project.id) for project in projects for name in project.names if words(name)]
        self._patterns = [
            (_spelling(tuple(name)), project) for name, project in sorted(spellings, key=lambda each: -len(each[0]))
        ]

    def named_in(self, text: str) -> set[int]:
        return {project for pattern, project in self._patterns if pattern.search(text)}

    def blanked(self, text: str) -> str:
        for pattern, _ in self._patterns:
            text = pattern.sub("_", text)
        return text


def _claims(message: BatchMessage, batch: MemoryBatch, projects: _Projects, people: set[str]) -> list[ProposedClaim]:
    if message.bulk or (message.automatic and message.venue == "mail"):
        return []
    said = sentences(message.text)
    proposed = list(_about_sender(message, said, batch))
    if not _is_press(message) and (not _is_a_circular(message) or projects.named_in(message.subject)):
        proposed += [*_about_work(message, said, projects, people), *_terms(message, said)]
    found: dict[tuple[str, str], ProposedClaim] = {}
    for claim in proposed:
        if holds_quote(message.quotable, claim.quote) and (
            claim.kind == "date" or not claim.value or holds_quote(claim.quote, claim.value)
        ):
            repeats = any((each.kind, each.quote) == (claim.kind, claim.quote) for each in found.values())
            if claim.kind not in ("status", "blocker", "decision") or not repeats:
                found.setdefault((claim.kind, claim.topic.lower()), claim)
    return list(found.values())[:MAX_CLAIMS]


def _is_a_circular(message: BatchMessage) -> bool:
    is_to_many = message.venue == "mail" and message.addressing == "broadcast" and not message.sender.is_owner
    return is_to_many and len(message.text) > _CIRCULAR and not 1 < message.recipients <= _A_TEAM


def _is_press(message: BatchMessage) -> bool:
    """A pasted article tells of other people's affairs, even when it names a project."""
    return len(message.text) > _CIRCULAR and bool(_PRESS.search(message.text))


def _about_work(
    message: BatchMessage, said: list[str], projects: _Projects, people: set[str]
) -> Iterator[ProposedClaim]:
    subject = re.sub(r"(?i)^(?:(?:re|fwd?): *)+", "", message.subject) if message.venue == "mail" else ""
    heading = heading_of(projects.blanked(subject), people)
    is_short = len(message.text) <= _CIRCULAR
    around = projects.named_in(message.subject) or projects.named_in(message.text if is_short else "")
    is_a_form = len(_FIELD.findall(message.text)) >= _FIELDS_OF_A_FORM
    for sentence in said:
        if len(sentence) > _LONGEST_SENTENCE or sentence.endswith("?") or (is_a_form and _FIELD.match(sentence)):
            continue
        sentence = " ".join(sentence.split())
        if sentence.endswith(_CUT_OFF):
            continue
        for text in _CLAUSE_BREAK.split(sentence):
            if "?" in text or _UNCERTAIN.search(text):
                if re.match(r"(?i)(?:if|unless|assuming|once|suppose|let me know)\b", text):
                    break
                continue
            for reading in _readings(Clause(projects.blanked(text), message.at, people, heading)):
                named = projects.named_in(text) or projects.named_in(sentence) or around
                project = min(named) if len(named) == 1 else None
                reading = _in_context(reading, heading, has_project=bool(project))
                if reading.topic and (project or _stands_alone(reading)):
                    yield ProposedClaim(
                        kind=reading.kind,
                        topic=reading.topic,
                        value=reading.value[:60],
                        quote=_quote(sentence, text, people),
                        project=project,
                        planned=reading.planned,
                        revises=bool(_REVISES.search(text)),
                    )


def _readings(clause: Clause) -> Iterator[Reading]:
    """At most a role or a state, a date and an amount. The day on which something was decided is no milestone."""
    state, dated = read_role_or_state(clause), read_date(clause)
    if state and dated and state.kind != "blocker":
        state, dated = (None, dated) if moves_a_date(clause) else (state, None)
    if state and (_is_history(clause) or (is_generic(state.topic) and _FOR_TODAY.search(clause.text))):
        state = None
    amount = read_amount(clause)
    # A decision to change an amount is told by the new amount.
    if state and amount and state.topic == amount.topic and _REVISES.search(clause.text):
        state = None
    return filter(None, (state, dated, amount))


def _is_history(clause: Clause) -> bool:
    return any(int(year) < clause.at.year - 1 for year in _IN_A_YEAR.findall(clause.text))


def _in_context(reading: Reading, heading: str, *, has_project: bool) -> Reading:
    """A bare "meeting" is the one in the mail's subject. With nothing to say which one, it has no topic."""
    if not is_generic(reading.topic):
        return reading
    if not heading:
        return reading if has_project else replace(reading, topic="")
    lacking = [word for word in reading.topic.split() if word.lower() not in heading.lower()]
    return replace(reading, topic=" ".join([heading, *lacking])[-MAX_TOPIC:])


def _stands_alone(reading: Reading) -> bool:
    """With no project to give it context, a claim has to name its subject well."""
    if IDENTIFIER.search(reading.topic) or reading.kind == "date" or (reading.kind == "decision" and not reading.value):
        return True
    return " " in reading.topic and reading.kind != "status"


def _quote(sentence: str, clause: str, people: set[str]) -> str:
    """A short sentence whole, without whom it addresses. Of a long one, the clause and as much after it as fits."""
    addressed = re.match(r"(\w+)(?:,| ?[-–—]) ", sentence)
    if addressed and addressed[1].lower() in people and clause in sentence[addressed.end() :]:
        sentence = sentence[addressed.end() :]
    if len(sentence) <= _SHORT_SENTENCE:
        return sentence
    onwards = sentence[sentence.index(clause) :]
    return onwards if len(onwards) <= _LONGEST_QUOTE else clause


def _terms(message: BatchMessage, said: list[str]) -> Iterator[ProposedClaim]:
    for sentence in said if terms.may_define(message.text) else ():
        if len(sentence) <= _LONGEST_SENTENCE and not sentence.endswith("?"):
            for term, quote in terms.defined_in(sentence):
                yield ProposedClaim(kind="term", topic=term, quote=quote)
    if message.venue == "mail":
        for term, quote in terms.described_in(message.subject[:_LONGEST_QUOTE]):
            yield ProposedClaim(kind="term", topic=term, quote=quote)


def _about_sender(message: BatchMessage, said: list[str], batch: MemoryBatch) -> Iterator[ProposedClaim]:
    sender = next((person for person in batch.people if person.party == message.sender.id), None)
    if sender is None:
        return
    yield from signatures.claims_in(message, batch)
    for sentence in said if may_tell_of_absence(message.text) else ():
        if len(sentence) <= _LONGEST_QUOTE and (away := read_absence(Clause(sentence, message.at, (), ""))):
            yield ProposedClaim(
                kind="date", topic=away.topic, value=away.value, quote=sentence, person=sender.id, planned=True
            )

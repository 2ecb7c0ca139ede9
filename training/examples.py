"""Labelled messages as examples: the features of each one's candidates, and what it should score."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from steward_agent.triage import features
from steward_agent.triage.candidates import candidates, kinds_of
from steward_agent.triage.conversation import Conversation
from steward_protocol.language.words import words
from steward_protocol.triage import TriageBatch
from tests.agent.triage import talk
from training.mailboxes import Label, Mailbox


@dataclass(frozen=True)
class Example:
    mailbox: str
    corpus: str
    ref: str
    kind: str
    label: Label | None
    shared: features.Features
    candidates: list[features.Features]
    quoted: int | None
    """Which candidate the label quotes."""


def examples_of(mailbox: Mailbox, batches: Iterable[TriageBatch], vocabulary: Collection[str]) -> Iterator[Example]:
    for batch in batches:
        conversation = Conversation(batch)
        for turn in conversation.turns:
            ref = turn.message.ref
            for kind in kinds_of(turn) if turn.message.pending and mailbox.covers(ref) else ():
                acts, label = candidates(turn, kind), mailbox.labels.get((ref, kind))
                quote = " ".join(words(label.quote)[:6]) if label else ""
                quoted = (n for n, act in enumerate(acts) if quote and quote in " ".join(words(act.sentence.quote)))
                shared = features.of_message(turn, kind, conversation, vocabulary)
                each = [features.of_sentence(act, turn, kind, conversation, vocabulary) for act in acts]
                yield Example(mailbox.name, mailbox.corpus, ref, kind, label, shared, each, next(quoted, None))


def scripted() -> tuple[Mailbox, list[TriageBatch]]:
    """The tests' scripted conversations. Chasers are left out, since a script does not say what else they would be."""
    labels, read, batches = {}, set(), []
    cases = (case for path in sorted(talk.CASES.glob("*.txt")) for case in talk.read_cases(path))
    for number, case in enumerate(cases):
        messages = [
            each.model_copy(update={"ref": f"{number}{each.ref}", "parent": each.parent and f"{number}{each.parent}"})
            for each in case.messages
        ]
        batches.append(TriageBatch(owner=talk.OWNER, messages=messages))
        for message, expected in zip(messages, case.expected, strict=True):
            does = {event.partition(":")[0] for event in expected}
            labels |= {(message.ref, kind): Label(sure=True) for kind in does & {"ask", "promise", "waiting"}}
            read |= set() if "chase" in does else {message.ref}
    return Mailbox("scripts", "scripts", labels, lambda _: None, frozenset(read)), batches

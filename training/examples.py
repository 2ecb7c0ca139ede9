"""Labelled messages as examples: the features of each one's candidates, and what it should score."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from steward_agent.triage import features
from steward_agent.triage.candidates import candidates, kinds_of
from steward_agent.triage.conversation import Conversation
from steward_protocol.language.words import words
from steward_protocol.messages import Acquaintance
from steward_protocol.triage import TriageBatch
from tests.agent.triage import talk
from training.mailboxes import HERE, Label, Mailbox, label_rows

_RECEIVED: dict[str, dict[str, object]] = {
    "received": {},
    "stranger": {"acquaintance": Acquaintance()},
    "automatic": {"acquaintance": Acquaintance(), "automatic": True, "bulk": True},
    "few": {"acquaintance": Acquaintance(colleague=True, written_to=2), "recipients": 3},
    "list": {"acquaintance": Acquaintance(colleague=True), "bulk": True, "addressing": "broadcast"},
    "notice": {"acquaintance": Acquaintance(colleague=True), "addressing": "broadcast"},
    "group": {"acquaintance": Acquaintance(colleague=True, written_to=2), "recipients": 7, "addressing": "broadcast"},
}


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
                acts, label = candidates(turn, kind, conversation), mailbox.labels.get((ref, kind))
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


def singles() -> tuple[Mailbox, list[TriageBatch]]:
    """Lone messages, under headings of the form `# what they are | venues | one of _RECEIVED`.

    Each is taken as received and, if its heading has no third part, as sent. Senders of every standing take turns.
    """
    labels, batches = {}, []
    standings = cycle([Acquaintance(colleague=True), Acquaintance(written_to=2), Acquaintance()])
    for block in (HERE / "invented/singles.txt").read_text("utf-8").split("# ")[1:]:
        heading, *lines = block.splitlines()
        _, venues, manner = [*heading.split(" | "), ""][:3]
        places = cycle(venues.split())
        for line in lines:
            does, _, text = line.partition(": ")
            for sender in ("Dara Quinn",) if manner else ("Dara Quinn", "me"):
                ref, venue = f"s{len(batches)}", next(places)
                facts = {"ref": ref, "recipients": int(venue == "mail"), "acquaintance": next(standings)}
                message = talk.script(f"{sender}: {text}", venue=venue).messages[0]
                message = message.model_copy(update=facts | _RECEIVED[manner or "received"])
                batches.append(TriageBatch(owner=talk.OWNER, messages=[message]))
                labels[ref, "waiting" if (does, sender) == ("ask", "me") else does] = Label(sure=True)
            next(places)
    return Mailbox("singles", "singles", labels, lambda _: None), batches


def senders_promises(mailbox: Mailbox, batches: Sequence[TriageBatch], vocabulary: Collection[str]) -> list[Example]:
    """Few of the real mailboxes have sent mail, so some received mail is also read as its sender's own."""
    promises = {row["ref"]: row["promises"] for row in label_rows("enron_senders.jsonl")}
    labels = {(ref, "promise"): Label(sure=bool(does)) for ref, does in promises.items() if does is not False}
    turned = []
    for message in (each for batch in batches for each in batch.messages if each.pending and each.ref in promises):
        sender = message.sender.model_copy(update={"is_owner": True})
        turned.append(TriageBatch(owner=sender, messages=[message.model_copy(update={"sender": sender})]))
    return [each for each in examples_of(replace(mailbox, labels=labels), turned, vocabulary) if each.kind == "promise"]

"""The labelled mailboxes, and their messages as the judge is shown them.

The data folder holds the public corpora, which are not part of this project:

    enron*/ANY_NAME/    inbox.mbox, sent.mbox if there is one, and owner.json with `name` and `me`
    mnemo-b/corpus/     mnemo corpus B

A label in labels/ gives a message's ref, and where in its body the sentence stands. `sure` is false where readers
would differ. enron_senders.jsonl says whether a received mail's sender promises something, with null for doubt.
"""

import json
import mailbox
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import mnemo_corpus
from steward.base.settings import Settings
from steward.boundary.proposals.routing import Routing
from steward.evidence import intake, parties
from steward.evidence.importing import import_paths
from steward.evidence.owner.identity import declare_owner, load_owner
from steward.jobs.triage.work import TriageWork
from steward.store.home import Home
from steward_agent.triage.builtin import propose
from steward_protocol.triage import TriageBatch, TriageProposal, Verdict
from training.invented import Invented

HERE = Path(__file__).parent
_SETTINGS = Settings(now="2028-01-01T00:00:00Z", sandbox="none", triage_days=36_500, embeddings="off")


class Label(NamedTuple):
    sure: bool
    quote: str = ""


@dataclass(frozen=True)
class Mailbox:
    name: str
    corpus: str
    labels: dict[tuple[str, str], Label]
    """By ref and kind."""
    fill: Callable[[Home], object]
    labelled: frozenset[str] | None = None
    """The refs that were read for labels, when not all were."""

    def covers(self, ref: str) -> bool:
        return self.labelled is None or ref in self.labelled

    def batches(self, *, judged: bool = False) -> Iterator[tuple[TriageBatch, TriageProposal]]:
        """Imports it into a throwaway home. Each batch is answered by the built-in judge, or else with nothing."""
        with tempfile.TemporaryDirectory() as work, closing(Home.create(Path(work) / "home", _SETTINGS)) as home:
            self.fill(home)
            triage = TriageWork(home, "builtin", Routing(("builtin",)))
            while offer := triage.next_offer(frozenset()):
                nothing = [Verdict(ref=message.ref) for message in offer.batch.messages if message.pending]
                proposal = propose(offer.batch) if judged else TriageProposal(verdicts=nothing)
                with home.transaction():
                    offer.apply(proposal.model_dump(mode="json"))
                yield offer.batch, proposal


def for_training(data: Path) -> list[Mailbox]:
    invented = map(_invented, sorted(HERE.glob("invented/*.jsonl")))
    return [*_enron(data, "enron.jsonl"), _mnemo(data), *invented]


def held_out(data: Path) -> list[Mailbox]:
    return [*_enron(data, "enron_held_out.jsonl"), *map(_invented, sorted(HERE.glob("invented/held_out/*.jsonl")))]


def body_of(mail: Message) -> str:
    return str(mail.get_payload(decode=True) or b"", "utf-8", "replace")


def label_rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (HERE / "labels" / name).read_text("utf-8").splitlines()]


def _enron(data: Path, labels_file: str) -> list[Mailbox]:
    rows, found = label_rows(labels_file), []
    for folder in sorted(path.parent for path in data.glob("enron*/*/owner.json")):
        boxes, owner = sorted(folder.glob("*.mbox")), json.loads((folder / "owner.json").read_text("utf-8"))
        mails = (mail for box in boxes for mail in mailbox.mbox(box, create=False))
        bodies = {"mail:" + mail["message-id"].strip("<> "): body_of(mail) for mail in mails}
        labels = {
            (row["ref"], row["kind"]): Label(row["sure"], bodies[row["ref"]][slice(*row.get("span", (0, 0)))])
            for row in rows
            if row["ref"] in bodies
        }

        def fill(home: Home, boxes: list[Path] = boxes, owner: dict[str, Any] = owner) -> None:
            declare_owner(home, owner["name"], owner["me"])
            import_paths(home, boxes)

        found += [Mailbox(folder.name, "enron", labels, fill)] if labels else []
    if missing := len(rows) - sum(len(each.labels) for each in found):
        raise SystemExit(f"{missing} labels of {labels_file} have no mail under {data}. See training/mailboxes.py.")
    return found


def _mnemo(data: Path) -> Mailbox:
    def fill(home: Home) -> None:
        documents = mnemo_corpus.read_documents(data / "mnemo-b/corpus")
        declare_owner(home, *mnemo_corpus.find_owner(documents, None))
        workspace = mnemo_corpus.read_workspace(documents, load_owner(home).identities)
        parties.record_slack_users(home, workspace)
        with home.transaction():
            for message in mnemo_corpus.messages_of(documents, workspace):
                intake.add(home, message)

    rows = label_rows("mnemo.jsonl")
    labels = {(row["ref"], kind): Label(sure=True) for row in rows for kind in row["kinds"]}
    return Mailbox("mnemo", "mnemo", labels, fill, frozenset(row["ref"] for row in rows))


def _invented(path: Path) -> Mailbox:
    invented = Invented(path)

    def fill(home: Home) -> None:
        declare_owner(home, invented.head["owner"], invented.head["me"])
        with tempfile.TemporaryDirectory() as folder:
            import_paths(home, invented.write(Path(folder)))

    labels = {
        (invented.ref(line), label["kind"]): Label(label["sure"], label.get("quote", ""))
        for line in invented.lines
        for label in line.get("labels", [])
    }
    return Mailbox(path.stem, "invented", labels, fill)

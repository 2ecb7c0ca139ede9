"""Reading a mnemo corpus (NVIDIA/nemoclaw-community): Markdown documents, each a mail or one day of a chat."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from steward.evidence.mail.fields import Mail, mail_message
from steward.evidence.mail.headers import Headers, addresses
from steward.evidence.message import Message, Venue
from steward.evidence.slack.fields import slack_message
from steward.evidence.slack.workspace import Channel, Workspace, read_users

_FIELD = re.compile(r"^(\w+):(.*(?:\n +- .*)*)", re.MULTILINE)
_TURN = re.compile(
    r"^\[[^]\n]+\] ([^(\n]+) \((\w+)\) \[ts=([\d.]+)\](?: \(thread reply to ([\d.]+)\))?: ?", re.MULTILINE
)
_VENUES: dict[str, Venue] = {"dm": "dm", "group_dm": "group"}


@dataclass(frozen=True)
class Turn:
    name: str
    user: str
    ts: str
    thread: str | None
    text: str


@dataclass(frozen=True)
class Document:
    fields: dict[str, str]
    body: str

    @property
    def id(self) -> str:
        return self.fields["doc_id"]

    @property
    def is_mail(self) -> bool:
        return self.fields["source"] == "email"

    @property
    def text(self) -> str:
        """What people wrote, without headers, names or times."""
        return (
            f"{self.fields['subject']}\n{self.body}" if self.is_mail else "\n".join(turn.text for turn in self.turns())
        )

    def turns(self) -> list[Turn]:
        parts = [] if self.is_mail else _TURN.split(self.body.replace("\xa0", " "))[1:]
        return [Turn(*parts[at : at + 4], parts[at + 4].strip()) for at in range(0, len(parts), 5)]


def parts_of(corpus: Path) -> list[Path]:
    return sorted(corpus.glob("part_*")) or [corpus]


def read_documents(folder: Path) -> list[Document]:
    """Every document under the folder, oldest first."""
    documents = []
    for path in sorted(folder.rglob("*.md")):
        front, _, body = path.read_text("utf-8-sig").removeprefix("---\n").partition("\n---")
        fields = {name: re.sub(r"\n +- ", ", ", value).strip(' ,"') for name, value in _FIELD.findall(front)}
        if fields.keys() >= {"doc_id", "source", "date"}:
            documents.append(Document(fields, body.strip()))
    if not documents:
        sys.exit(f"There are no mnemo documents under {folder}. Give a folder that holds email/ and chat/.")
    return sorted(documents, key=lambda document: document.fields["date"])


def find_owner(documents: list[Document], known_as: str | None) -> tuple[str, set[str]]:
    """The name and identities of whoever takes part in the most documents, as a corpus does not name its owner."""
    taking_part = [{(turn.user, turn.name) for turn in each.turns()} | set(_people(each)) for each in documents]
    ((owner, _),) = Counter(name for people in taking_part for name in {name for _, name in people}).most_common(1)
    owner = known_as or owner
    return owner, {identity for people in taking_part for identity, name in people if name == owner and identity}


def read_workspace(documents: list[Document], identities: frozenset[str]) -> Workspace:
    users = ({"id": turn.user, "real_name": turn.name} for each in documents for turn in each.turns())
    return Workspace(identities, read_users(users))


def messages_of(documents: list[Document], workspace: Workspace) -> Iterator[Message]:
    """Each message's `origin` is the id of its document."""
    members: dict[str, set[str]] = {}
    for document in documents:
        members.setdefault(document.fields.get("channel_id", ""), set()).update(turn.user for turn in document.turns())
    for document in documents:
        if document.is_mail:
            yield _mail(document, workspace.identities)
        else:
            yield from _chat(document, workspace, members[document.fields["channel_id"]])


def _header(document: Document, name: str) -> str:
    return re.sub(r"\(@[^)]*\)|^\[\]$", "", document.fields.get(name, ""))


def _people(document: Document) -> list[tuple[str, str]]:
    return [(each.id, each.name) for name in ("from", "to", "cc") for each in addresses(_header(document, name))]


def _mail(document: Document, identities: frozenset[str]) -> Message:
    headers = [(name, _header(document, name)) for name in ("from", "to", "cc", "subject", "date")]
    headers.append(("message-id", f"<{document.id.partition(':')[2]}@mnemo.example>"))
    sent = datetime.fromisoformat(document.fields["date"])
    mail = Mail(headers=Headers(headers), body=document.body, folder="unknown", arrived=sent)
    return mail_message(mail, identities, origin=document.id)


def _chat(document: Document, workspace: Workspace, members: set[str]) -> Iterator[Message]:
    venue = _VENUES.get(document.fields["channel_type"], "channel")
    name = "" if venue == "dm" else document.fields["channel_name"]
    channel = Channel(id=document.fields["channel_id"], name=name, venue=venue, members=tuple(sorted(members)))
    seen: Counter[str] = Counter()
    for turn in document.turns():
        # A corpus may give two turns one timestamp, which in Slack is a message's name.
        ts = f"{float(turn.ts) + seen[turn.ts] / 1e6:.6f}"
        seen[turn.ts] += 1
        text = turn.text.replace("&", "&amp;").replace("<", "&lt;")
        raw = {"user": turn.user, "ts": ts, "thread_ts": turn.thread, "text": text}
        if message := slack_message(raw, channel, workspace, origin=document.id):
            yield message

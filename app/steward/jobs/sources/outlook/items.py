"""Single mails: where each is, and whether one that left its folder was moved or deleted."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from steward.evidence.message import Message
from steward.jobs.sources.outlook import calendar, graph
from steward.jobs.sources.outlook.attachments import ListFiles
from steward.jobs.sources.outlook.fields import SELECT, GraphMail, graph_message
from steward.jobs.sources.steps import Reply, Step, Unread
from steward.jobs.sources.sync import Sync


def take_entry(sync: Sync, item: str, entry: dict[str, Any], folder: str) -> None:
    """One entry of a folder's delta. They repeat and come in any order, so only a fresh read can delete or restore."""
    known = sync.home.db.execute("SELECT message, state FROM mail_items WHERE id = ?", (item,)).fetchone()
    if "@removed" in entry:
        if not known:  # The entry that added it may be yet to come.
            sync.home.db.execute("INSERT INTO mail_items VALUES (?, ?, NULL, 'deleted', NULL)", (item, folder))
        elif known["state"] != "deleted":
            sync.plan(Locate(item))
    elif known and known["state"] == "deleted":
        sync.plan(Fetch(item))
    elif known and known["message"]:  # Graph may render it differently now, which would make it a second message.
        _note_place(sync, item, folder)
        with suppress(ValidationError):
            sync.link(_message(sync, GraphMail.model_validate(entry), folder), known["message"])
        calendar.note_mail(sync, item, str(entry.get("@odata.type")), known["message"])
    elif not _is_before_floor(sync, entry, folder):
        try:
            _store(sync, item, GraphMail.model_validate(entry), folder)
        except ValidationError:
            sync.plan(Fetch(item))


def _is_before_floor(sync: Sync, entry: dict[str, Any], folder: str) -> bool:
    """Saves fetching old mail that a delta with no filter only lists."""
    try:
        received = datetime.fromisoformat(entry["receivedDateTime"]).timestamp()
    except (KeyError, TypeError, ValueError):
        return False
    return bool(received < sync.cursors.get("folder", folder)["floor"])


def doubt_folder(sync: Sync, folder: str) -> None:
    """A fresh delta says nothing of earlier deletions, so each mail is in doubt until it is seen again."""
    sync.home.db.execute(
        "UPDATE mail_items SET state = 'unconfirmed' WHERE folder = ? AND state = 'present'", (folder,)
    )


def locate_unconfirmed(sync: Sync, folder: str) -> None:
    rows = sync.home.db.execute("SELECT id FROM mail_items WHERE folder = ? AND state = 'unconfirmed'", (folder,))
    for (item,) in rows.fetchall():
        sync.plan(Locate(item))


@dataclass(frozen=True)
class Locate(Step):
    item: str

    def key(self) -> str:
        return f"locate:{self.item}"

    def what(self) -> str:
        return f"the whereabouts of the mail …{self.item[-12:]}"

    def target(self) -> str:
        return f"{graph.path('messages', self.item)}?$select=parentFolderId"

    def take(self, sync: Sync, reply: Reply) -> None:
        if folder := _live_folder(sync, reply):
            _note_place(sync, self.item, folder)
        else:
            _delete(sync, self.item)


@dataclass(frozen=True)
class Fetch(Step):
    is_paged = False

    item: str

    def key(self) -> str:
        return f"fetch:{self.item}"

    def what(self) -> str:
        return f"the mail …{self.item[-12:]}"

    def target(self) -> str:
        return f"{graph.path('messages', self.item)}?$select={SELECT}"

    def take(self, sync: Sync, reply: Reply) -> None:
        if not (folder := _live_folder(sync, reply)):
            return _delete(sync, self.item)
        try:
            mail = GraphMail.model_validate(reply.data)
        except ValidationError as error:
            raise Unread(f"its {error.errors()[0]['loc'][0]} is missing or malformed") from None
        if sync.cursors.get("folder", folder):
            _store(sync, self.item, mail, folder, fresh=True)
        return None


def _live_folder(sync: Sync, reply: Reply) -> str | None:
    """The folder that a mail is in, or None when it is deleted. Any other error leaves that undecided."""
    if graph.is_gone(reply):
        return None
    folder, bins = graph.text(reply, "parentFolderId"), sync.cursors.all("bin")
    if not bins:
        raise Unread("Deleted Items has not been found yet")
    return None if folder in bins else folder


def _store(sync: Sync, item: str, mail: GraphMail, folder: str, *, fresh: bool = False) -> None:
    cursor = sync.cursors.get("folder", folder)
    if mail.is_draft or mail.received_date_time.timestamp() < cursor["floor"]:
        _note_place(sync, item, folder)
        return
    message = _message(sync, mail, folder)
    if fresh:
        sync.restore(message)
    stored = sync.store(message)
    calendar.note_mail(sync, item, mail.kind, stored)
    row = (item, folder, stored, mail.link)
    sync.home.db.execute(
        "INSERT INTO mail_items VALUES (?1, ?2, ?3, 'present', ?4) "
        "ON CONFLICT DO UPDATE SET folder = ?2, message = coalesce(?3, message), state = 'present', link = ?4",
        row,
    )
    if mail.has_attachments and row[2] and sync.reads_attachments:
        sync.plan(ListFiles(item, row[2]))


def _message(sync: Sync, mail: GraphMail, folder: str) -> Message:
    cursor = sync.cursors.get("folder", folder)
    message = graph_message(mail, sync.identities, sent=cursor["sent"], owner_name=sync.owner_name)
    if cursor["sent"] and cursor.get("nested") and message.sender not in sync.identities:
        # Only Exchange puts mail in Sent Items itself. The owner may file anyone's in a folder under it.
        return graph_message(mail, sync.identities, sent=False, owner_name=sync.owner_name)
    return message


def _note_place(sync: Sync, item: str, folder: str) -> None:
    sync.home.db.execute(
        "UPDATE mail_items SET folder = ?, state = 'present' WHERE id = ? AND state != 'deleted'", (folder, item)
    )


def _delete(sync: Sync, item: str) -> None:
    """The text goes with the last copy."""
    db = sync.home.db
    for (message,) in db.execute(
        "UPDATE mail_items SET state = 'deleted' WHERE id = ? RETURNING message", (item,)
    ).fetchall():
        copies = db.execute("SELECT 1 FROM mail_items WHERE message = ? AND state != 'deleted'", (message,))
        if message is not None and not copies.fetchone():
            sync.erase(message)

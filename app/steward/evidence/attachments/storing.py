"""Every change to attached files. Each is made in the caller's transaction."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence

from steward.evidence import bounds, messages
from steward.evidence.message import Message, StoredMessage
from steward.evidence.parts import CALENDAR, Part, text_for_files
from steward.evidence.threads import is_forward
from steward.store import bindings
from steward.store.home import Home
from steward_protocol.file_limits import MAX_FILE_BYTES

MAX_FILES = 100
"""Of one mail."""
_TRY_AGAIN = ("missing", "crashed")
_MEDIA = ("image/", "audio/", "video/")
_NO_TEXT = (
    *(".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".webp", ".mp3", ".m4a", ".wav", ".mp4"),
    *(".mov", ".avi", ".zip", ".7z", ".rar", ".gz", ".tgz", ".exe", ".dll", ".dmg", ".iso", ".ics"),
)


def take_parts(home: Home, ref: str, message: Message, parts: Sequence[Part]) -> None:
    """Keep an imported mail's files for the extractor. Those of a mail that is imported again are kept once."""
    stored = messages.get(home, ref)
    if stored.state != "present":
        return
    held = _held(home, stored)
    seen: Counter[str] = Counter()
    for part in parts[:MAX_FILES]:
        if part.name and part.declared_type != CALENDAR:
            name = bounds.one_line(part.name, bounds.MAX_NAME)
            same = held.get(name, [])[seen[name] : seen[name] + 1]
            seen[name] += 1
            if not same or same[0][1] in _TRY_AGAIN:
                _delete(home, [row for row, _ in same], "replaced")
                add(home, stored, part, has_lost_history=bool(message.rest and not stored.rest))
    if held:
        name_packed_files(home, stored)


def names_held(home: Home, message: StoredMessage) -> set[str]:
    return set(_held(home, message))


def refusal(name: str, declared_type: str, size: int = 0, most_bytes: int = 0) -> str | None:
    """Why a file's bytes are not worth keeping, by what is claimed of it."""
    if declared_type.startswith(_MEDIA) or name.lower().endswith(_NO_TEXT):
        return "other_kind"
    return "too_large" if size > most_bytes else None


def add(
    home: Home,
    message: StoredMessage,
    part: Part,
    *,
    refused: str | None = None,
    packed: bool = False,
    collected: bool = False,
    has_lost_history: bool = False,
) -> None:
    """A file that may be someone else's is not kept when the history that the mail quotes was not."""
    forwarded = part.forwarded or is_forward(message.subject)
    if forwarded and has_lost_history:
        refused = "left_out"
    content = b"" if refused else part.read()
    state = refused or refusal(part.name, part.declared_type, len(content), MAX_FILE_BYTES)
    row = {
        "message": message.id,
        "name": bounds.one_line(part.name, bounds.MAX_NAME),
        "size": part.held_bytes if refused else len(content),
        "digest": "" if state else hashlib.sha256(content).hexdigest(),
        "packed": packed,
        "forwarded": forwarded,
        "collected": collected,
        "state": state or ("waiting" if content else "missing"),
    }
    insert = f"INSERT INTO attachments ({', '.join(row)}) VALUES (:{', :'.join(row)}) RETURNING id"
    (row_id,) = home.db.execute(insert, row).fetchone()
    if row["state"] == "waiting":
        charset = bounds.one_line(part.charset, 60)
        home.db.execute("INSERT INTO attachment_bytes VALUES (?, ?, ?)", (row_id, charset, content))
    if collected:
        bindings.bind(home.db, "attachments", {row_id: "arrived"})


def finish(home: Home, attachment: int, state: str, unit: str = "", text: str = "") -> None:
    """Keep the outcome, and let go of the bytes."""
    with bindings.changing(home.db, "attachments", [attachment], "extracted"):
        home.db.execute(
            "UPDATE attachments SET state = ?, unit = ?, text = ? WHERE id = ?", (state, unit, text, attachment)
        )
    home.db.execute("DELETE FROM attachment_bytes WHERE attachment = ?", (attachment,))


def count_try(home: Home, attachment: int) -> None:
    with bindings.changing(home.db, "attachments", [attachment], "tried"):
        home.db.execute("UPDATE attachments SET tries = tries + 1 WHERE id = ?", (attachment,))


def rename(home: Home, message: StoredMessage, names: Sequence[str]) -> None:
    """Set the names of a message's files, and its text if that only lists them."""
    names = tuple(bounds.one_line(name, bounds.MAX_NAME) for name in names[: bounds.MAX_ATTACHMENTS])
    if names != message.attachments:
        text = text_for_files(names) if message.text == text_for_files(message.attachments) else message.text
        messages.rewrite(home, [message.id], {"attachments": json.dumps(names), "text": text})


def name_packed_files(home: Home, message: StoredMessage) -> None:
    """Have a message name the files in its winmail.dat instead of that."""
    rows = home.db.execute("SELECT name, packed, state FROM attachments WHERE message = ?", (message.id,)).fetchall()
    if wrappers := {row["name"] for row in rows if row["state"] == "unpacked"}:
        names = [*message.attachments, *(row["name"] for row in rows if row["packed"])]
        rename(home, message, [name for name in dict.fromkeys(names) if name not in wrappers])


def erase(home: Home, message_ids: Iterable[int], change: str, *, only_forwarded: bool = False) -> None:
    """Names, text and waiting bytes."""
    rows = home.db.execute(
        "SELECT id FROM attachments WHERE message IN (SELECT value FROM json_each(?)) AND forwarded >= ?",
        (json.dumps(list(message_ids)), only_forwarded),
    )
    _delete(home, [row_id for (row_id,) in rows], change)


def _delete(home: Home, ids: list[int], change: str) -> None:
    if ids:
        with bindings.changing(home.db, "attachments", ids, change):
            home.db.execute("DELETE FROM attachments WHERE id IN (SELECT value FROM json_each(?))", (json.dumps(ids),))


def _held(home: Home, message: StoredMessage) -> dict[str, list[tuple[int, str]]]:
    """The id and state of each file, by name."""
    held: dict[str, list[tuple[int, str]]] = {}
    query = "SELECT name, id, state FROM attachments WHERE message = ? AND NOT packed ORDER BY id"
    for name, row_id, state in home.db.execute(query, (message.id,)):
        held.setdefault(name, []).append((row_id, state))
    return held

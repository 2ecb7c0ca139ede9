"""Offering each waiting file to the extractor, and keeping what it gives back."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import Literal

from steward.boundary.proposals.work import Offer, Refusal
from steward.evidence import bounds, intake, messages
from steward.evidence.attachments import storing
from steward.evidence.attachments.stored import PAGE_END, UNREADABLE, Unread
from steward.evidence.calendar import events
from steward.evidence.calendar.parts import mail_events
from steward.evidence.exclusions import load_exclusions
from steward.evidence.mail.html import html_to_text
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import load_owner
from steward.evidence.parts import Part, text_for_files
from steward.store import turns
from steward.store.home import Home
from steward_protocol.extract import ExtractBatch, ExtractProposal, File
from steward_protocol.file_limits import MAX_CHARACTERS, WINMAIL_SIGNATURE

_MAX_TRIES = 3
_NEXT = """
    SELECT attachments.*, ref, charset, content FROM attachments JOIN messages ON messages.id = message
    LEFT JOIN attachment_bytes ON attachment = attachments.id
    WHERE attachments.state = 'waiting' AND name LIKE ? ORDER BY attachments.id DESC LIMIT 1"""


class ExtractWork:
    kind: Literal["extract"] = "extract"

    def __init__(self, home: Home, names: str = "%") -> None:
        """`names` is a LIKE pattern for the files to offer."""
        self._home, self._names = home, names
        self.counts: Counter[str] = Counter()
        self.unread: list[Unread] = []

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        while not leased and (row := self._home.db.execute(_NEXT, (self._names,)).fetchone()):
            if row["content"] is not None and hashlib.sha256(row["content"]).hexdigest() == row["digest"]:
                return self._offer(row)
            with self._home.transaction():  # An export holds no bytes, so a restored home has none.
                self._finish(row, "missing")
        return None

    def _offer(self, row: sqlite3.Row) -> Offer:
        return Offer(
            key=row["id"],
            batch=ExtractBatch(file=File(name=row["name"], content=row["content"], charset=row["charset"])),
            messages=(row["message"],),
            apply=lambda untrusted: self._apply(row, ExtractProposal.model_validate(untrusted)),
            failed=lambda _: self._failed(row),
        )

    def _apply(self, row: sqlite3.Row, untrusted: ExtractProposal) -> None:
        if sum(map(len, untrusted.pages)) > MAX_CHARACTERS:
            raise Refusal("too_large")
        if not self._home.db.execute("SELECT 1 FROM attachments WHERE id = ?", (row["id"],)).fetchone():
            return  # Its message was erased meanwhile.
        text = PAGE_END.join(bounds.storable(page, MAX_CHARACTERS).replace(PAGE_END, "\n") for page in untrusted.pages)
        if untrusted.fault:
            self._finish(row, untrusted.fault)
        elif row["content"].startswith(WINMAIL_SIGNATURE) and not row["packed"]:
            self._unpack(row, html_to_text(text) if untrusted.is_html else text, untrusted)
        elif untrusted.files or untrusted.too_large or untrusted.invitation:
            raise Refusal("not_a_winmail")
        else:
            self._finish(row, "cut" if untrusted.cut else "read", untrusted.unit, text)

    def _unpack(self, row: sqlite3.Row, body: str, untrusted: ExtractProposal) -> None:
        """Its body is the mail's only where the mail has none. Else it is a file's text, unless it repeats that."""
        message = messages.get(self._home, row["ref"])
        if body.strip() and message.text == text_for_files(message.attachments) and not message.rest:
            intake.give_body(self._home, message, body)
            body = ""
        is_new = _opening(body) not in "".join(f"{message.text}{message.rest}".split())
        self._finish(row, "read" if is_new else "unpacked", text=body if is_new else "")
        message = messages.get(self._home, row["ref"])
        for file in untrusted.files:
            self._add_inner(row, message, file)
        for name in untrusted.too_large:
            self._add_inner(row, message, File(name=name, content=b""), is_too_large=True)
        storing.name_packed_files(self._home, message)
        # Outlook often sends the same invitation beside the winmail.dat, and that copy names the attendees.
        if message.sender and not row["forwarded"] and not events.has_any(self._home, message.id):
            self._take_invitations(row, message, untrusted)

    def _take_invitations(self, row: sqlite3.Row, message: StoredMessage, untrusted: ExtractProposal) -> None:
        own = [File(name="invitation.ics", content=untrusted.invitation.encode(errors="replace"))]
        found = mail_events([_part(each) for each in (own if untrusted.invitation else untrusted.files)])
        if found.faults:
            self.unread.append(Unread(message.ref, f"the invitation in {row['name']}", "damaged"))
        if versions := found.versions:
            if untrusted.invitation:  # It lists no attendees: they are those who got the mail.
                versions = [replace(each, answer="unanswered") for each in versions]
            calendar = events.Intake(self._home, load_owner(self._home).identities, load_exclusions(self._home))
            calendar.put(message.ref, versions, message=message, collected=bool(row["collected"]))

    def _add_inner(self, row: sqlite3.Row, message: StoredMessage, file: File, *, is_too_large: bool = False) -> None:
        part = _part(file, forwarded=bool(row["forwarded"]))
        refused = (storing.refusal(file.name, "") or "too_large") if is_too_large else None
        storing.add(self._home, message, part, refused=refused, packed=True, collected=bool(row["collected"]))

    def _failed(self, row: sqlite3.Row) -> None:
        storing.count_try(self._home, row["id"])
        if row["tries"] + 1 >= _MAX_TRIES:
            self._finish(row, "crashed")

    def _finish(self, row: sqlite3.Row, state: str, unit: str = "", text: str = "") -> None:
        storing.finish(self._home, row["id"], state, unit, text)
        self.counts[state] += 1
        turns.count_done(1)
        if state in UNREADABLE:
            self.unread.append(Unread(row["ref"], row["name"], state))


def _part(file: File, *, forwarded: bool = False) -> Part:
    return Part(file.name, "", len(file.content), lambda: file.content, forwarded=forwarded)


def _opening(body: str) -> str:
    return "".join(body.split()[:5])

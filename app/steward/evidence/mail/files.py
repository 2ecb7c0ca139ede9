"""Mail files: one mail, or an mbox of them."""

import re
from datetime import datetime
from functools import lru_cache

from steward.evidence.bounds import MAX_MAIL_BYTES, MIB, Unreadable, fingerprint
from steward.evidence.calendar.parts import invitation_text
from steward.evidence.findings import Failure, Finding, Skipped, WithParts
from steward.evidence.mail import emlx, mbox
from steward.evidence.mail.fields import Mail, mail_message
from steward.evidence.mail.folders import Place, flagged_away, place_of_folder, place_of_mail
from steward.evidence.mail.headers import moment
from steward.evidence.mail.mime import Body, split_head
from steward.evidence.message import Message
from steward.evidence.owner.identity import Owner
from steward.evidence.parts import Part, text_for_files
from steward.evidence.threads import thread_key
from steward.evidence.tree import File
from steward_protocol.file_limits import WINMAIL_NAME

_TELLING_HEADERS = ("from", "to", "subject", "date", "message-id", "received")
_FIELD = re.compile(rb"[!-9;-~]++[ \t]*+:")
_MAIL_FIELD = re.compile(
    rb"^(?:from|to|subject|message-id|received|mime-version)[ \t]*+:", re.IGNORECASE | re.MULTILINE
)
_ZONE_BEFORE_YEAR = re.compile(r"([+-]\d{4}) (\d{4})$")


def is_mbox(start: bytes) -> bool:
    return start.lstrip().startswith(b"From ") and bool(_MAIL_FIELD.search(with_lf(start)))


def is_mail(start: bytes) -> bool:
    start = with_lf(start).lstrip()
    return bool(_FIELD.match(start) and _MAIL_FIELD.search(start.partition(b"\n\n")[0]))


def is_emlx(start: bytes) -> bool:
    length = emlx.LENGTH_LINE.match(start)
    return bool(length and start[length.end() - 1] in b"\r\n" and is_mail(start[length.end() :]))


def read_entry(file: File, entry: mbox.Entry, owner: Owner) -> Finding:
    """One mail of an mbox."""
    try:
        if entry.raw is None:
            raise Unreadable(f"It is over the limit of {MAX_MAIL_BYTES // MIB} MiB.")
        arrived = moment(_ZONE_BEFORE_YEAR.sub(r"\2 \1", entry.date)) or file.modified
        return read_raw(entry.raw, file, _place_of_mbox(file.parts), arrived, owner)
    except Unreadable as error:
        return Failure(f"{file.where}, message {entry.number} (line {entry.line})", str(error))


@lru_cache(maxsize=1)
def _place_of_mbox(parts: tuple[str, ...]) -> Place:
    # A lone mail may start with a separator too, and then its name is no folder's.
    folder = place_of_folder(parts[:-1] if parts[-1].lower().endswith(".eml") else parts)
    return "skipped" if flagged_away(parts[-1]) else folder


def read_mail(file: File, content: bytes, owner: Owner) -> Finding:
    folder = "skipped" if flagged_away(file.parts[-1]) else place_of_folder(file.parts[:-1])
    return read_raw(with_lf(content).lstrip(), file, folder, file.modified, owner)


def read_emlx(file: File, content: bytes, owner: Owner) -> Finding:
    mail, is_flagged_away = emlx.unwrap(content)
    folder = "skipped" if is_flagged_away else place_of_folder(emlx.mailbox_names(file.parts[:-1]))
    return read_raw(with_lf(mail).lstrip(), file, folder, file.modified, owner)


def read_winmail(file: File, content: bytes) -> Finding:
    """One that was saved apart from its mail. With no sender or date to go by, it is kept only to be searched."""
    ref, name = f"mail:#{fingerprint(content.decode('latin-1'))}", WINMAIL_NAME
    message = Message(
        ref=ref,
        venue="mail",
        conversation=thread_key(ref),
        at=file.modified,
        undated=True,
        sender="",
        sender_name="",
        addressing="broadcast",
        subject=name,
        text=text_for_files([name]),
        attachments=(name,),
        bulk=True,
        automatic=True,
        origin=file.where,
    )
    return WithParts(message, (Part(name, "", len(content), lambda: content),))


def read_raw(raw: bytes, file: File, folder: Place, arrived: datetime, owner: Owner) -> Finding:
    """A mail whose lines end in LF."""
    if folder == "skipped":
        return Skipped()
    headers, content = split_head(raw.partition(b"\n")[2] if raw.startswith(b"From ") else raw)
    if not any(name in headers for name in _TELLING_HEADERS):
        raise Unreadable("It has none of a mail's headers.")
    place = place_of_mail(headers, folder)
    if place == "skipped":
        return Skipped()
    body = Body(headers, content)
    mail = Mail(
        headers=headers,
        body=body.text if body.text.strip() else invitation_text(body.parts) or body.text,
        folder=place,
        arrived=arrived,
        automatic=body.answers_meeting,
        attachments=tuple(body.files),
    )
    message = mail_message(mail, owner.identities, origin=file.where, owner_name=owner.name)
    return WithParts(message, tuple(body.parts)) if body.parts else message


def with_lf(raw: bytes) -> bytes:
    return raw.replace(b"\r\n", b"\n") if b"\n" in raw.rstrip() else raw.replace(b"\r", b"\n")

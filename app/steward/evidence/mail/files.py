"""Mail files: one mail, or an mbox of them."""

import re
from collections.abc import Iterator
from datetime import datetime

from steward.evidence.bounds import MAX_MAIL_BYTES, MIB, Unreadable
from steward.evidence.findings import Failure, Finding, Skipped, WithParts
from steward.evidence.mail import mbox
from steward.evidence.mail.fields import Mail, mail_message
from steward.evidence.mail.folders import Place, flagged_away, place_of_folder, place_of_mail
from steward.evidence.mail.headers import moment
from steward.evidence.mail.mime import Body, split_head
from steward.evidence.owner.identity import Owner
from steward.evidence.tree import File, join

_TELLING_HEADERS = ("from", "to", "subject", "date", "message-id", "received")
_FIELD = re.compile(rb"[!-9;-~]++[ \t]*+:")
_MAIL_FIELD = re.compile(
    rb"^(?:from|to|subject|message-id|received|mime-version)[ \t]*+:", re.IGNORECASE | re.MULTILINE
)
_ZONE_BEFORE_YEAR = re.compile(r"([+-]\d{4}) (\d{4})$")


def is_mbox(start: bytes) -> bool:
    return start.lstrip().startswith(b"From ") and bool(_MAIL_FIELD.search(_with_lf(start)))


def is_mail(start: bytes) -> bool:
    start = _with_lf(start).lstrip()
    return bool(_FIELD.match(start) and _MAIL_FIELD.search(start.partition(b"\n\n")[0]))


def read_mbox(file: File, blocks: Iterator[bytes], owner: Owner) -> Iterator[Finding]:
    # A lone mail may start with a separator too, and then its name is no folder's.
    folder = place_of_folder(file.parts[:-1] if file.parts[-1].lower().endswith(".eml") else file.parts)
    if flagged_away(file.parts[-1]):
        folder = "skipped"
    for number, entry in enumerate(mbox.entries(blocks), 1):
        try:
            if entry.raw is None:
                raise Unreadable(f"It is over the limit of {MAX_MAIL_BYTES // MIB} MiB.")
            arrived = moment(_ZONE_BEFORE_YEAR.sub(r"\2 \1", entry.date)) or file.modified
            yield _read(entry.raw, file, folder, arrived, owner)
        except Unreadable as error:
            yield Failure(f"{file.where}, message {number} (line {entry.line})", str(error))


def read_mail(file: File, blocks: Iterator[bytes], owner: Owner) -> Finding:
    folder = "skipped" if flagged_away(file.parts[-1]) else place_of_folder(file.parts[:-1])
    return _read(_with_lf(join(blocks, MAX_MAIL_BYTES)).lstrip(), file, folder, file.modified, owner)


def _read(raw: bytes, file: File, folder: Place, arrived: datetime, owner: Owner) -> Finding:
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
        body=body.text,
        folder=place,
        arrived=arrived,
        automatic=body.answers_meeting,
        attachments=tuple(body.files),
    )
    message = mail_message(mail, owner.identities, origin=file.where, owner_name=owner.name)
    return WithParts(message, tuple(body.parts)) if body.parts else message


def _with_lf(raw: bytes) -> bytes:
    return raw.replace(b"\r\n", b"\n") if b"\n" in raw.rstrip() else raw.replace(b"\r", b"\n")

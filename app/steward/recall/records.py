"""The exact record behind a hit: a message, or a claim that cites none."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from steward.base.errors import NotFound
from steward.evidence import messages
from steward.evidence.calendar import finding, meetings
from steward.evidence.message import StoredMessage
from steward.memory import claims
from steward.memory.claims import NOTES, Claim
from steward.memory.notes import note
from steward.memory.notes.note import Note, Question, Standing
from steward.recall import files
from steward.store.caller import OWNER, Caller
from steward.store.home import Home

_NOTE_NAME = re.compile(r"\w[\w ./-]{0,59}")
_CLAIM_REF = re.compile(r"(?:claim:|c)([0-9]{1,18})")


@dataclass(frozen=True, kw_only=True)
class Record:
    ref: str
    at: datetime
    from_: str
    subject: str
    text: str
    rest: str = ""
    """Quoted history, forwarded text and signature."""
    state: str
    """Of a message, present or cleared; of a claim, such as current or replaced."""
    parent: str | None = None
    """The message that it answers, or that the claim cites."""
    origin: str = ""
    standing: Standing | None = None
    """Of a note: whether the owner stands behind it."""
    questions: tuple[Question, ...] = ()
    """Of a note: its open questions."""
    attachments: tuple[files.File, ...] = ()


def get(home: Home, ref: str, caller: Caller = OWNER, *, attachment: str | None = None, from_page: int = 1) -> Record:
    """By `mail:…`, `slack:…`, `event:…`, `claim:…` or a note's name. A claim hidden from the caller does not exist."""
    caller.require("read")
    ref = ref.strip()
    if ref.startswith("note:") or _NOTE_NAME.fullmatch(ref):
        return _of_note(note.find_live(home, caller, ref))
    if number := _CLAIM_REF.fullmatch(ref):
        claim_id = int(number[1]) if caller.may("mail") else note.find(home, caller, f"claim:{number[1]}").id
        claim = claims.get(home, claim_id, wall=caller.wall)
        if claim.state == "retracted" or not claim.text:
            raise NotFound(
                f"{ref} was deleted from memory.",
                step="`steward search` finds what is left.",
                web_step="Search finds what is left.",
            )
        return of_claim(home, caller, claim)
    caller.require("mail")
    if ref.startswith(meetings.REF):
        return _of_meeting(finding.by_ref(home, ref))
    message = messages.get(home, ref)
    if message.state in ("deleted", "forgotten"):
        how = "deleted at its source" if message.state == "deleted" else "forgotten"
        raise NotFound(f"{ref} was {how}, so Steward keeps nothing of it.")
    return replace(of_message(message), attachments=files.of_message(home, message, attachment, from_page))


def of_message(message: StoredMessage) -> Record:
    named = message.sender and message.sender_name not in ("", message.sender)
    return Record(
        ref=message.ref,
        at=message.at,
        from_=f"{message.sender_name} <{message.sender}>" if named else message.sender or message.sender_name,
        subject=message.subject,
        text=message.text,
        rest=message.rest,
        state=message.state,
        parent=message.parent,
        origin=message.origin,
    )


def of_claim(home: Home, caller: Caller, claim: Claim) -> Record:
    if claim.page == NOTES:
        return _of_note(note.find(home, caller, f"claim:{claim.id}"))
    return Record(
        ref=f"claim:{claim.id}",
        at=claim.said_at,
        from_=claim.author_name,
        subject=claim.topic,
        text=claim.text,
        state=claim.state,
        parent=claim.ref,
        origin=claim.page,
    )


def _of_meeting(meeting: meetings.Meeting) -> Record:
    people = [f"{each.name} <{each.address}>" for each in meeting.people]
    return Record(
        ref=meeting.ref,
        at=meeting.start,
        from_=meeting.organiser,
        subject=meeting.title,
        text="\n".join([finding.described(meeting), *people]),
        state="present",
        parent=next(reversed(meeting.sources), None),
    )


def _of_note(found: Note) -> Record:
    return Record(
        ref=found.ref,
        at=found.at,
        from_=found.author if found.standing == "owner" else f"{found.author} ({found.standing})",
        subject=f"{found.kind} note: {found.name}",
        text=found.text,
        state=found.state,
        origin=found.source,
        standing=found.standing,
        questions=found.questions,
    )

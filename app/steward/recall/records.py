"""The exact record behind a hit: a message, or a claim that cites none."""

import re
from dataclasses import dataclass
from datetime import datetime

from steward.errors import NotFound
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.home import Home
from steward.memory import claims
from steward.memory.claims import Claim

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


def get(home: Home, ref: str) -> Record:
    """By `mail:…`, `slack:…` or `claim:…`."""
    ref = ref.strip()
    if number := _CLAIM_REF.fullmatch(ref):
        claim = claims.get(home, int(number[1]))
        if claim.state == "retracted" or not claim.text:
            raise NotFound(f"{ref} was deleted from memory. `steward search` finds what is left.")
        return of_claim(claim)
    message = messages.get(home, ref)
    if message.state in ("deleted", "forgotten"):
        how = "deleted at its source" if message.state == "deleted" else "forgotten"
        raise NotFound(f"{ref} was {how}, so Steward keeps nothing of it.")
    return of_message(message)


def of_message(message: StoredMessage) -> Record:
    named = message.sender_name and message.sender_name != message.sender
    return Record(
        ref=message.ref,
        at=message.at,
        from_=f"{message.sender_name} <{message.sender}>" if named else message.sender,
        subject=message.subject,
        text=message.text,
        rest=message.rest,
        state=message.state,
        parent=message.parent,
        origin=message.origin,
    )


def of_claim(claim: Claim) -> Record:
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

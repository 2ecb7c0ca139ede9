"""A message, as a reader or connector hands it over and as the store gives it back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

Venue = Literal["mail", "dm", "group", "channel"]
Addressing = Literal["direct", "mentioned", "broadcast"]
State = Literal["present", "cleared", "deleted", "forgotten"]
Rendering = Literal["", "pst", "msg"]
Folder = Literal["sent", "received", "unknown"]


class Addressee(NamedTuple):
    id: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Message:
    ref: str
    venue: Venue
    conversation: str
    at: datetime
    sender: str
    sender_name: str
    text: str
    subject: str = ""
    rest: str = ""
    parent: str | None = None
    own: bool = False
    addressing: Addressing = "direct"
    addressees: tuple[Addressee, ...] = ()
    recipients: int = 0
    """How many people a mail names in To and Cc."""
    copied: bool = False
    """The owner is in Cc, and not in To."""
    attachments: tuple[str, ...] = ()
    """File names."""
    bulk: bool = False
    """Sent to a list, or by a program."""
    automatic: bool = False
    """Written by a program: a notification, a Slack app or an automatic reply."""
    dmarc_failed: bool = False
    """Its From is not to be believed. That includes a mail that came in under the owner's own address."""
    undated: bool = False
    """Its headers give no time, so `at` is that of the file that held it."""
    origin: str = ""
    collected: bool = False
    # The fields below steer intake, and are not read back from the store.
    folder: Folder = "unknown"
    ancestors: tuple[str, ...] = ()
    """Refs of the mails that this one follows, oldest first."""
    service_ids: tuple[str, ...] = ()
    """Other ids that replies may give for this mail among their ancestors."""
    rendering: Rendering = ""
    """The kind of file, where that holds Outlook's rendering of the body and not the body that was sent."""
    regrown: bool = False
    """Its file has grown, so a copy that was read earlier may have been cut short."""
    edited_at: float = 0
    sender_email: str = ""
    """The address in a Slack sender's profile, for exclusions."""


@dataclass(frozen=True, kw_only=True)
class StoredMessage(Message):
    id: int
    state: State

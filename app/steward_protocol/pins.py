"""Pins, and what the core and the broker say to each other about them."""

import hashlib
import re
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from steward_protocol.base import Closed
from steward_protocol.reads import Source
from steward_protocol.receipts import Digest

SIGN_IN_SECONDS = 600
WITH_CALENDAR = "+calendar"
"""After the name of an Outlook profile, it requires `CALENDAR_SCOPE` too."""
CALENDAR_SCOPE = "Calendars.Read"
GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

Reason = Literal[
    "extra_scope",
    "missing_scope",
    "no_scope_information",
    "no_identity",
    "other_client",
    "other_tenant",
    "other_user",
    "bot_token",
    "swapped_secret",
    "edited_profile",
    "sign_in_needed",
]


class Identity(Closed):
    """Whom a token acts for and what it may do, as the service reports it."""

    client: str
    """Empty for a Slack token that does not rotate: Slack does not say which app such a token belongs to."""
    tenant: str
    """The Entra tenant or the Slack workspace."""
    user: str
    mailbox: str = ""
    """Graph's own id for the user."""
    name: str
    """For display. Names change, so they are never compared."""
    scopes: list[str]

    @property
    def account(self) -> str:
        return f"{self.tenant}/{self.user}"


class Pin(Closed):
    """What the owner agreed to when connecting."""

    source: Source
    profile: str
    """The name of a shipped profile, or the path of another."""
    profile_digest: Digest
    identity: Identity
    allowed_scopes: list[str]
    channels: dict[str, str] = {}
    """The names, by id, of the Slack channels that the owner chose."""
    key: Digest
    at: AwareDatetime

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class Verdict(Closed):
    """How a credential compares with its pin. There is a `problem` unless it matched."""

    actual: Identity | None = None
    refused: Reason | None = None
    problem: str | None = None
    addresses: list[str] = []
    """Those that deliver to the mailbox, aliases included."""


class Check(Closed):
    pin: Digest
    last_sequence: int = 0


class OutlookSignIn(Closed):
    profile: str
    client: str
    tenant: str
    """Its id, one of its domains, or `organizations`, `consumers` or `common`."""
    device_code: bool = False
    port: Annotated[int, Field(ge=0, le=65_535)] = 0

    @property
    def tenant_is_id(self) -> bool:
        return bool(GUID.fullmatch(self.tenant))


class Invitation(Closed):
    """Where the owner goes to sign in."""

    url: str
    user_code: str | None = None


class SlackSecret(Closed):
    token: str = Field(repr=False)
    refresh_token: str = Field("", repr=False)
    client: str = ""
    client_secret: str = Field("", repr=False)


class SlackSignIn(Closed):
    profile: str
    secret: SlackSecret


class Channel(Closed):
    id: str
    name: str
    private: bool


class ChannelChoice(Check):
    channels: dict[str, str]

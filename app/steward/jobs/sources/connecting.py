"""Connecting and disconnecting Outlook and Slack. A secret passes through here once, on its way to the broker."""

import difflib
import re
from collections.abc import Callable, Sequence

from steward.base.errors import BadInput, Refused
from steward.boundary.broker import running_broker
from steward.jobs.sources import registry
from steward.jobs.sources.credentials import add_identity
from steward.store.home import Home
from steward_protocol.base import Closed
from steward_protocol.pins import (
    GUID,
    Channel,
    ChannelChoice,
    Invitation,
    OutlookSignIn,
    Pin,
    SlackSecret,
    SlackSignIn,
)
from steward_protocol.reads import Source

_TENANT = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")
_SLACK_TOKEN = re.compile(r"(?:xoxe\.)?xox[pb]-[!-~]{1,2000}")
HOW_TO_REVOKE = {
    "outlook": "Microsoft still honours the grant. To revoke it, open Enterprise applications in the Entra admin "
    "center, choose the app, and revoke its permissions or delete it. For a personal account, use "
    "https://account.live.com/consent/Manage.",
    "slack": "Slack still honours the token, as Steward makes no call that changes anything there. To revoke it, open "
    "the app at https://api.slack.com/apps, then OAuth & Permissions, then Revoke Tokens.",
}


def connect_outlook(home: Home, request: OutlookSignIn, invite: Callable[[Invitation], None]) -> Pin:
    """`invite` shows the owner where to sign in. Returns once they have."""
    if not GUID.fullmatch(request.client):
        raise BadInput("That is not a client id. Copy Application (client) ID from the app's Overview page in Entra.")
    if not _TENANT.fullmatch(request.tenant):
        raise BadInput("That is not a tenant. Give Directory (tenant) ID from the app's Overview page, or your domain.")
    with running_broker(home) as broker:
        invite(Invitation.model_validate(broker.call("POST", "/sources/outlook/invitation", request)))
        broker.call("POST", "/sources/outlook/sign-in")
        pin = _pin(home, "/sources/outlook/pin")
    add_identity(home, pin.identity.name)
    return pin


def connect_slack(home: Home, secret: SlackSecret, profile: str = "slack") -> Pin:
    if not _SLACK_TOKEN.fullmatch(secret.token):
        raise BadInput("That is not a Slack user token. Copy User OAuth Token from the app's OAuth & Permissions page.")
    if rotates(secret.token) and not (
        secret.refresh_token.startswith("xoxe-") and secret.client and secret.client_secret
    ):
        raise BadInput(
            "This token rotates, so Steward also needs --client-id, the refresh token (xoxe-…) and the client secret."
        )
    pin = _pin(home, "/sources/slack/pin", SlackSignIn(profile=profile, secret=secret))
    add_identity(home, pin.identity.user)
    return pin


def rotates(token: str) -> bool:
    return token.startswith("xoxe.xoxp-")


def slack_channels(home: Home) -> list[Channel]:
    """The public and private channels that the owner has joined."""
    with running_broker(home) as broker:
        listed = broker.call("POST", "/sources/slack/channels", slack_connection(home).check)
    return sorted(map(Channel.model_validate, listed), key=lambda channel: channel.name)


def choose_channels(home: Home, wanted: Sequence[str], joined: Sequence[Channel]) -> Pin:
    """Pin these channels, by name or id, in place of those chosen before."""
    by_word = {word.lower(): channel for channel in joined for word in (channel.id, channel.name)}
    chosen = {}
    for word in (each.strip().removeprefix("#").lower() for each in wanted):
        if word not in by_word:
            near = difflib.get_close_matches(word, [channel.name for channel in joined], n=1)
            raise BadInput(
                f"You are in no channel #{word}.{f' Did you mean #{near[0]}?' if near else ''} Slack is connected; "
                "choose its channels with `steward connect slack --keep-token`."
            )
        chosen[by_word[word].id] = by_word[word].name
    return _pin(home, "/sources/slack/choice", ChannelChoice(pin=slack_connection(home).pin.digest, channels=chosen))


def slack_connection(home: Home) -> registry.Connection:
    if "slack" not in registry.connected(home):
        raise Refused("Slack is not connected. Run `steward connect slack` first.")
    return registry.connection(home, "slack")


def disconnect(home: Home, source: Source) -> str:
    """Remove the secret and the pin, and say how to revoke the grant. What was collected stays."""
    with home.lock("jobs"), running_broker(home) as broker:
        if not any([broker.call("DELETE", f"/sources/{source}"), registry.remove(home, source)]):
            raise BadInput(f"{source.title()} is not connected. `steward connect {source}` connects it.")
    return HOW_TO_REVOKE[source]


def _pin(home: Home, route: str, request: Closed | None = None) -> Pin:
    """No sync runs meanwhile, as it would take the new pin for a swap."""
    with home.lock("jobs"), running_broker(home) as broker:
        pin = Pin.model_validate(broker.call("POST", route, request))
        registry.record(home, pin)
    return pin

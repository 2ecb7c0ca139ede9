"""Reading Slack. Identity is verified before a token's first read, and scopes on every response."""

import json
import time
from collections.abc import Iterator
from typing import Any

from steward_broker.providers.pinning import check_identity, check_scopes
from steward_broker.providers.pins import Pinned, make_pin, store_renewed
from steward_broker.providers.profiles import Profile
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.session import Permit, ProviderResponse, own_limits
from steward_broker.providers.slack_api import SlackReply, call
from steward_broker.providers.targets import DIRECT_TYPES, slack_call
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.pins import Channel, Identity, Pin, SlackSecret, Verdict
from steward_protocol.reads import Read

_RENEW_BEFORE_SECONDS = 600
_MOST_LIST_PAGES = 100
_PAGED = {"conversations.history", "conversations.replies", "users.conversations", "users.list"}
_SIGNED_OUT = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
_NOT_RENEWED = {"invalid_refresh_token", "invalid_grant", "invalid_client_id", "bad_client_secret"}


class _Secret(SlackSecret):
    expires_at: float = 0


class SlackSession:
    def __init__(self, state: State) -> None:
        self._state = state
        self._verified: tuple[str, str, Identity] | None = None  # The pin's digest, the token, and who that is.
        self._direct: set[str] = set()

    def verify(self, pinned: Pinned) -> Verdict:
        self._verified = None
        return Verdict(actual=self._token(pinned)[1])

    def read(self, pinned: Pinned, untrusted_read: Read, permit: Permit) -> ProviderResponse:
        method, arguments = slack_call(untrusted_read.target)
        if method in _PAGED:
            arguments["limit"] = str(untrusted_read.page_size)
        if method.startswith("conversations.") and not self._may_read(pinned, arguments.get("channel", "")):
            raise Refusal("channel_not_chosen")
        reply, identity = self._call(pinned, permit, method, arguments)
        # An error may come without scopes, so nothing of it is passed on but its code.
        data = {"ok": False, "error": reply.error} if reply.error else reply.data
        return ProviderResponse(reply.status, json.dumps(data), reply.retry_after, identity)

    def channels(self, pinned: Pinned) -> list[Channel]:
        """Those that the owner has joined. A user token could read other public ones too, so they are not offered."""
        return [
            Channel(id=each["id"], name=str(each.get("name", each["id"])), private=bool(each.get("is_private")))
            for each in self._conversations(pinned, f"public_channel,private_channel,{DIRECT_TYPES}")
            if not _is_direct(each)
        ]

    def _may_read(self, pinned: Pinned, channel: str) -> bool:
        """An id's first letter does not tell a group DM from a private channel, so Slack is asked."""
        if channel not in pinned.pin.channels and channel not in self._direct:
            self._direct = {each["id"] for each in self._conversations(pinned, DIRECT_TYPES) if _is_direct(each)}
        return channel in pinned.pin.channels or channel in self._direct

    def _conversations(self, pinned: Pinned, types: str) -> Iterator[dict[str, Any]]:
        arguments = {"types": types, "limit": "999"}
        for _ in range(_MOST_LIST_PAGES):
            reply, _ = self._call(pinned, _own(self._state, pinned.profile), "users.conversations", arguments)
            yield from (each for each in _succeeded(reply).get("channels", []) if "id" in each)
            arguments["cursor"] = (reply.data.get("response_metadata") or {}).get("next_cursor", "")
            if not arguments["cursor"]:
                return
        raise Refusal("server_error", f"Slack's list of conversations is over {_MOST_LIST_PAGES} pages long.", 502)

    def _call(
        self, pinned: Pinned, permit: Permit, method: str, arguments: dict[str, str]
    ) -> tuple[SlackReply, Identity]:
        token, identity = self._token(pinned)
        reply = call(pinned.profile.api, token, permit, method, arguments)
        verified, self._verified = self._verified, None
        if reply.error == "token_expired":  # Sooner than Slack said. It is renewed, and the read is made again.
            self._token(pinned)
            raise Refusal("token_renewed", status=429, retry_after=0)
        if reply.error in _SIGNED_OUT:
            raise CredentialRefused("sign_in_needed", f"Slack no longer accepts it ({reply.error})")
        if reply.scopes or not reply.error:
            identity = identity.model_copy(update={"scopes": reply.scopes})
            check_scopes(identity, required=pinned.profile.required_scopes, allowed=pinned.pin.allowed_scopes)
        self._verified = verified
        return reply, identity

    def _token(self, pinned: Pinned) -> tuple[str, Identity]:
        secret = _Secret.model_validate_json(pinned.secret)
        due = bool(secret.refresh_token) and time.time() >= secret.expires_at - _RENEW_BEFORE_SECONDS
        if not due and self._verified and self._verified[:2] == (pinned.pin.digest, secret.token):
            return self._verified[1:]
        self._verified, self._direct = None, set()
        permit = _own(self._state, pinned.profile)
        reply = None if due else call(pinned.profile.api, secret.token, permit, "auth.test", {})
        if reply is None or (reply.error == "token_expired" and secret.refresh_token):
            secret = self._renew(pinned, permit)
            reply = call(pinned.profile.api, secret.token, permit, "auth.test", {})
        identity = _identity(reply, secret, pinned.profile)
        check_identity(identity, pinned.pin.identity)
        self._verified = (pinned.pin.digest, secret.token, identity)
        return secret.token, identity

    def _renew(self, pinned: Pinned, permit: Permit) -> _Secret:
        """A refresh token works once. The source's lock is held, and the new one is stored before anything else."""
        secret = _Secret.model_validate_json(pinned.secret)
        form = {"client_id": secret.client, "client_secret": secret.client_secret, "grant_type": "refresh_token"}
        reply = call(
            pinned.profile.api, None, permit, "oauth.v2.access", form | {"refresh_token": secret.refresh_token}
        )
        if reply.error in _NOT_RENEWED | _SIGNED_OUT:
            raise CredentialRefused("sign_in_needed", f"Slack would not renew it ({reply.error})")
        renewed = _succeeded(reply)
        tokens = {"token": renewed["access_token"], "refresh_token": renewed["refresh_token"]}
        secret = secret.model_copy(update=tokens | {"expires_at": time.time() + renewed["expires_in"]})
        store_renewed(self._state, pinned, secret.model_dump_json())
        return secret


def sign_in(state: State, name: str, profile: Profile, given: SlackSecret) -> Pin:
    if given.token.removeprefix("xoxe.").startswith("xoxb-"):
        raise CredentialRefused("bot_token", "it is a bot's token, not yours")
    reply = call(profile.api, given.token, _own(state, profile), "auth.test", {})
    identity = _identity(reply, given, profile)
    secret = _Secret(**given.model_dump(), expires_at=time.time() + reply.data.get("expires_in", 0))
    return make_pin(state, name, profile, identity, secret.model_dump_json())


def _identity(reply: SlackReply, secret: SlackSecret, profile: Profile) -> Identity:
    if reply.error in _SIGNED_OUT:
        raise CredentialRefused("sign_in_needed", f"Slack does not accept it ({reply.error})")
    test = _succeeded(reply)
    if not all(isinstance(test.get(name), str) and test[name] for name in ("team_id", "user_id")):
        raise CredentialRefused("no_identity", "Slack did not say whose token it is")
    name = f"{test.get('user', test['user_id'])} in {test.get('team', test['team_id'])}"
    actual = Identity(
        client=secret.client, tenant=test["team_id"], user=test["user_id"], name=name, scopes=reply.scopes
    )
    if test.get("bot_id"):
        raise CredentialRefused("bot_token", "it is a bot's token, not yours", actual)
    check_scopes(actual, required=profile.required_scopes, allowed=profile.allowed_scopes)
    return actual


def _succeeded(reply: SlackReply) -> dict[str, Any]:
    if reply.status == 429:
        wait = reply.retry_after or 60
        raise Refusal("rate_limit", f"Slack asked Steward to wait {wait} s. Try again then.", 429, retry_after=wait)
    if reply.error:
        raise Refusal("server_error", f"Slack answered with an error ({reply.error}). Try again later.", 502)
    return reply.data


def _own(state: State, profile: Profile) -> Permit:
    return lambda method, url: own_limits(state, profile)


def _is_direct(conversation: dict[str, Any]) -> bool:
    return bool(conversation.get("is_im") or conversation.get("is_mpim"))

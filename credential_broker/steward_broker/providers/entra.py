"""msal, set up to reach the profile's authority and nothing else, and the identity in what it returns."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import msal
from msal.exceptions import MsalError

from steward_broker.providers.pinning import check_identity, check_scopes, graph_scopes
from steward_broker.providers.profiles import Profile
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.session import unsupported_library
from steward_broker.refusal import Refusal
from steward_broker.upstream import fetch
from steward_protocol.pins import Identity
from steward_protocol.policy import Limits, origin_of

_PERSONAL_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"
# Any other error says nothing about the credential.
_REFUSALS = {"invalid_grant", "interaction_required", "consent_required", "invalid_client", "unauthorized_client"}
_PASSING_ERRORS = {"temporarily_unavailable", "server_error"}
_PASSING_CODES = (50087, 50196, 90012, 90024, 90033, 90055, 90090)  # Entra's timeouts, throttles and outages.
_MAX_ADDRESSES = 300


@dataclass(frozen=True)
class _Response:
    status_code: int
    text: str
    headers: Mapping[str, str]

    def json(self) -> Any:
        return json.loads(self.text)

    def raise_for_status(self) -> None:
        if self.status_code >= 400:
            raise Refusal("server_error", f"Microsoft's sign-in answered {self.status_code}. Try again later.", 502)


class _Client:
    """msal's `http_client`. It checks no ID token's signature, so trust rests on which host this talks to."""

    def __init__(self, authority: str, limits: Limits) -> None:
        self._authority, self._limits = authority, limits
        self.as_msal_needs_it = "https://" + authority.partition("://")[2]  # It refuses http, even on loopback.
        self.last_answer: str | None = None

    def get(self, url: str, params: Any = None, headers: Any = None, **_: Any) -> _Response:
        return self._send("GET", url, params, headers or {}, None)

    def post(self, url: str, params: Any = None, data: Any = None, headers: Any = None, **_: Any) -> _Response:
        form = urlencode({name: value for name, value in (data or {}).items() if value is not None})
        headers = {**(headers or {}), "Content-Type": "application/x-www-form-urlencoded"}
        return self._send("POST", url, params, headers, form.encode())

    def close(self) -> None:
        """The connections are the broker's."""

    def _send(self, method: str, url: str, params: Any, headers: dict[str, str], content: bytes | None) -> _Response:
        url = url.replace(self.as_msal_needs_it, self._authority, 1)
        if not url.startswith(f"{self._authority}/"):
            raise Refusal("host_not_allowed", f"Sign-in was sent on to a host other than {self._authority}.")
        url += f"?{urlencode(params)}" if params else ""
        reply = fetch(method, url, self._limits, headers=headers, content=content)
        response = _Response(reply.status, reply.body.decode(errors="replace"), reply.headers)
        if reply.status == 429 or reply.status >= 500:
            response.raise_for_status()
        self.last_answer = response.text
        return response


@dataclass(frozen=True)
class Account:
    identity: Identity
    addresses: list[str]


def application(profile: Profile, limits: Limits, client: str, tenant: str, cache: str = "") -> Any:
    """msal looks its endpoints up as it starts. It gets the refresh token only if that went through our client."""
    token_cache = msal.SerializableTokenCache()
    http_client = _Client(profile.authority, limits)
    app = msal.PublicClientApplication(
        client,
        authority=f"{http_client.as_msal_needs_it}/{tenant}",
        instance_discovery=False,  # Otherwise msal calls login.microsoftonline.com, whatever the cloud.
        http_client=http_client,
        token_cache=token_cache,
    )
    if http_client.last_answer is None:
        raise unsupported_library("msal")
    token_cache.deserialize(cache)
    app.broker_client = http_client
    return app


def renew(app: Any, scopes: list[str]) -> Mapping[str, Any]:
    """Spend the refresh token. The result has an access token, or else Entra's reason for giving none."""
    app.broker_client.last_answer = None
    if not (accounts := app.get_accounts()):
        return {"error": "invalid_grant", "error_description": "no account is signed in"}
    return checked(app, app.acquire_token_silent_with_error(scopes, accounts[0], force_refresh=True) or {})


def checked(app: Any, result: Mapping[str, Any]) -> Mapping[str, Any]:
    """Refuse a token that did not just come from the authority, and raise an outage as one."""
    if "access_token" in result:
        answer = json.loads(app.broker_client.last_answer or "{}")
        if any(answer.get(name) != result.get(name) for name in ("access_token", "scope")):
            raise unsupported_library("msal")
    elif (
        not result.get("error")
        or result["error"] in _PASSING_ERRORS
        or any(code in _PASSING_CODES for code in result.get("error_codes") or ())
    ):
        raise outage(result)
    return result


def is_refusal(result: Mapping[str, Any]) -> bool:
    return result.get("error") in _REFUSALS


def outage(result: Mapping[str, Any]) -> Refusal:
    return Refusal("server_error", f"Microsoft's sign-in is not working ({error_in(result)}). Try again later.", 502)


@contextmanager
def explaining_msal() -> Iterator[None]:
    try:
        yield
    except (ValueError, RuntimeError, KeyError, MsalError) as error:
        if isinstance(cause := error.__cause__ or error.__context__, Refusal):
            raise cause from None
        # Not msal's own text, which can quote a token response.
        message = "Microsoft's sign-in gave an answer that cannot be used. Check the tenant and the cloud."
        raise Refusal("unusable_answer", message, 502) from None


def error_in(result: Mapping[str, Any]) -> str:
    """Entra's AADSTS sentence, without the trace ids that follow it."""
    description = str(result.get("error_description") or result.get("error") or "it gave no token")
    return description.splitlines()[0].partition(" Trace ID")[0][:300].rstrip(". ")


def verified_account(
    result: Mapping[str, Any], profile: Profile, limits: Limits, pinned: Identity | None = None
) -> Account:
    """Check a fresh token response. The access token is opaque, and is first used once all else has passed."""
    claims = result.get("id_token_claims") or {}
    if not all(isinstance(claims.get(name), str) and claims[name] for name in ("aud", "tid", "oid")):
        raise CredentialRefused("no_identity", "Microsoft did not say whose token it is")
    actual = Identity(
        client=claims["aud"].lower(),
        tenant=claims["tid"].lower(),
        user=claims["oid"].lower(),
        name=str(claims.get("preferred_username") or claims["oid"]),
        scopes=graph_scopes(result.get("scope"), origin_of(profile.api)),
    )
    check_scopes(actual, required=profile.required_scopes, allowed=profile.allowed_scopes)
    if pinned:
        check_identity(actual, pinned.model_copy(update={"mailbox": ""}))
    me = _profile_of(result["access_token"], profile, limits)
    actual = actual.model_copy(update={"mailbox": me["id"].lower()})
    if pinned:
        check_identity(actual, pinned)
    elif actual.tenant != _PERSONAL_ACCOUNTS and actual.mailbox != actual.user:
        raise CredentialRefused("other_user", "Graph says that it acts for someone other than who signed in", actual)
    return Account(actual, _addresses(me))


def _profile_of(token: str, profile: Profile, limits: Limits) -> dict[str, Any]:
    url = f"{profile.api}/me?$select=id,mail,proxyAddresses"
    reply = fetch("GET", url, limits, headers={"Authorization": f"Bearer {token}"})
    if reply.status in (401, 403):
        raise CredentialRefused("sign_in_needed", f"Graph does not accept it (status {reply.status})")
    if reply.status != 200 or not isinstance(me := reply.json(), dict) or not isinstance(me.get("id"), str):
        raise Refusal("server_error", f"Graph did not say whose mailbox it is ({reply.status}). Try again later.", 502)
    return me


def _addresses(me: Mapping[str, Any]) -> list[str]:
    """`proxyAddresses` also holds SIP and X.500 names, which receive no mail from outside."""
    proxies = me["proxyAddresses"] if isinstance(me.get("proxyAddresses"), list) else []
    entries = [str(each).lower() for each in (f"smtp:{me.get('mail')}", *proxies[:_MAX_ADDRESSES])]
    return sorted({each.removeprefix("smtp:") for each in entries if each.startswith("smtp:") and "@" in each})

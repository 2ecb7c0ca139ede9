"""Reading Outlook with a token that was verified when it was issued."""

import time
from dataclasses import dataclass, field

from steward_broker.providers import entra
from steward_broker.providers.pins import Pinned, store_renewed
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.session import Permit, ProviderResponse, own_limits, seconds_to_wait
from steward_broker.providers.targets import graph_urls
from steward_broker.state import State
from steward_broker.upstream import fetch
from steward_protocol.pins import Identity, Verdict
from steward_protocol.policy import Limits
from steward_protocol.reads import Read

_RENEW_BEFORE_SECONDS = 300


@dataclass(frozen=True)
class _Verified:
    pin: str
    identity: Identity
    addresses: list[str]
    renew_at: float
    token: str = field(repr=False)


class OutlookSession:
    """msal's cached access tokens are never used: a cache hit says nothing of scopes or identity."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._verified: _Verified | None = None

    def verify(self, pinned: Pinned) -> Verdict:
        verified = self._refresh(pinned)
        return Verdict(actual=verified.identity, addresses=verified.addresses)

    def read(self, pinned: Pinned, untrusted_read: Read, permit: Permit) -> ProviderResponse:
        url, as_listed = graph_urls(untrusted_read.target, pinned.profile.api, pinned.pin.identity)
        limits = permit("GET", as_listed)
        verified = self._verified
        if verified is None or verified.pin != pinned.pin.digest or time.time() >= verified.renew_at:
            verified = self._refresh(pinned)
        answer = _get(url, limits, verified, untrusted_read.page_size)
        if answer.status == 401:
            answer = _get(url, limits, self._refresh(pinned), untrusted_read.page_size)
        if answer.status == 401:
            raise CredentialRefused("sign_in_needed", "Graph does not accept it (401), or the account has no mailbox")
        return answer

    def _refresh(self, pinned: Pinned) -> _Verified:
        self._verified = None
        profile, expected = pinned.profile, pinned.pin.identity
        limits = own_limits(self._state, profile)
        with entra.explaining_msal():
            app = entra.application(profile, limits, expected.client, expected.tenant, pinned.secret)
            result = entra.renew(app, profile.required_scopes)
        if entra.is_refusal(result):
            raise CredentialRefused("sign_in_needed", f"Microsoft would not renew it ({entra.error_in(result)})")
        if "access_token" not in result:
            raise entra.outage(result)
        account = entra.verified_account(result, profile, limits, expected)
        # Stored only now, so a refused token is never kept. The older refresh token stays valid meanwhile.
        store_renewed(self._state, pinned, app.token_cache.serialize())
        renew_at = time.time() + int(result.get("expires_in", 0)) - _RENEW_BEFORE_SECONDS
        self._verified = _Verified(
            pinned.pin.digest, account.identity, account.addresses, renew_at, result["access_token"]
        )
        return self._verified


def _get(url: str, limits: Limits, verified: _Verified, page_size: int) -> ProviderResponse:
    prefer = f'odata.maxpagesize={page_size}, IdType="ImmutableId", outlook.body-content-type="html"'
    reply = fetch("GET", url, limits, headers={"Authorization": f"Bearer {verified.token}", "Prefer": prefer})
    return ProviderResponse(
        reply.status, reply.body.decode(errors="replace"), seconds_to_wait(reply.headers), verified.identity
    )

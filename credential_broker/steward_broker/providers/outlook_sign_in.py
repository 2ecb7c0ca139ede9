"""Signing in to Outlook, in steps, so that the core can show the owner where to go."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

from msal.oauth2cli.authcode import AuthCodeReceiver

from steward_broker.providers import entra
from steward_broker.providers.pins import make_pin
from steward_broker.providers.profiles import Profile
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.session import own_limits
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_broker.upstream import fetch
from steward_protocol.pins import SIGN_IN_SECONDS, Identity, Invitation, OutlookSignIn, Pin

_ADVICE = {
    "AADSTS65001": "An administrator must grant consent for Mail.Read; see docs/connecting.md.",
    "AADSTS90094": "An administrator must grant consent for Mail.Read; see docs/connecting.md.",
    "AADSTS7000218": "Turn on 'Allow public client flows' for the app, or sign in with the browser.",
    "AADSTS50011": "Give the app the redirect address http://localhost, as a desktop application.",
    "AADSTS53003": "Your organisation blocks this way of signing in. Try the browser, or ask your administrator.",
    "AADSTS700016": "Check --client-id and --tenant against the app's Overview page.",
}
# Exchange Online's name as a resource, by the cloud's Graph host. No request is sent to it.
_EXCHANGE = {
    "graph.microsoft.us": "https://outlook.office365.us",
    "dod-graph.microsoft.us": "https://outlook-dod.office365.us",
    "microsoftgraph.chinacloudapi.cn": "https://partner.outlook.cn",
}
_WORLDWIDE_EXCHANGE = "https://outlook.office365.com"


class SignIn:
    def __init__(self, state: State, request: OutlookSignIn, profile: Profile) -> None:
        self._state, self._request, self._profile = state, request, profile
        self._limits = own_limits(state, profile)
        self._receiver: Any = None
        self._verified: Identity | None = None
        with entra.explaining_msal():
            self._app = entra.application(profile, self._limits, request.client, request.tenant)
            self._flow = self._device_flow() if request.device_code else self._browser_flow()
        self.invitation = Invitation(
            url=self._flow.get("auth_uri") or self._flow["verification_uri"], user_code=self._flow.get("user_code")
        )

    def wait(self) -> None:
        """Wait for the owner, and verify what they were given."""
        with entra.explaining_msal():
            result = self._from_browser() if self._receiver else self._app.acquire_token_by_device_flow(self._flow)
            entra.checked(self._app, result)
        if "access_token" not in result:
            raise _failure(result)
        identity = entra.verified_account(result, self._profile, self._limits).identity
        if identity.client != self._request.client:
            raise CredentialRefused("other_client", f"it was issued to the app {identity.client}", identity)
        if self._request.tenant_is_id and identity.tenant != self._request.tenant:
            raise CredentialRefused("other_tenant", f"it belongs to the tenant {identity.tenant}", identity)
        self._refuse_exchange_consent(identity)
        self._require_mailbox(result["access_token"], identity)
        self._verified = identity

    def pin(self) -> Pin:
        if self._verified is None:
            raise Refusal("not_signed_in", "Nobody has signed in yet. Run `steward connect outlook`.", 409)
        secret = self._app.token_cache.serialize()
        return make_pin(self._state, self._request.profile, self._profile, self._verified, secret)

    def _refuse_exchange_consent(self, identity: Identity) -> None:
        """The refresh token also serves Exchange (SMTP, IMAP, EWS), whose scopes never show in a Graph token.

        So one is asked for, with a copy of the cache that is then dropped. Entra refuses if nothing was consented.
        """
        exchange = _EXCHANGE.get(urlsplit(self._profile.api).netloc, _WORLDWIDE_EXCHANGE)
        cache = self._app.token_cache.serialize()
        with entra.explaining_msal():
            copy = entra.application(self._profile, self._limits, identity.client, identity.tenant, cache)
            result = entra.renew(copy, [f"{exchange}/.default"])
        if "access_token" not in result:
            return
        granted = {each.rpartition("/")[2] for each in unquote(str(result.get("scope", ""))).lower().split()}
        extra = granted - {".default", *(each.lower() for each in self._profile.allowed_scopes)}
        if extra or not granted:
            named = ", ".join(sorted(extra)) or "unnamed scopes"
            raise CredentialRefused("extra_scope", f"its app is also allowed {named} in Exchange Online", identity)

    def _require_mailbox(self, token: str, identity: Identity) -> None:
        """A guest or an unlicensed account signs in like any other. This asks for the inbox's id and no mail."""
        url = f"{self._profile.api}/me/mailFolders/inbox?$select=id"
        headers = {"Authorization": f"Bearer {token}", "Prefer": 'IdType="ImmutableId"'}
        status = fetch("GET", url, self._limits, headers=headers).status
        if status in (401, 403, 404):
            raise Refusal(
                "no_mailbox",
                f"{identity.name} has no mailbox that Graph will open ({status}): it may be a guest, lack an Exchange "
                "Online licence, or keep its mail on premises. Sign in with your own organisation's account and "
                "--tenant, or import exported mail with `steward import`.",
                409,
            )
        if status != 200:
            raise Refusal("server_error", f"Graph could not open the mailbox ({status}). Try again later.", 502)

    def _device_flow(self) -> Any:
        flow = self._app.initiate_device_flow(self._profile.required_scopes)
        if "user_code" not in flow:
            raise _failure(flow)
        return flow

    def _browser_flow(self) -> Any:
        try:
            self._receiver = AuthCodeReceiver(port=self._request.port)
        except OSError:
            raise Refusal("port_taken", f"Port {self._request.port} is in use. Choose another --port.", 409) from None
        return self._app.initiate_auth_code_flow(
            self._profile.required_scopes,
            redirect_uri=f"http://localhost:{self._receiver.get_port()}",
            response_mode="form_post",
            prompt="select_account",
        )

    def _from_browser(self) -> Any:
        with self._receiver as receiver:
            response = receiver.get_auth_response(timeout=SIGN_IN_SECONDS, state=self._flow["state"])
        if response is None:
            return {"error": f"nobody signed in within {SIGN_IN_SECONDS // 60} minutes"}
        return self._app.acquire_token_by_auth_code_flow(self._flow, response)


def _failure(result: Mapping[str, Any]) -> Refusal:
    error = entra.error_in(result)
    advice = _ADVICE.get(error.partition(":")[0], "Run `steward connect outlook` to try again.")
    return Refusal("sign_in_failed", f"Microsoft did not sign you in ({error}). {advice}")

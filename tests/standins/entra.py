"""Entra's sign-in endpoints. As with the real ones, a token carries every scope that was ever consented."""

import base64
import hashlib
import json
import secrets
import time

from tests.standins.loopback import Loopback, Reply

CLIENT = "11111111-1111-4111-8111-111111111111"
TENANT = "22222222-2222-4222-8222-222222222222"
USER = "33333333-3333-4333-8333-333333333333"
PERSONAL = "9188040d-6c67-4c5b-b112-36a304b66dad"  # The tenant of every personal account.
EXCHANGE = "https://outlook.office365.com"
SOMEONE_ELSE = "99999999-9999-4999-8999-999999999999"


def _encoded(raw):
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


class Entra(Loopback):
    def __init__(self):
        super().__init__()
        self.client, self.tenant, self.user = CLIENT, TENANT, USER
        self.consented = ["Mail.Read", "User.Read", "openid", "profile", "email"]
        self.exchange_consented = []  # A Graph token never shows these, and the same refresh token serves them.
        self.spell = " ".join  # Turns the scopes into the response's `scope`. None leaves the field out.
        self.gives_id_token = True
        self.lifetime = 3600
        self.access_tokens = {}  # To the user that each acts for.
        self.refresh_tokens = []
        self._codes = {}

    def answer(self, call):
        tenant, _, endpoint = call.path.lstrip("/").partition("/")
        base = f"{self.url}/{tenant}/oauth2/v2.0"
        match call.method, endpoint:
            case "GET", "v2.0/.well-known/openid-configuration":
                secure = base.replace("http:", "https:")  # msal takes no other. The broker maps it back on loopback.
                for_msal = {
                    "token_endpoint": f"{secure}/token",
                    "device_authorization_endpoint": f"{secure}/devicecode",
                }
                return Reply({"authorization_endpoint": f"{base}/authorize", **for_msal})
            case "GET", "oauth2/v2.0/authorize":
                return self._authorize(call.arguments)
            case "POST", "oauth2/v2.0/devicecode":
                codes = {"device_code": "device", "user_code": "WXYZ1234", "interval": 1, "expires_in": 60}
                return Reply({**codes, "verification_uri": f"{self.url}/devicelogin"})
            case "POST", "oauth2/v2.0/token":
                return self._token(call.arguments)
        self.writes.append(call)
        return Reply({}, 404)

    def _authorize(self, asked):
        """What the sign-in page would have the browser post back."""
        if (asked["response_mode"], asked["code_challenge_method"]) != ("form_post", "S256"):
            return _error("invalid_request", "AADSTS9002325: Proof Key for Code Exchange is required.")
        self._codes[code := secrets.token_hex(8)] = asked
        return Reply({"action": asked["redirect_uri"], "form": {"code": code, "state": asked["state"]}})

    def _token(self, form):
        claims = {"aud": self.client, "tid": self.tenant, "oid": self.user, "sub": self.user}
        if form["grant_type"] == "authorization_code":
            asked = self._codes.pop(form["code"])
            if _encoded(hashlib.sha256(form["code_verifier"].encode()).digest()) != asked["code_challenge"]:
                return _error("invalid_grant", "AADSTS501481: The code verifier does not match.")
            claims["nonce"] = asked["nonce"]
        elif form["grant_type"] == "refresh_token" and form["refresh_token"] not in self.refresh_tokens:
            return _error("invalid_grant", "AADSTS50173: The provided grant has expired due to it being revoked.")
        scopes = self.consented
        if f"{EXCHANGE}/" in form.get("scope", ""):
            if not self.exchange_consented:
                return _error("invalid_grant", "AADSTS65001: The user or administrator has not consented.")
            scopes = [f"{EXCHANGE}/{each}" for each in (*self.exchange_consented, ".default")]
        claims |= {"preferred_username": "ada@firm.example", "exp": int(time.time()) + 3600, "iss": self.url}
        self.access_tokens[access := f"opaque-access-{secrets.token_hex(12)}"] = self.user
        self.refresh_tokens.append(refresh := f"opaque-refresh-{secrets.token_hex(12)}")
        response = {
            "token_type": "Bearer",
            "access_token": access,
            "refresh_token": refresh,
            "expires_in": self.lifetime,
            "client_info": _encoded(json.dumps({"uid": self.user, "utid": self.tenant}).encode()),
        }
        if self.gives_id_token:
            response["id_token"] = f"{_encoded(b'{}')}.{_encoded(json.dumps(claims).encode())}."
        if self.spell:
            response["scope"] = self.spell(scopes)
        return Reply(response)


def _error(code, description):
    return Reply({"error": code, "error_description": description}, 400)

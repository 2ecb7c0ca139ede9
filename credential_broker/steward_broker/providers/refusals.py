"""Why a credential is refused, and what the owner can do about it."""

from steward_protocol.pins import Identity, Reason, Verdict
from steward_protocol.reads import Source

_RECONNECT = "If you did not change this, find out who did. Then run `steward connect {source}`."
_REMOVE_SCOPE = {
    "outlook": "A token carries every permission ever granted to its app. In Entra, revoke the extra permission's "
    "consent or register an app for Steward alone, then run `steward connect outlook`.",
    "slack": "Slack keeps every scope that an app was ever given. Revoke the app's tokens, remove the scope and "
    "reinstall it, then run `steward connect slack`.",
}
_REMEDIES: dict[Reason, str] = {
    "missing_scope": "Add it to the app, have it approved, and run `steward connect {source}`.",
    "no_scope_information": "Check that no proxy alters the service's answers, then run `steward verify`.",
    "bot_token": "Run `steward connect slack` with the User OAuth Token, which starts with xoxp- or xoxe.xoxp-.",
    "edited_profile": "Put the file back, or review it and run `steward connect {source}` to pin it again.",
    "sign_in_needed": "Run `steward connect {source}` to sign in again.",
}


class CredentialRefused(Exception):
    """The credential is not, or cannot be shown to be, the pinned read-only one."""

    def __init__(self, reason: Reason, finding: str, actual: Identity | None = None) -> None:
        super().__init__(finding)
        self.reason: Reason = reason
        self.actual = actual

    def verdict(self, source: Source) -> Verdict:
        remedy = _REMOVE_SCOPE[source] if self.reason == "extra_scope" else _REMEDIES.get(self.reason, _RECONNECT)
        problem = f"The {source.title()} credential was refused: {self}. {remedy.format(source=source)}"
        return Verdict(actual=self.actual, refused=self.reason, problem=problem)

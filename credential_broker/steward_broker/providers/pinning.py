"""The rules that hold a credential to its pin."""

from collections.abc import Iterable
from urllib.parse import unquote

from steward_broker.providers.refusals import CredentialRefused
from steward_protocol.pins import Identity, Reason

_PINNED: dict[str, Reason] = {
    "client": "other_client",
    "tenant": "other_tenant",
    "user": "other_user",
    "mailbox": "other_user",
}


def graph_scopes(granted: object, resource: str) -> list[str]:
    """Entra's `scope` as bare, lower-case names. A scope of any other resource keeps its prefix, so it is extra."""
    if not isinstance(granted, str):
        return []
    names = {each.removeprefix(f"{resource.lower()}/") for each in unquote(granted).lower().split()}
    return sorted(names - {".default", ""})  # `.default` names no permission: those that it stands for are listed.


def slack_scopes(header: str | None) -> list[str]:
    return sorted(set((header or "").lower().replace(",", " ").split()))


def check_scopes(actual: Identity, *, required: Iterable[str], allowed: Iterable[str]) -> None:
    granted = set(actual.scopes)
    if not granted:
        raise CredentialRefused("no_scope_information", "the service did not say what the token may do", actual)
    if extra := sorted(granted - {each.lower() for each in allowed}):
        raise CredentialRefused("extra_scope", f"the token also allows {', '.join(extra)}", actual)
    if missing := [each for each in required if each.lower() not in granted]:
        raise CredentialRefused("missing_scope", f"the token lacks {', '.join(missing)}", actual)


def check_identity(actual: Identity, pinned: Identity) -> None:
    for part, reason in _PINNED.items():
        if (found := getattr(actual, part)) != (expected := getattr(pinned, part)):
            raise CredentialRefused(reason, f"its {part} is {found}, and the pinned one is {expected}", actual)

"""The owner's name, addresses and Slack ids."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from steward.base.errors import BadInput, Refused
from steward.store import audit
from steward.store.home import Home

_ADDRESS = re.compile(r"(?:[^<>]*<)?(?:mailto:)?([^\s@<>,;]+@[^\s@<>,;]+)>?", re.IGNORECASE)
_SLACK_ID = re.compile(r"<?@?([UW](?=[A-Z]*\d)[A-Z0-9]{2,20})>?", re.IGNORECASE)


@dataclass(frozen=True)
class Owner:
    name: str
    identities: frozenset[str]


def party_id(text: str) -> str:
    """An address or Slack user id in the form that the store uses."""
    text = text.strip()
    if len(text) <= 320 and text.isprintable():
        if address := _ADDRESS.fullmatch(text):
            return address[1].lower()
        if slack_id := _SLACK_ID.fullmatch(text):
            return slack_id[1].upper()
    raise BadInput(
        f"{text!r} is neither a mail address nor a Slack member id. "
        "In Slack, open the profile and choose Copy member ID; it looks like U012AB3CD."
    )


def own_identity(party: str, identities: Collection[str]) -> str | None:
    """The owner's identity that this one is. `ada+travel@…` is `ada@…`."""
    if party in identities:
        return party
    local, _, domain = party.rpartition("@")
    untagged = f"{local.partition('+')[0]}@{domain}"
    return untagged if untagged in identities else None


def has_owner(home: Home) -> bool:
    return home.db.execute("SELECT 1 FROM owner").fetchone() is not None


def load_owner(home: Home) -> Owner:
    rows = home.db.execute("SELECT identity, name FROM owner").fetchall()
    if not rows:
        raise Refused(
            "Steward does not know who you are yet.",
            step="Run `steward init` first.",
            web_step="Say so on the Set up page first.",
        )
    return Owner(rows[0]["name"], frozenset(row["identity"] for row in rows))


def declare_owner(home: Home, name: str, identities: Iterable[str]) -> Owner:
    """Set the owner's name and add identities. Those declared before are kept."""
    name = " ".join(name.split())
    parsed = [party_id(identity) for identity in identities]
    if not name:
        raise BadInput(
            "The name is empty.",
            step="Give it as others write it: --name 'Ada Byrne'.",
            web_step="Give it as others write it.",
        )
    with home.transaction() as db:
        changed = db.executemany(
            "INSERT OR IGNORE INTO owner VALUES (?, ?)", [(each, name) for each in parsed]
        ).rowcount
        changed += db.execute("UPDATE owner SET name = ?1 WHERE name != ?1", (name,)).rowcount
        if changed > 0:
            audit.record(home, "owner_declared", identities=len(parsed))
        return load_owner(home)

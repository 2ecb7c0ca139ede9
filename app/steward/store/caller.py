"""Who is calling: their wall (the namespace of their notes), their author name, and their permissions."""

from dataclasses import dataclass, replace
from typing import Literal

from steward.base.errors import BadInput
from steward.store import keys
from steward.store.keys import HOME_OWNER, SCOPES, Forbidden, Key, Scope

Need = Literal["read", "write", "adopt", "mail"]
MAX_USER = 200

SCOPES_FOR: dict[Need, tuple[Scope, ...]] = {
    "read": ("read", "remember"),
    "write": ("remember",),
    "adopt": ("correct",),
    "mail": ("read",),
}


@dataclass(frozen=True)
class Caller:
    wall: str
    """An owner label, or `label/user` for one user of that owner's agents. Nothing is read or written across it."""
    author: str
    scopes: tuple[Scope, ...]
    key: int | None = None

    @classmethod
    def of(cls, key: Key) -> "Caller":
        """The caller for a key. Its writes count as an agent's, whatever its name and scopes."""
        return cls(key.owner, f"agent:{key.name}", key.scopes, key.id)

    def for_user(self, user: str | None) -> "Caller":
        if user is None:
            return self
        if not 0 < len(user) <= MAX_USER or not user.isprintable():
            raise BadInput(f"A user id must be 1 to {MAX_USER} printable characters.")
        return replace(self, wall=f"{self.wall}/{user}")

    @property
    def is_owner(self) -> bool:
        return self.author == OWNER.author

    def may(self, need: Need) -> bool:
        has_scope = any(scope in self.scopes for scope in SCOPES_FOR[need])
        return has_scope and (need != "mail" or self.wall == HOME_OWNER)

    def require(self, need: Need) -> None:
        if self.may(need):
            return
        if need == "mail" and self.wall != HOME_OWNER:
            raise Forbidden("Mail is for the home owner's keys alone. This caller reaches its own notes and board.")
        scope = SCOPES_FOR[need][0]
        raise Forbidden(f"That needs a key with the {scope} scope. Make one with `steward key create --scope {scope}`.")


OWNER = Caller(HOME_OWNER, keys.OWNER, SCOPES)
"""The person at this machine's command line or web page."""

READER = Caller(HOME_OWNER, "agent:local", ("read",))
"""An MCP client that the owner started on this machine without a key."""

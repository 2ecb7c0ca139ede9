"""What changed lately: dates that moved, blockers and decisions. `today` calls this, so it stays light."""

from dataclasses import dataclass
from datetime import datetime

from steward.home import Home
from steward.memory import claims
from steward.memory.claims import STANDING, Claim
from steward.memory.wording import headline, shortened, value_of

_WIDTH = 110


@dataclass(frozen=True)
class Change:
    kind: str
    """moved, changed, disputed, blocker, cleared or decision."""
    page: str
    subject: str
    """The page's title."""
    text: str
    at: datetime
    by: str
    ref: str


def changes_since(home: Home, since: datetime) -> list[Change]:
    """Newest first. Only what still stands, from the owner or someone known."""
    titles = dict(home.db.execute("SELECT name, title FROM pages WHERE kind = 'project'").fetchall())
    recent = claims.select(
        home,
        f"said_at BETWEEN ? AND ? AND claims.state IN {STANDING} AND trust IN ('owner', 'known')",
        (since.timestamp(), home.now().timestamp()),
    )
    changes = []
    for claim in reversed(recent):
        if claim.ref and claim.page in titles:
            before = claims.select(home, "replaced_by = ? AND claims.state = 'replaced'", (claim.id,))
            if found := _change(claim, before[-1] if before else None):
                kind, text = found
                changes.append(
                    Change(kind, claim.page, titles[claim.page], text, claim.said_at, claim.author_name, claim.ref)
                )
    return changes


def _change(claim: Claim, before: Claim | None) -> tuple[str, str] | None:
    quote = f"“{shortened(claim.text, _WIDTH)}”"
    if claim.state == "disputed":
        return "disputed", f"{headline(claim)}, but others say otherwise"
    if claim.kind in ("blocker", "decision"):
        return claim.kind, quote
    if before and before.kind == "blocker":
        return "cleared", quote
    if claim.kind == "status":
        return None
    kind = "moved" if claim.kind == "date" else "changed"
    if before and before.value and before.value != claim.value:
        return kind, f"{headline(claim)} (was {value_of(before)})"
    return (kind, headline(claim)) if claim.revises and claim.kind == "date" else None

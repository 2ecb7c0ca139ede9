"""What changed lately: dates, blockers, decisions and progress. `today` calls this, so it stays light."""

from dataclasses import dataclass
from datetime import datetime

from steward.base.fair_share import taking_turns
from steward.memory import claims
from steward.memory.ageing import is_upcoming
from steward.memory.claim_text import headline, value_of
from steward.memory.claims import STANDING, Claim
from steward.memory.topics import family, reference_numbers
from steward.store.home import Home
from steward_protocol.language.words import shortened

_WIDTH = 110
_LESSER = ("scheduled", "progress")


@dataclass(frozen=True)
class Change:
    kind: str
    """moved, changed, disputed, blocker, cleared, decision, scheduled or progress."""
    page: str
    subject: str
    """The page's title."""
    text: str
    at: datetime
    by: str
    ref: str


def changes_since(home: Home, since: datetime) -> list[Change]:
    """What still stands, from the owner or someone known. Newest first, taking turns, with lesser news last."""
    titles = dict(home.db.execute("SELECT name, title FROM pages WHERE kind = 'project'").fetchall())
    recent = claims.select(
        home,
        f"said_at BETWEEN ? AND ? AND claims.state IN {STANDING} AND trust IN ('owner', 'known')",
        (since.timestamp(), home.now().timestamp()),
    )
    changes, disputes = [], set()
    for claim in reversed(recent):
        if not claim.ref or claim.page not in titles or (claim.page, claim.key) in disputes:
            continue
        if claim.state == "disputed":
            disputes.add((claim.page, claim.key))
        if found := _dispute(home, claim) if claim.state == "disputed" else _change(home, claim):
            kind, text = found
            changes.append(
                Change(kind, claim.page, titles[claim.page], text, claim.said_at, claim.author_name, claim.ref)
            )
    return taking_turns(sorted(changes, key=lambda change: change.kind in _LESSER), lambda change: change.by)


def _dispute(home: Home, claim: Claim) -> tuple[str, str]:
    others = claims.select(
        home,
        "page = ? AND key = ? AND claims.state = 'disputed' AND claims.id != ?",
        (claim.page, claim.key, claim.id),
    )
    sides = [f"{'you say' if each.trust == 'owner' else f'{each.author_name} says'} {_said(each)}" for each in others]
    told = _quoted(claim) if family(claim.kind) == "state" else headline(claim)
    return "disputed", f"{told}, but {' and '.join(sides)}"


def _said(claim: Claim) -> str:
    return value_of(claim) if claim.value and family(claim.kind) != "state" else _quoted(claim)


def _quoted(claim: Claim) -> str:
    return f"“{shortened(claim.text, _WIDTH)}”"


def _change(home: Home, claim: Claim) -> tuple[str, str] | None:
    replaced = claims.select(home, "replaced_by = ? AND claims.state = 'replaced'", (claim.id,))
    before, quote = replaced[-1] if replaced else None, _quoted(claim)
    # A budget can be approved every month, but a numbered request only once.
    same = before and (before.kind, before.value.casefold()) == ("decision", claim.value.casefold())
    if same and claim.value and reference_numbers(claim.topic):
        return None
    if claim.kind in ("blocker", "decision"):
        return claim.kind, quote
    if before and before.kind == "blocker":
        return "cleared", quote
    if claim.kind == "status":
        return "progress", quote
    kind = "moved" if claim.kind == "date" else "changed"
    if before and before.value and before.value != claim.value:
        return kind, f"{headline(claim)} (was {value_of(before)})"
    if claim.kind == "date" and claim.revises:
        return kind, headline(claim)
    return ("scheduled", headline(claim)) if is_upcoming(claim, home.now()) and not before else None

"""The review job: follow invitations, lapse what is over or went quiet, and look again at links to priorities."""

from dataclasses import replace
from datetime import datetime

from steward.base.report import Report
from steward.base.text import count
from steward.ledger import rows
from steward.ledger.invitations import follow_invitations
from steward.ledger.lapsing import Patience, why_it_lapses
from steward.ledger.linking import relink
from steward.ledger.obligation import Obligation
from steward.store import audit
from steward.store.home import Home

_LAPSED_LATER_THAN = """
    SELECT item.id FROM obligations AS item JOIN messages ON messages.id = message
    WHERE status = 'lapsed' AND lapsed_at > ? AND lapse_reason != 'no_longer_raised'
        AND merged_into IS NULL AND state IN ('present', 'cleared')"""


def run(home: Home) -> Report:
    now, patience = home.now(), Patience(home.settings.lapse_days, home.settings.overdue_days)
    with home.transaction():
        for item in _lapsed_early(home, now, patience):
            rows.save_state(home, item.id, item.state)
            audit.record(home, "item_revived", item=item.id, reason="clock_set_back")
        invited = follow_invitations(home)
        lapsing = [(item, reason) for item in rows.load(home) if (reason := why_it_lapses(item, now, patience))]
        for item, reason in lapsing:
            rows.lapse(home, item.id, reason)
    relink(home)
    counts = {name: number for name, number in (("invitations", invited), ("lapsed", len(lapsing))) if number}
    lapsed = count(len(lapsing), "item")
    lines = {
        "invitations": f"{count(invited, 'invitation')} to answer.",
        "lapsed": f"{lapsed} lapsed as past, long overdue or quiet; `steward list --all` shows them.",
    }
    return Report(" ".join(lines[name] for name in counts), counts)


def _lapsed_early(home: Home, now: datetime, patience: Patience) -> list[Obligation]:
    """What lapsed by a clock that has since been set back, and would be open by this one, as it would then stand."""
    early = [rows.load_one(home, item) for (item,) in home.db.execute(_LAPSED_LATER_THAN, (now.timestamp(),))]
    revived = (replace(item, state=replace(item.state, status="open")) for item in early)
    return [item for item in revived if not why_it_lapses(item, now, patience)]

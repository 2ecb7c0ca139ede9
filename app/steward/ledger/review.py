"""The review job: lapse what went quiet, and look again at links to priorities."""

from dataclasses import replace

from steward.base.clock import DAY
from steward.base.report import Report
from steward.base.text import count
from steward.ledger import rows
from steward.ledger.linking import relink
from steward.ledger.obligation import Obligation
from steward.ledger.transitions import lapses
from steward.store import audit
from steward.store.home import Home


def run(home: Home) -> Report:
    days, now = home.settings.lapse_days, home.now().timestamp()
    quiet_since = now - days * DAY
    with home.transaction():
        for item in _lapsed_early(home, now, quiet_since):
            rows.save_state(home, item.id, item.state)
            audit.record(home, "item_revived", item=item.id, reason="clock_set_back")
        # What the owner added by hand has no conversation that could keep it alive, so it stays.
        quiet = [item for item in rows.load(home) if item.sources and lapses(item, quiet_since)]
        for item in quiet:
            rows.save_state(home, item.id, replace(item.state, status="lapsed"))
            audit.record(home, "item_lapsed", item=item.id, clock=int(now))
    relink(home)
    if not quiet:
        return Report()
    summary = f"{count(len(quiet), 'undated item')} lapsed after {days} quiet days; `steward list --all` shows them."
    return Report(summary, {"lapsed": len(quiet)})


def _lapsed_early(home: Home, now: float, quiet_since: float) -> list[Obligation]:
    """What lapsed by a clock that has since been set back, and would be open by this one, as it would then stand."""
    events = reversed(audit.events(home, action="item_lapsed", limit=-1))
    lapsed_at = {event.details["item"]: int(event.details.get("clock") or 0) for event in events}
    lapsed = home.db.execute(
        "SELECT item.id FROM obligations AS item JOIN messages ON messages.id = message "
        "WHERE status = 'lapsed' AND merged_into IS NULL AND state IN ('present', 'cleared')"
    ).fetchall()
    early = (rows.load_one(home, item) for (item,) in lapsed if lapsed_at.get(item, 0) > now)
    revived = (replace(item, state=replace(item.state, status="open")) for item in early)
    return [item for item in revived if not lapses(item, quiet_since)]

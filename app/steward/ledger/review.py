"""The review job: lapse what went quiet, and look again at links to priorities."""

from dataclasses import replace

from steward.audit import trail
from steward.clock import DAY
from steward.home import Home
from steward.jobs.report import Report
from steward.ledger import rows
from steward.ledger.linking import relink
from steward.ledger.transitions import lapses
from steward.wording import count


def run(home: Home) -> Report:
    days = home.settings.lapse_days
    quiet_since = home.now().timestamp() - days * DAY
    with home.transaction():
        # What the owner added by hand has no conversation that could keep it alive, so it stays.
        quiet = [item for item in rows.load(home) if item.sources and lapses(item, quiet_since)]
        for item in quiet:
            rows.save_state(home, item.id, replace(item.state, status="lapsed"))
            trail.record(home, "item_lapsed", item=item.id)
    relink(home)
    if not quiet:
        return Report()
    summary = f"{count(len(quiet), 'undated item')} lapsed after {days} quiet days; `steward list --all` shows them."
    return Report(summary, {"lapsed": len(quiet)})

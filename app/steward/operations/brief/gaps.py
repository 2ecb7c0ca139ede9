"""What Steward lacks or has not judged, so that a short list is never mistaken for a quiet day."""

from steward.base.text import count
from steward.boundary.proposals.progress import count_pending, set_aside
from steward.evidence.window import triage_since
from steward.jobs.triage import unjudged
from steward.store.home import Home

_SET_ASIDE_NAMED = 3


def gaps(home: Home, *, served: bool = False) -> list[str]:
    """A sentence or two for each. `served` words them for the web page, behind which the service is at work."""
    found = []
    newest = home.db.execute("SELECT at FROM messages ORDER BY at DESC LIMIT 1").fetchone()
    if newest is None:
        step = "Bring some in on the Set up page." if served else "Run `steward import PATH` or `steward connect`."
        found.append(f"There are no messages yet. {step}")
    elif newest["at"] < triage_since(home) and count_pending(home, "triage", since=newest["at"]):
        found.append(
            f"Every message is over {count(home.settings.triage_days, 'day')} old, so none counts as work. "
            "To reach further back, set STEWARD_TRIAGE_DAYS and `steward run`."
        )
    if pending := count_pending(home, "triage", since=triage_since(home)):
        step = "Until then, something may be missing here." if served else "Run `steward run`."
        found.append(f"Not judged yet: {count(pending, 'message')}. {step}")
    if refs := [each.ref for each in set_aside(home) if each.job == "triage"]:
        named = ", ".join(refs[-_SET_ASIDE_NAMED:])
        found.append(
            f"Set aside after three tries: {count(len(refs), 'message')} (latest: {named}). "
            "Read them with `steward get`, or `steward run --retry`."
        )
    return found + unjudged.warnings(unjudged.unjudged(home))

"""What Steward lacks or has not judged, so that a short list is never mistaken for a quiet day."""

from steward.base.text import count
from steward.boundary.proposals.progress import count_pending, set_aside
from steward.evidence.messages import newest_dated
from steward.evidence.window import triage_since
from steward.jobs.triage import unjudged
from steward.store import turns
from steward.store.home import Home

_SET_ASIDE_NAMED = 3


def gaps(home: Home, *, served: bool = False) -> list[str]:
    """A sentence or two for each. `served` words them for the web page, behind which the service is at work."""
    found = []
    if not home.db.execute("SELECT 1 FROM messages").fetchone():
        step = "Bring some in on the Set up page." if served else "Run `steward import PATH` or `steward connect`."
        found.append(f"There are no messages yet. {step}")
    elif _is_all_too_old(home):
        is_any_later = home.db.execute("SELECT 1 FROM messages WHERE at >= ?", (triage_since(home),)).fetchone()
        found.append(
            f"Every message {'with a credible date ' if is_any_later else ''}is over "
            f"{count(home.settings.triage_days, 'day')} old, so none counts as work. "
            "To reach further back, set STEWARD_TRIAGE_DAYS and `steward run`."
        )
    if pending := count_pending(home, "triage", since=triage_since(home)):
        step = "Something may be missing here." if served else "Run `steward run`."
        if not served and turns.is_running(home, "triage"):
            step = "Steward is judging now, and `steward status` shows how far it has got."
        found.append(f"Not judged yet: {count(pending, 'message')}. {step}")
    if refs := [each.ref for each in set_aside(home) if each.job == "triage"]:
        named = ", ".join(refs[-_SET_ASIDE_NAMED:])
        found.append(
            f"Set aside after three tries: {count(len(refs), 'message')} (latest: {named}). "
            "Read them with `steward get`, or `steward run --retry`."
        )
    return found + unjudged.warnings(unjudged.worth_a_warning(home))


def _is_all_too_old(home: Home) -> bool:
    """Not once the newest has been judged, as it is under a wider window: its items are then on the list."""
    newest = newest_dated(home)
    if newest is None or newest["at"] >= triage_since(home):
        return False
    return count_pending(home, "triage", since=newest["at"]) > count_pending(home, "triage", since=triage_since(home))

"""The triage job."""

from collections import Counter
from collections.abc import Iterator

from steward.base.report import Report
from steward.base.text import count
from steward.boundary.proposals.progress import count_pending, mark_pending, set_aside
from steward.boundary.proposals.routing import Routing, load_routing
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import explain_outage
from steward.evidence import messages
from steward.evidence.window import triage_since
from steward.jobs.triage import unjudged
from steward.jobs.triage.order import LONG_BACKLOG
from steward.jobs.triage.work import TriageWork, old_messages_to_rescore
from steward.ledger.preferences.job import update_rules
from steward.store import turns
from steward.store.home import Home
from steward_protocol.proposals import Judge


def run(home: Home) -> Report:
    _give_other_languages_to_the_model(home)
    old = old_messages_to_rescore(home)
    if not (pending := len(old) + count_pending(home, "triage", since=triage_since(home))):
        return Report()
    turns.expect(pending)
    aside_before = len(set_aside(home))
    unjudged_before = set(unjudged.unjudged(home))
    routing = load_routing(home)
    counts: Counter[str] = Counter()
    problems = []
    for judge in routing.judges:
        for work in _passes(home, judge, routing, old, is_long=pending > LONG_BACKLOG[judge]):
            outage = work_through(home, work, judge).outage
            counts.update(work.counts)
            if outage:
                problems.append(explain_outage(outage))
                break

    exit_code = 1 if problems else 0
    if aside := len(set_aside(home)) - aside_before:
        problems.append(
            f"Set aside after three tries: {count(aside, 'message')}. "
            "`steward audit` says why, and `steward run --retry` tries again."
        )
    # Among the new messages may be the owner's reply to someone whom a preference lowers.
    preferences = update_rules(home)
    newly_unjudged = [each for each in unjudged.unjudged(home) if each not in unjudged_before]
    lines = [*_summary(counts), *unjudged.warnings(newly_unjudged), preferences.summary]
    return Report("\n".join(filter(None, lines)) if counts["judged"] else "", dict(counts), problems, exit_code)


def _passes(home: Home, judge: Judge, routing: Routing, old: frozenset[int], *, is_long: bool) -> Iterator[TriageWork]:
    if old:
        yield TriageWork(home, judge, routing, only=old)
    if is_long and not old:  # After an upgrade the list is already there, and is scored again in order.
        yield TriageWork(home, judge, routing, only_latest=True)
    yield TriageWork(home, judge, routing)


def _summary(counts: Counter[str]) -> list[str]:
    maybes = f", {counts['maybe']:,} more as maybe" if counts["maybe"] else ""
    raised = f"{count(counts['raised'], 'item')} raised{maybes}, {counts['closed']:,} closed"
    lines = [f"Judged {count(counts['judged'], 'message')}: {raised}."]
    if counts["rescored"]:
        lines.append(
            f"Scored {count(counts['rescored'], 'open item')} again after the upgrade: "
            f"{counts['moved_to_maybe']:,} moved to `steward maybe`."
        )
    return lines


def _give_other_languages_to_the_model(home: Home) -> None:
    """Once a model is connected, it reads what the built-in judge could not."""
    foreign = [each.id for each in unjudged.unjudged(home) if each.reason == "language"]
    routing = load_routing(home) if foreign else Routing(("builtin",))
    if readable := [each.id for each in messages.by_id(home, foreign) if routing.judge_for(each) == "model"]:
        with home.transaction():
            mark_pending(home, "triage", readable)

"""The triage job."""

from collections import Counter

from steward.base.report import Report
from steward.base.text import count
from steward.boundary.proposals.progress import count_pending, set_aside
from steward.boundary.proposals.routing import load_routing
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import explain_outage
from steward.evidence.window import triage_since
from steward.jobs.triage.work import TriageWork
from steward.store.home import Home


def run(home: Home) -> Report:
    if not count_pending(home, "triage", since=triage_since(home)):
        return Report()
    aside_before = len(set_aside(home))
    routing = load_routing(home)
    counts: Counter[str] = Counter()
    problems = []
    for judge in routing.judges:
        work = TriageWork(home, judge, routing)
        if outage := work_through(home, work, judge).outage:
            problems.append(explain_outage(outage))
        counts.update(work.counts)

    exit_code = 1 if problems else 0
    if aside := len(set_aside(home)) - aside_before:
        problems.append(
            f"Set aside after three tries: {count(aside, 'message')}. "
            "`steward audit` says why, and `steward run --retry` tries again."
        )
    summary = f"Judged {count(counts['judged'], 'message')}: {count(counts['raised'], 'item')} raised, "
    summary += f"{counts['closed']:,} closed."
    return Report(summary if counts["judged"] else "", dict(counts), problems, exit_code)

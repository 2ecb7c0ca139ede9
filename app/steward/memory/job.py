"""The memory job: read back edits, find people and projects, judge new messages, and write the pages."""

from steward.base.report import Report
from steward.base.text import count
from steward.boundary.proposals.progress import count_pending, mark_pending, set_aside, skip_bulk
from steward.boundary.proposals.routing import load_routing
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import explain_outage
from steward.memory import discovery, page_files, watermarks
from steward.memory.work import MemoryWork
from steward.store import turns
from steward.store.home import Home

_RULES = "2"


def run(home: Home) -> Report:
    edits = page_files.read_edits(home)
    _upgrade(home)
    _prepare(home)
    try:
        stored, problems = _judge(home) if count_pending(home, "memory") else (0, [])
    finally:
        refreshed = page_files.Refreshed() if turns.is_paused() else page_files.refresh(home)
    counts = {"claims": stored, "corrections": edits.corrections + refreshed.corrections, "pages": refreshed.written}
    parts = {
        f"{count(stored, 'claim')} noted": stored,
        f"{count(counts['corrections'], 'edit')} of yours read back": counts["corrections"],
        f"{count(refreshed.written, 'page')} written in {home.memory}": refreshed.written,
    }
    summary = ", ".join(part for part, number in parts.items() if number)
    problems += refreshed.problems
    return Report(summary and f"Memory: {summary}.", counts, problems, exit_code=1 if problems else 0)


def _upgrade(home: Home) -> None:
    """Once, a home that earlier rules filled is read again. What the owner corrected, dropped or wrote stays."""
    if watermarks.read(home, "rules") == _RULES:
        return
    with home.lock("pages"):
        page_files.bring_rows_up_to_date(home)
        discovery.drop_unearned_projects(home)
        by_a_model = "SELECT 1 FROM audit WHERE action = 'claims_added' AND json_extract(details, '$.judge') = 'model'"
        with home.transaction() as db:
            # A model's claims are not the rules' to redo, and asking it again would cost money.
            if "model" not in load_routing(home).judges and not db.execute(by_a_model).fetchone():
                present = db.execute("SELECT id FROM messages WHERE state = 'present' AND (own OR NOT bulk)")
                mark_pending(home, "memory", [message for (message,) in present])
            watermarks.write(home, "discovered", "")
            watermarks.write(home, "rules", _RULES)


def _prepare(home: Home) -> None:
    """A judge is told which people and projects there are, so they are found first."""
    with home.lock("pages"):
        page_files.bring_rows_up_to_date(home)
        discovery.discover(home)


def _judge(home: Home) -> tuple[int, list[str]]:
    skip_bulk(home, "memory")
    turns.expect(count_pending(home, "memory"))
    routing, aside_before = load_routing(home), len(set_aside(home))
    stored, problems = 0, []
    for judge in routing.judges:
        work = MemoryWork(home, judge, routing)
        if outage := work_through(home, work, judge).outage:
            problems.append(explain_outage(outage))
        stored += work.stored
    if aside := len(set_aside(home)) - aside_before:
        problems.append(
            f"Memory could not read {count(aside, 'message')} in three tries. `steward run --retry` tries again."
        )
    return stored, problems

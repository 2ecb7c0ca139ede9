"""The retention job: clear the text of old messages, after a warning, and finish every erasure."""

from steward.base.clock import DAY, instant
from steward.base.report import Report
from steward.base.text import count
from steward.evidence import sentence_keys
from steward.evidence.window import triage_since
from steward.jobs.lifecycle import scrubbing
from steward.jobs.lifecycle.notice import GRACE, Notice, Spans, advance
from steward.store import audit
from steward.store.home import Home

_DUE = """
    WITH open AS (
        SELECT item.* FROM obligations AS item LEFT JOIN obligations AS live ON live.id = item.merged_into
        WHERE coalesce(live.status, item.status) = 'open'
    )
    SELECT id FROM (
        SELECT id, at FROM messages WHERE state = 'present' AND collected = 1 AND at < :collected
        UNION ALL SELECT id, at FROM messages WHERE state = 'present' AND collected = 0 AND at < :imported
    )
    WHERE EXISTS (SELECT 1 FROM progress WHERE message = id AND job = 'memory')
        AND (at < :triage_since OR EXISTS (SELECT 1 FROM progress WHERE message = id AND job = 'triage'))
        AND NOT EXISTS (SELECT 1 FROM progress WHERE message = id AND progress.state != 'done')
        AND id NOT IN (
            SELECT message FROM open WHERE message IS NOT NULL
            UNION SELECT follow_ups.message FROM follow_ups JOIN open ON open.id = obligation
        )"""
_NEVER = float("-inf")
_UNFINISHED = "An erasure is not finished, so its text may still be on disk. Run `steward run retention`."


def run(home: Home) -> Report:
    scrubbing.remove_leftovers(home)
    cleared = _clear(home)
    _drop_past_events(home)
    deletions = scrubbing.is_unfinished(home) and not cleared
    failures = scrubbing.finish(home)
    sentence_keys.catch_up(home, may_pause=True)
    summary = "Scrubbed erased text from the home." if deletions and not failures else ""
    if cleared:
        summary = f"Retention cleared the text of {count(cleared, 'message')}."
    counts = {"cleared": cleared} if cleared else {}
    return Report(summary, counts, [*_warning(home), *failures], exit_code=1 if failures else 0)


def warnings(home: Home) -> list[str]:
    """For the brief: text that is about to be cleared, and an erasure that was cut short."""
    return _warning(home) + ([_UNFINISHED] if scrubbing.is_unfinished(home) else [])


def _clear(home: Home) -> int:
    now, before = home.now().timestamp(), _load_notice(home)
    if before is None and not _due(home, now + GRACE):
        return 0
    notice, clock = advance(before, now, _spans(home))
    due = [] if clock is None else _due(home, clock)
    is_new = before is None or notice.warned_at != before.warned_at
    if before and not (due or is_new) and notice.spans == before.spans and abs(notice.seen_at - before.seen_at) < DAY:
        return 0
    from steward.evidence import intake  # Slow to load, and `today` uses this module.

    with home.transaction() as db:
        # Asked again under the write lock: the owner may just have reopened an item.
        if cleared := intake.erase(home, _due(home, clock) if clock and due else [], "cleared"):
            audit.record(home, "retention_cleared", messages=cleared)
        db.execute("DELETE FROM retention")
        if is_new and not (coming := _due(home, notice.ends_at)):
            return cleared
        if is_new:
            audit.record(home, "retention_warned", messages=len(coming))
        row = (notice.warned_at, notice.seen_at, notice.spans.collected_days, notice.spans.imported_days)
        db.execute("INSERT INTO retention VALUES (?, ?, ?, ?)", row)
    return cleared


def _drop_past_events(home: Home) -> None:
    from steward.evidence.calendar import events  # `today` loads this module only for its warnings.

    if over := events.expired(home):
        with home.transaction():
            events.remove(home, over, "cleared")


def _warning(home: Home) -> list[str]:
    notice, now = _load_notice(home), home.now().timestamp()
    if notice is None or notice.seen_at >= notice.ends_at or not (due := _due(home, max(now, notice.ends_at))):
        return []
    spans = _spans(home)
    kinds = {"retention_days": spans.collected_days, "imported_retention_days": spans.imported_days}
    chosen = {name: days for name, days in kinds.items() if days}
    return [
        f"From {instant(notice.ends_at):%a %-d %b %Y}, retention will clear the text of {count(len(due), 'message')} "
        f"({', '.join(f'{name} is {days}' for name, days in chosen.items())}). Senders, subjects, cited quotes and the "
        f"sources of open items stay. To keep it all, set {' and '.join(f'{name} = 0' for name in chosen)} in "
        f"{home.path / 'config.toml'}, or `steward export` first."
    ]


def _due(home: Home, clock: float) -> list[int]:
    """Messages that have expired by this clock, have been judged, and are cited by no open item."""
    spans = _spans(home)
    cutoffs = {
        "collected": clock - spans.collected_days * DAY if spans.collected_days else _NEVER,
        "imported": clock - spans.imported_days * DAY if spans.imported_days else _NEVER,
    }
    return [row[0] for row in home.db.execute(_DUE, cutoffs | {"triage_since": triage_since(home)})]


def _spans(home: Home) -> Spans:
    return Spans(home.settings.retention_days, home.settings.imported_retention_days)


def _load_notice(home: Home) -> Notice | None:
    row = home.db.execute("SELECT warned_at, seen_at, collected_days, imported_days FROM retention").fetchone()
    return Notice(row[0], row[1], Spans(row[2], row[3])) if row else None

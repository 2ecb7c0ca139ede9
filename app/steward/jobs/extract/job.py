"""The unpack and extract jobs."""

from steward.base.report import Report
from steward.base.text import count
from steward.evidence.attachments import stored
from steward.store import turns
from steward.store.home import Home

_NAMED = 5
_LEAST_FREED_BYTES = 32 * 2**20


def unpack(home: Home) -> Report:
    """A winmail.dat may hold its mail's body, so triage waits for these files, and for no others."""
    return run(home, names="%.dat")


def run(home: Home, *, names: str = "%") -> Report:
    if not home.db.execute("SELECT 1 FROM attachments WHERE state = 'waiting' AND name LIKE ?", (names,)).fetchone():
        return Report()
    # These load pydantic.
    from steward.boundary.proposals.session import work_through
    from steward.boundary.proposals.work import explain_outage
    from steward.jobs.extract.work import ExtractWork

    turns.expect(stored.counts(home)["waiting"])
    work = ExtractWork(home, names)
    outage = work_through(home, work, "extractor").outage
    _give_back_space(home)
    problems = [explain_outage(outage)] if outage else []
    if work.unread:
        more = f"; and {len(work.unread) - _NAMED:,} more" if work.unread[_NAMED:] else ""
        problems.append(
            f"Could not read all of {count(len(work.unread), 'attachment')}: "
            f"{'; '.join(map(str, work.unread[:_NAMED]))}{more}. `steward status --json` lists every one."
        )
    read = work.counts["read"] + work.counts["cut"] + work.counts["unpacked"]
    summary = f"Read {count(read, 'attachment')}." if read else ""
    return Report(summary, dict(work.counts), problems, exit_code=1 if outage else 0)


def _give_back_space(home: Home) -> None:
    """SQLite has zeroed the pages that held the bytes, but keeps them. After a large import they are most of it."""
    free, pages, size = (
        home.db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("freelist_count", "page_count", "page_size")
    )
    if free * size > _LEAST_FREED_BYTES and free * 4 > pages and not stored.counts(home)["waiting"]:
        home.db.execute("VACUUM")
    home.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

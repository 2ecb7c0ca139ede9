"""The consolidation job: once a day, review every claim for staleness, compact the pages, and look for new aliases."""

from steward.base.report import Report
from steward.base.text import count
from steward.memory import claim_store, discovery, page_files, people, watermarks
from steward.store import audit
from steward.store.home import Home


def run(home: Home) -> Report:
    today = home.now().date().isoformat()
    if watermarks.read(home, "consolidated") == today:
        return Report()
    with home.lock("pages"):
        page_files.read_edits(home)
        stale_before, archived_before = _flagged(home)
        people.update_pages(home)
        changed = claim_store.settle(home, everything=True)
        with home.transaction():
            discovery.judge_again(home, aliases := discovery.add_aliases(home))
            if changed or aliases:
                audit.record(home, "memory_consolidated", claims=len(changed), aliases=len(aliases))
        refreshed = page_files.refresh(home)
        watermarks.write(home, "consolidated", today)
        stale, archived = _flagged(home)
    counts = {"stale": len(stale - stale_before), "archived": len(archived - archived_before)}
    summary = f"Reviewed memory: {count(counts['stale'], 'claim')} may be out of date, {counts['archived']:,} archived."
    return Report(summary if any(counts.values()) else "", counts, refreshed.problems)


def _flagged(home: Home) -> tuple[set[int], set[int]]:
    rows = home.db.execute("SELECT id, stale, archived FROM claims WHERE stale OR archived").fetchall()
    return {row["id"] for row in rows if row["stale"]}, {row["id"] for row in rows if row["archived"]}

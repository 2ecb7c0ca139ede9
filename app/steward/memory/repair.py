"""The repair job: mend the defects that need no decision, and name the rest."""

import os
import posixpath

from steward.base.report import Report
from steward.base.text import count
from steward.memory import checking, page_files, watermarks
from steward.memory.claim_text import digest
from steward.memory.pages import sources
from steward.store import audit
from steward.store.home import Home


def run(home: Home) -> Report:
    with home.lock("pages"):
        return Report() if watermarks.read(home, "checked") == _stamp(home) else repair(home)


def repair(home: Home) -> Report:
    """Edits are read back first, so a line that the owner added is kept, and is then sourced to them."""
    with home.lock("pages"):
        found = left = checking.check(home)
        if any(defect.mechanical for defect in found):
            page_files.read_edits(home)
            with home.transaction() as db:
                db.executemany(
                    "DELETE FROM claims WHERE id = ?", [each[:1] for each in checking.unsupported_claims(home)]
                )
                audit.record(home, "memory_repaired", defects=sum(defect.mechanical for defect in found))
            page_files.refresh(home, force=True)
            left = checking.check(home)
        watermarks.write(home, "checked", _stamp(home))
    mended = len(set(found) - set(left))
    return Report(
        f"Repaired {count(mended, 'defect')} in memory." if mended else "",
        {"repaired": mended, "left": len(left)},
        [f"memory/{defect.page}.md: {defect.detail}." for defect in left],
    )


def _stamp(home: Home) -> str:
    """Changes each day, and with whatever the owner does to the files. A page that Steward wrote needs no check."""
    pages = {f"{name}.md" for (name,) in home.db.execute("SELECT name FROM page_files")}
    other_files = [
        (path, os.lstat(f"{home.memory}/{path}").st_ctime_ns)
        for folder, _, names in os.walk(home.memory)
        if (within := folder.removeprefix(str(home.memory)).lstrip("/")) != sources.FOLDER
        for name in names
        if name.endswith(".md") and (path := posixpath.join(within, name)) not in pages
    ]
    owners_text = home.db.execute("SELECT count(*), max(id) FROM claims WHERE message IS NULL AND page != 'notes'")
    changed = (page_files.not_as_written(home), sorted(sources.misplaced(home)), sorted(other_files))
    return digest(ascii((home.now().date(), changed, tuple(owners_text.fetchone()))))

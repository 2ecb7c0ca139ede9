"""Stores that Steward must refuse, and leave as they are."""

import os
import sqlite3
from contextlib import closing

from steward.store import migrations
from steward.store.migrations import PAGE_BYTES
from tests.faults import checks
from tests.faults.site import write_mbox
from tests.world import ME, MY_NAME


def _overwrite(site, offset, content):
    with site.database.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def _header(site, random):
    _overwrite(site, 0, random.randbytes(100))


def _format_zeroed(site, random):
    _overwrite(site, 60, bytes(4))


def _middle_page(site, random):
    with closing(sqlite3.connect(site.database)) as db:
        roots = [page for (page,) in db.execute("SELECT rootpage FROM sqlite_schema WHERE rootpage ORDER BY 1")]
    _overwrite(site, (random.choice(roots) - 1) * PAGE_BYTES, bytes(PAGE_BYTES))


def _truncated(site, random):
    os.truncate(site.database, random.randrange(1, site.database.stat().st_size - PAGE_BYTES))


def _emptied(site, random):
    os.truncate(site.database, 0)


def _removed(site, random):
    site.database.unlink()


def _newer(site, random):
    _overwrite(site, 60, (migrations.latest() + 1).to_bytes(4))


def _newer_in_the_log(site, random):
    """As a newer Steward leaves it when killed."""

    def upgrade():
        db = sqlite3.connect(site.database)
        db.execute(f"PRAGMA user_version = {migrations.latest() + 1}")
        os._exit(0)

    site.run(upgrade)


DAMAGE = {
    "header": (_header, "steward restore"),
    "format zeroed": (_format_zeroed, "steward restore"),
    "page in the middle": (_middle_page, "steward restore"),
    "truncated": (_truncated, "steward restore"),
    "zero bytes": (_emptied, "steward restore"),
    "missing": (_removed, "steward restore"),
    "newer": (_newer, "Upgrade Steward"),
    "newer, with a log": (_newer_in_the_log, "Upgrade Steward"),
}


def refused_untouched(site, settled, name, random):
    inflict, advice = DAMAGE[name]
    site.put_back(settled)
    site.empty_log()
    inflict(site, random)
    before = checks.contents(site)
    for command in (
        ["today"],
        ["pin", "1", "low"],
        ["run"],
        ["import", write_mbox(site.folder / "one.mbox", [99])],
        ["memory", "note", "Elm Wharf", "Too late."],
        ["init", "--name", MY_NAME, "--me", ME],
    ):
        checks.check_explained(site.start(command).wait(), advice)
        assert checks.contents(site) == before, f"`steward {command[0]}` changed the home"
    return 1

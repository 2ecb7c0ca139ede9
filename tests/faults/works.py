"""The kinds of work that faults interrupt. Each function readies a settled site, and yields its commands."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from steward.boundary.broker import running_broker
from steward.cli.demo.week import write_slack_export
from steward.cli.main import steward
from steward.evidence import importing
from steward.store import migrations
from steward.store.home import Home
from tests import attached
from tests.calendars import calendar, event
from tests.evidence.files import write
from tests.evidence.outlook_files import msg
from tests.evidence.test_outlook_files import note
from tests.faults import checks
from tests.faults.site import text_of, write_mbox
from tests.standins.services import Services
from tests.world import NOW

OLDER_FORMAT = 6


@dataclass(frozen=True)
class Work:
    name: str
    commands: list
    start: Path
    """A copy of the home before the work."""
    steps: int
    expected: dict
    """What an unbroken run comes to."""


def _in_small_batches():
    importing._BATCH_MESSAGES = 10


def _mail_with_files(numbers):
    """Each has a file of every kind, and a damaged one. Its body is in its winmail.dat."""
    for number in numbers:
        text = text_of(number)
        files = {"a.pdf": attached.pdf(text), "a.docx": attached.word(attached.paragraph(text)), "b.pdf": b"%PDF-"}
        files["winmail.dat"] = attached.winmail(text, notes_txt=text.encode())
        yield attached.mail("", files, subject=f"Papers {number}").as_bytes()


def _import(site):
    files = [write_mbox(site.folder / "more.mbox", range(20, 90)), write_slack_export(site.folder / "slack.zip", NOW)]
    yield [_in_small_batches, ["import", *files]]


def _watching(site):
    """A Maildir, an mbox that has grown since the last pass, a calendar and a file for the converter."""
    files = {f"Inbox/new/{number}.host": raw for number, raw in enumerate(_mail_with_files(range(15)))}
    files["work.ics"] = calendar(*(event(uid=number, title=f"Visit {number}") for number in range(5))).encode()
    folder = write(site.folder / "watched", {"saved.msg": msg(note())})
    write_mbox(folder / "Archive", range(20, 40))
    site.run(["watch", "add", folder], ["run", "watch"])
    write_mbox(write(folder, files) / "Archive", range(20, 90))
    yield [_in_small_batches, ["run", "watch"]]


def _extraction(site):
    files = {f"{number}.eml": raw for number, raw in enumerate(_mail_with_files(range(4)))}
    site.run(["import", write(site.folder / "papers", files)])
    yield [["run", "unpack"], ["run", "extract"]]


def _judging(site):
    """The service does the same work, so some of it is in a watched folder and in attached files."""
    files = {f"new/{number}.host": raw for number, raw in enumerate(_mail_with_files(range(2)))}
    site.run(["import", write_mbox(site.folder / "new.mbox", range(24, 90))])
    site.run(["watch", "add", write(site.folder / "Maildir", files)])
    yield [["run"]]


def _pages(site):
    site.edit(r"(budget for the \w+ is )\$\d+", r"\1$777")
    site.edit(r"- .*We decided.*\n", "")
    site.edit(r"## Decisions\n", "## Decisions\n\n- Scaffolding stays until June\n")
    for folder in ("people", "sources"):
        shutil.rmtree(site.home / "memory" / folder)
    yield [["run", "memory"], ["run", "consolidation"]]


def _sync(site):
    with Services(SimpleNamespace(path=site.home), site.folder) as services:
        services.slack.largest_page = services.graph.largest_page = 4
        services.graph.deliver("From before the backfill.", days_ago=200)
        services.slack.post("From before the backfill.", days_ago=200)
        for number in range(100, 116):
            services.graph.deliver(text_of(number))
            root = services.slack.post(text_of(number + 50))
            if number % 4 == 0:
                services.slack.post(text_of(number + 100), under=root)

        def connect():
            services.home = Home.open()
            with running_broker(services.home):
                services.connect_outlook()
                services.connect_slack()

        site.run(connect)
        yield [["run", "collect"]]


def _export(site):
    def export_thrice():
        (site.exports / "existing").mkdir(exist_ok=True)
        with running_broker(Home.open()):
            for path in (site.exports / name for name in ("new", "existing", "all.zip")):
                if not (path.is_file() or (path / "manifest.json").exists()):
                    steward.main(["export", str(path)], standalone_mode=False)

    yield [export_thrice]


def _migration(site):
    """The home's rows, in the tables that an older format had."""
    older = site.home / "older.db"
    with closing(sqlite3.connect(older, isolation_level=None)) as db:
        migrations.migrate(db, up_to=OLDER_FORMAT)
        db.execute("ATTACH ? AS newer", (str(site.database),))
        db.execute("BEGIN")
        for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").fetchall():
            if not table.startswith("sqlite_"):
                columns = ", ".join(f'"{row[1]}"' for row in db.execute(f"PRAGMA main.table_info({table})"))
                db.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM newer.{table}")
        db.execute("COMMIT")
    older.replace(site.database)
    yield [["list"]]


WORKS = {
    "import": _import,
    "watching": _watching,
    "extraction": _extraction,
    "judging": _judging,
    "page writing": _pages,
    "sync": _sync,
    "export": _export,
    "migration": _migration,
}


@contextmanager
def prepared(site, settled, name):
    site.put_back(settled)
    with contextmanager(WORKS[name])(site) as commands:
        start = site.keep(f"before {name}")
        steps = site.run(*commands).steps
        yield Work(name, commands, start, steps, checks.result(site))
    shutil.rmtree(start)

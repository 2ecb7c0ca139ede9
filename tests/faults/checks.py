"""What must hold after any fault. The store is only ever opened to be read, so Steward meets what the fault left."""

import hashlib
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from types import SimpleNamespace

from steward.memory import page_files
from steward.store import audit
from steward.store.home import Home
from tests.faults.site import PAGE

_REF = "(SELECT ref FROM messages WHERE id = message)"
_RESULT = {
    "messages": "SELECT ref, conversation, sender, own, subject, text, state FROM messages",
    "files": f"SELECT {_REF}, name, state, text FROM attachments",
    "files' bytes": "SELECT length(content) FROM attachment_bytes",
    "events": f"SELECT {_REF}, title, timing FROM events",
    "watched files": "SELECT key, stamp, last_mail, failed FROM watched_files",
    "parties": "SELECT * FROM parties",
    "progress": f"SELECT {_REF}, job, state, tries FROM progress",
    "items": f"SELECT {_REF}, kind, title, due, status, pin FROM obligations",
    "follow-ups": f"SELECT {_REF}, action FROM follow_ups",
    "corrections": "SELECT obligation, action, value, undone FROM corrections WHERE obligation != 1",
    "claims": f"SELECT {_REF}, page, kind, text, author, state, stale, archived FROM claims",
    "corrected lines": "SELECT marker, text FROM line_corrections",
    "audited corrections": "SELECT action FROM audit WHERE action LIKE 'claim\\_%' ESCAPE '\\' OR action LIKE 'line%'",
    "arrivals": f"SELECT {_REF}, change FROM arrivals",
    "passages": f"SELECT {_REF}, part, search_words.words FROM search_passages JOIN search_words USING (id)",
    "format": "PRAGMA user_version",
    "schema": "SELECT sql FROM sqlite_schema",
}
_INCIDENTAL = re.compile(r"revision: .*|Typed after fault \d+\.|sources/\d+|\^\w+")


def reading(site):
    return closing(sqlite3.connect(f"{site.database.as_uri()}?mode=ro", uri=True))


def check_sound(site):
    """At once after a fault."""
    with reading(site) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert audit.check_chain(SimpleNamespace(db=db)).broken_at is None
        pins = db.execute("SELECT value FROM corrections WHERE obligation = 1 AND action = 'pin' ORDER BY id")
        assert [tier for (tier,) in pins] == site.pins, "a correction to the list was lost or invented"
    assert _typed((site.home / PAGE).read_text()) == site.notes, "a note on a page was lost or doubled"
    for path in site.exports.iterdir():
        assert not path.name.startswith("."), f"{path.name} is left"
        if path.is_file() or any(path.iterdir()):
            check_whole(path)


def check_whole(export):
    root = zipfile.Path(export) if export.suffix == ".zip" else export
    assert (root / "manifest.json").exists(), f"part of an export is left in {export.name}"
    manifest = json.loads((root / "manifest.json").read_bytes())
    for name, entry in manifest["files"].items():
        assert hashlib.sha256((root / name).read_bytes()).hexdigest() == entry["sha256"], name
    return manifest


def result(site):
    """What the finished work came to, without row ids and the corrections made along the way, which are checked."""
    site.pins.append("high")
    site.run(["pin", "1", "high"], lambda: page_files.refresh(Home.open()), ["memory", "check"])
    check_sound(site)
    left = [*site.folder.glob("disk/**/.*.partial"), *filter(lambda path: path.is_file(), site.temporary.rglob("*"))]
    assert not left, f"temporary files are left: {left}"
    with reading(site) as db:
        assert _typed(db.execute("SELECT group_concat(notes) FROM pages").fetchone()[0]) == site.notes
        rows = {name: sorted(map(repr, db.execute(query))) for name, query in _RESULT.items()}
    # A typed note is also a claim and a passage.
    found = {name: [row for row in each if "typed after fault" not in row.lower()] for name, each in rows.items()}
    found["pages"] = sorted(
        kept
        for page in site.home.glob("memory/**/*.md")
        for line in page.read_text().splitlines()
        if (kept := _INCIDENTAL.sub("", line))
    )
    manifests = map(check_whole, sorted(site.exports.iterdir()))
    found["exports"] = [repr((sorted(each["files"]), each["rows"]["messages"])) for each in manifests]
    return found


def check_same(found, expected):
    for name, rows in expected.items():
        odd = sorted(set(rows) ^ set(found[name]))[:4]
        assert found[name] == rows, f"{name} differ from an unbroken run's ({len(found[name])}, {len(rows)}): {odd}"


def check_explained(ended, *advice):
    assert ended.code and "Traceback" not in ended.output, ended.output
    assert any(words in ended.output for words in advice), ended.output


def contents(site):
    """Every file in the home but SQLite's index of its log, empty files and the cached settings."""
    files = (path for path in site.home.rglob("*") if path.is_file() and path.stat().st_size)
    return {path: path.read_bytes() for path in files if path.name not in ("ledger.db-shm", "settings.json")}


def _typed(text):
    return re.findall(r"Typed after fault \d+\.", text)

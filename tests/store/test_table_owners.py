"""Each table is written by one package. Migrations and a restore, which fill every table, are the exceptions."""

import ast
import re
from pathlib import Path

import steward
from steward.recall import shards

OWNERS = {
    "audit": "store",
    "bindings": "store",
    "changes": "store",
    "job_runs": "store",
    "job_requests": "store",
    "job_progress": "store",
    "keys": "store",
    "attachment_bytes": "evidence",
    "attachments": "evidence",
    "erased_phrases": "evidence",
    "events": "evidence",
    "forgotten_people": "evidence",
    "identity_links": "evidence",
    "messages": "evidence",
    "owner": "evidence",
    "parties": "evidence",
    "priorities": "evidence",
    "sentence_keys": "evidence",
    "sent_to": "evidence",
    "thread_keys": "evidence",
    "margins": "evidence",
    "disclosures": "boundary",
    "pending": "boundary",
    "progress": "boundary",
    "withheld": "boundary",
    "corrections": "ledger",
    "follow_ups": "ledger",
    "obligations": "ledger",
    "undo_log": "store",
    "board_counters": "memory",
    "board_entries": "memory",
    "brought_to_link": "memory",
    "capabilities": "memory",
    "capability_grants": "memory",
    "claims": "memory",
    "line_corrections": "memory",
    "memory_changes": "memory",
    "page_inputs": "memory",
    "page_sources": "memory",
    "memory_marks": "memory",
    "page_files": "memory",
    "page_revisions": "memory",
    "pages": "memory",
    "project_names": "memory",
    "scratch": "memory",
    "sightings": "memory",
    "note_question_steps": "memory/notes",
    "note_questions": "memory/notes",
    "notes": "memory/notes",
    "search_passages": "recall",
    "search_pending": "recall",
    "search_state": "recall",
    "search_vectors": "recall",
    **dict.fromkeys(shards.TABLES, "recall"),
    "erasures": "jobs/lifecycle",
    "retention": "jobs/lifecycle",
    "sqlite_sequence": "jobs/lifecycle",
    "arrivals": "jobs/sources",
    "cursors": "jobs/sources",
    "holds": "jobs/sources",
    "mail_items": "jobs/sources",
    "pins": "jobs/sources",
    "reads": "jobs/sources",
    "receipts": "jobs/sources",
    "sources": "jobs/sources",
    "watched_files": "jobs/watching",
    "watches": "jobs/watching",
}
CORE = Path(steward.__file__).parent
WRITE = re.compile(r"\b(?:(?:INSERT|REPLACE)(?: OR \w+)? INTO|(?<!DO )UPDATE(?: OR \w+)?|DELETE FROM)\s+([a-z_]+)")


def tables_written(source):
    """Tables that SQL in the source's strings writes. It does not see a table whose name is a variable."""
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return {table for text in strings if isinstance(text, str) for table in WRITE.findall(text)}


def package_of(path):
    """The innermost package around a file that owns any table."""
    return next((str(folder) for folder in path.parents if str(folder) in OWNERS.values()), None)


def test_each_table_is_written_by_its_owner_alone():
    paths = [path.relative_to(CORE) for path in CORE.rglob("*.py") if "migrations" not in path.parts]
    writes = [(path, table) for path in paths for table in tables_written((CORE / path).read_text())]
    assert {table for _, table in writes} >= {"messages", "obligations", "claims"}
    assert [
        f"{path} writes {table}, which belongs to {OWNERS.get(table, 'nobody: add it to OWNERS')}"
        for path, table in writes
        if package_of(path) != OWNERS.get(table, "")
    ] == []


def test_every_table_has_an_owner(home):
    tables = {name for (name,) in home.db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
    made_by_sqlite = {name for name in tables if re.search(r"^sqlite_stat|_fts_\w+$", name)}
    assert tables - made_by_sqlite == set(OWNERS)


def test_the_scan_finds_each_kind_of_write():
    source = """
run("INSERT OR IGNORE INTO a VALUES (1) ON CONFLICT DO UPDATE SET x = 1")
run("UPDATE " "b SET x = 1", f"DELETE FROM c WHERE {condition}", "SELECT * FROM d")
"""
    assert tables_written(source) == {"a", "b", "c"}

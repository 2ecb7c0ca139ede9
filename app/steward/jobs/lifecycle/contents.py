"""What a home holds, and what an export and a reset do with each part. A test fails for anything not named here."""

import re
from collections.abc import Iterator
from pathlib import Path

from steward.memory.notes.seal import version_in
from steward.store.keys import USES

EXPORTED_TABLES = (
    *("audit", "owner", "changes", "bindings"),
    *(
        "messages",
        "thread_keys",
        "sent_to",
        "margins",
        "parties",
        "progress",
        "pending",
        "erased_phrases",
        "forgotten_people",
    ),
    *("attachments", "events"),
    *("priorities", "obligations", "follow_ups", "corrections", "undo_log"),
    *("withheld", "disclosures"),
    *("pins", "sources", "reads", "holds", "cursors", "mail_items", "receipts", "arrivals"),
    *("claims", "pages", "page_files", "page_revisions", "line_corrections", "project_names", "sightings"),
    *("identity_links", "brought_to_link", "memory_marks", "erasures"),
    *("notes", "note_questions", "note_question_steps", "board_entries", "board_counters", "capability_grants"),
)
LEFT_OUT_TABLES = {
    "search_*": "derived: a restore queues the index again",
    **dict.fromkeys(("memory_changes", "page_inputs", "page_sources"), "derived: a restore writes every page again"),
    "sentence_keys": "derived: the retention job fills it again",
    "sqlite_*": "SQLite's own; the id counters are in the manifest",
    "attachment_bytes": "Steward keeps the text of files, never their bytes",
    "keys": "a snapshot must not grant access",
    "capabilities": "a snapshot must not allow anything",
    "scratch": "short-lived by design",
    **dict.fromkeys(("job_runs", "job_requests", "job_progress"), "this machine's schedule"),
    "watches": "a snapshot must not make Steward read files",
    "watched_files": "this machine's files",
    "retention": "a restored home warns again before it clears anything",
}

DATABASE_FILES = ("ledger.db-wal", "ledger.db-shm", "ledger.db-journal", "ledger.db")
MEMORY = "memory"
RULE_FILES = ("preferences.md", "exclusions.txt")
POLICY_FILE = "egress.toml"
"""Exported for the owner to read, and never restored."""
CONFIG_FILE = "config.toml"
KEPT_FILES = (CONFIG_FILE, POLICY_FILE, "image.json")
"""They describe this machine, so a reset keeps them."""
CREDENTIAL_FILES = (
    *("broker/vault/*", "broker/pin-*.json", "broker/decisions*.jsonl", "broker/.*.lock", "broker/.*.partial"),
    *(f"broker/{name}.json" for name in ("vault-key", "model", "rates", "tokens", "refused", "sequence")),
    f"{USES}/*.used",
    *("web/path", f"web/*/{'[0-9a-f]' * 64}"),
)
UPLOAD_MARK = "web/importing"
WORKING_FILES = (
    UPLOAD_MARK,
    "checkpoint.json",
    "cache/settings.json",
    "cache/checked",
    ".*.partial",
    "memory/**/.*.partial",
)
LOCKS = "locks"
STAGING = ".restoring"
MOVING = f"{STAGING}/moving.json"
"""What a restore is about to move from its staging folder into the home."""

PORTABLE_SETTINGS = (
    *("triage_days", "lapse_days", "overdue_days", "retention_days", "imported_retention_days"),
    *("backfill_days", "slack_thread_days", "intake_minutes", "review_hours", "nightly_hour"),
)
"""Spans of time. No setting that bears on the sandbox, the policy or the network travels in an export."""

_UNSAFE = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]")
_MAX_DEPTH, _MAX_NAME_BYTES, _MAX_PATH = 20, 255, 1000


def read_only_copies(memory: Path) -> Iterator[Path]:
    """Cited messages and notes, which Steward writes from the rows and never reads back."""
    yield from (path for path in sorted(memory.glob("sources/*.md")) if path.stem.isdecimal() and path.is_file())
    yield from filter(version_in, sorted(memory.glob("notes/*.md")))


def is_plain_path(path: str) -> bool:
    """Whether a path stays under the folder that it is joined to, and has no hidden part."""
    parts = path.split("/")
    return (
        len(path) <= _MAX_PATH
        and len(parts) <= _MAX_DEPTH
        and not _UNSAFE.search(path)
        and all(part and not part.startswith(".") and len(part.encode()) <= _MAX_NAME_BYTES for part in parts)
    )

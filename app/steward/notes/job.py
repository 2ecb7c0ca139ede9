"""The notes job: drop what has expired from the board and from scratch, and keep the notes' files in step."""

from steward.board import entries
from steward.capabilities import scratch
from steward.home import Home
from steward.jobs.report import Report
from steward.notes import files
from steward.wording import count


def run(home: Home) -> Report:
    entries.drop_expired(home)
    scratch.drop_expired(home)
    written, problems = files.rewrite(home, only_outdated=True), files.unread_edits(home)
    if not written:
        return Report(problems=problems)
    return Report(f"Brought {count(written, 'note file')} up to date.", {"written": written}, problems)

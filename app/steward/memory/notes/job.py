"""The notes job: drop what has expired from the board and from scratch, and keep the notes' files in step."""

from steward.base.report import Report
from steward.base.text import count
from steward.memory import board, scratch
from steward.memory.notes import files
from steward.store.home import Home


def run(home: Home) -> Report:
    board.drop_expired(home)
    scratch.drop_expired(home)
    written, problems = files.rewrite(home, only_outdated=True), files.unread_edits(home)
    if not written:
        return Report(problems=problems)
    return Report(f"Brought {count(written, 'note file')} up to date.", {"written": written}, problems)

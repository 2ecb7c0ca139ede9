"""One pass over the watched paths. What is new goes through the same import as any file."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from steward.base.errors import StewardError
from steward.base.report import Report
from steward.base.text import count
from steward.evidence.importing import Imported, import_findings
from steward.evidence.owner.identity import load_owner
from steward.jobs.watching.changes import Changes
from steward.jobs.watching.marks import Marks
from steward.jobs.watching.watches import Watch, record_pass
from steward.store.home import Home

_FAILURES_SHOWN = 5
_GONE = "It is gone or empty. Bring it back, or run `steward watch remove` on it."


class _Stopped(Exception):
    pass


def read_watches(home: Home, watches: Sequence[Watch]) -> Report:
    counts: Counter[str] = Counter()
    problems, exit_code = [], 0
    with suppress(_Stopped):
        for watch in watches:
            result, problem = _read(home, watch)
            counts.update(added=result.added, excluded=result.excluded, failed=len(result.failed))
            problems += [f"{each.where}: {each.reason}" for each in result.failed[:_FAILURES_SHOWN]]
            if len(result.failed) > _FAILURES_SHOWN:
                problems.append(f"More in {watch.path} could not be read: see `steward watch list`.")
            if result.added and watch.synced_at is None:
                problems += result.hints
            if problem:
                problems.append(f"{watch.path} is not up to date. {problem}")
                exit_code = StewardError.exit_code
    summary = f"Took in {count(counts['added'], 'new message')} from watched folders." if counts["added"] else ""
    return Report(summary, dict(+counts), problems, exit_code)


def _read(home: Home, watch: Watch) -> tuple[Imported, str | None]:
    started, marks = home.now(), Marks(home, watch.id)

    def stored(_: int) -> None:
        marks.save()
        if home.stopping.is_set():
            raise _Stopped

    with closing(Changes(load_owner(home), marks)) as changes:
        is_there = os.path.exists(watch.path)  # noqa: PTH110 (Path's own raises when permission is denied.)
        result = import_findings(home, changes.read(Path(watch.path)) if is_there else (), stored)
    # A disk that is not mounted leaves an empty folder, with none of the folders of an empty Maildir.
    is_gone = not is_there or (marks.stamps and not changes.present and not changes.problem and _is_bare(watch.path))
    problem = _GONE if is_gone else changes.problem
    if not problem:
        marks.drop(marks.stamps.keys() - changes.present)
    record_pass(home, watch, started, changes.changed_at, problem)
    return result, problem


def _is_bare(folder: str) -> bool:
    return not any(Path(folder).glob("*"))

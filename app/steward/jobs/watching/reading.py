"""One pass over the watched paths. What is new goes through the same import as any file."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from steward.base.errors import StewardError
from steward.base.report import Report
from steward.base.text import count
from steward.evidence.bounds import Unavailable
from steward.evidence.findings import Finding
from steward.evidence.importing import Imported, import_findings
from steward.evidence.owner.identity import load_owner
from steward.jobs.watching.changes import Changes
from steward.jobs.watching.marks import Marks
from steward.jobs.watching.watches import Watch, record_pass
from steward.store import turns
from steward.store.home import Home

_FAILURES_SHOWN = 5
_GONE = "It is gone or empty. Bring it back, or run `steward watch remove` on it."


def read_watches(home: Home, watches: Sequence[Watch]) -> Report:
    counts: Counter[str] = Counter()
    problems, exit_code = [], 0
    for watch in watches:
        reading = _Pass(home, watch)
        result = reading.take_in()
        counts.update(added=result.added, events=result.events, excluded=result.excluded, failed=len(result.failed))
        problems += [f"{each.where}: {each.reason}" for each in result.failed[:_FAILURES_SHOWN]]
        if len(result.failed) > _FAILURES_SHOWN:
            problems.append(f"More in {watch.path} could not be read: see `steward watch list`.")
        if reading.is_cut_short:
            break
        if result.added and watch.synced_at is None:
            problems += result.hints
        if problem := reading.finish():
            problems.append(f"{watch.path} is not up to date. {problem}")
            exit_code = StewardError.exit_code
    kinds = {"new message": counts["added"] - counts["events"], "event": counts["events"]}
    taken = " and ".join(count(number, noun) for noun, number in kinds.items() if number)
    summary = f"Took in {taken} from watched folders." if taken else ""
    return Report(summary, dict(+counts), problems, exit_code)


class _Pass:
    def __init__(self, home: Home, watch: Watch) -> None:
        self._home, self._watch, self._started = home, watch, home.now()
        self._marks = Marks(home, watch.id)
        self._changes = Changes(load_owner(home), self._marks)
        self._is_there = os.path.exists(watch.path)  # noqa: PTH110 (Path's own raises when permission is denied.)
        self._should_end = self.is_cut_short = False

    def take_in(self) -> Imported:
        with closing(self._changes):
            return import_findings(self._home, self._findings(), self._stored)

    def finish(self) -> str | None:
        """Record the pass, and give what kept it from seeing everything."""
        known, changes = self._marks.stamps, self._changes
        # A disk that is not mounted leaves an empty folder, with none of the folders of an empty Maildir.
        is_bare = known and not (changes.present or changes.problem or any(Path(self._watch.path).glob("*")))
        problem = _GONE if is_bare or not self._is_there else changes.problem
        if not problem:
            self._marks.drop(known.keys() - changes.present)
        record_pass(self._home, self._watch, self._started, changes.changed_at, problem)
        return problem

    def _findings(self) -> Iterator[Finding]:
        for finding in self._changes.read(Path(self._watch.path)) if self._is_there else ():
            yield finding
            if self._should_end:
                self.is_cut_short = True
                return

    def _stored(self, _: int) -> None:
        turns.advance()
        is_stopping = self._home.stopping.is_set()
        if not self._should_end and (is_stopping or turns.should_pause()):
            with suppress(Unavailable):
                self._changes.mark_place()
            # A .pst or an archive is read from its start, so a pause inside one could repeat for ever.
            self._should_end = is_stopping or bool(self._marks.unsaved)
        self._marks.save()

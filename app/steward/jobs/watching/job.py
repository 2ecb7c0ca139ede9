"""The `watch` job."""

from steward.base.report import Report
from steward.jobs.watching.watches import list_watches
from steward.store.home import Home


def run(home: Home) -> Report:
    if not (watches := list_watches(home)):
        return Report()
    from steward.jobs.watching.reading import read_watches  # With nothing watched, the readers need no loading.

    return read_watches(home, watches)

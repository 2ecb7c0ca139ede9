"""The `collect` job."""

from steward.base.report import Report
from steward.jobs.sources.freshness import source_states
from steward.store.home import Home


def run(home: Home) -> Report:
    if not source_states(home):
        return Report()
    from steward.jobs.sources.collecting import collect  # With nothing connected, none of this needs loading.

    return collect(home)

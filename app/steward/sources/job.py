"""The `collect` job."""

from steward.home import Home
from steward.jobs.report import Report
from steward.sources.freshness import source_states


def run(home: Home) -> Report:
    if not source_states(home):
        return Report()
    from steward.sources.collecting import collect  # With nothing connected, none of this needs loading.

    return collect(home)

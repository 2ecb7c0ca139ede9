"""Verify each credential, then have the collector make every read that is due. One source never stops the other."""

from collections import Counter
from collections.abc import Hashable
from typing import Literal

from steward.base.errors import StewardError, Untrusted
from steward.base.report import Report
from steward.boundary.broker import Broker, running_broker
from steward.boundary.policy import effective_policy, sandbox_of
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import Offer, Outcome, explain_outage
from steward.boundary.runtime.selection import choose_runtime
from steward.evidence.owner.identity import load_owner
from steward.jobs.sources import credentials, reach, registry, summary
from steward.jobs.sources.reading import Reading
from steward.jobs.sources.summary import Problem
from steward.store import turns
from steward.store.home import Home
from steward_protocol.reads import Source


class _InTurn:
    """The sources take turns, and one that must wait lets the other go first."""

    kind: Literal["collect"] = "collect"

    def __init__(self, readings: list[Reading]) -> None:
        self._readings = readings

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        due = [(each, queued) for each in self._readings if each.source not in leased and (queued := each.due())]
        if not due:
            return None
        reading, queued = min(due, key=lambda pair: (pair[0].pacing.seconds_left(pair[1].lane), pair[0].reads))
        return reading.offer(queued) if reading.pacing.wait(queued.lane) else None


def collect(home: Home) -> Report:
    sources = registry.connected(home)
    try:
        with running_broker(home) as broker:
            broker.call("POST", "/approval/check", sandbox_of(home, choose_runtime(home)))
            readings, problems = _read(home, broker, sources)
    except StewardError as error:
        for source in sources:
            registry.set_problem(home, source, str(error))
        raise
    for source in sources:
        registry.set_problem(home, source, " ".join(each.text for each in problems[source]) or None)
    found = [problem for source in sources for problem in problems[source]]
    return Report(
        summary=" ".join(sentence for each in readings for sentence in _sentences(each) if sentence),
        counts=dict(sum((each.changes for each in readings), Counter())),
        problems=[problem.text for problem in found],
        exit_code=max((problem.exit_code for problem in found), default=0),
    )


def _sentences(reading: Reading) -> list[str]:
    return [
        summary.summary(reading.source, reading.changes),
        summary.added_folders(reading.sync.added_folders),
        reach.first_notice(reading.sync.home) if reading.source == "outlook" else "",
        summary.restarted(reading.restarts),
    ]


def _read(home: Home, broker: Broker, sources: list[Source]) -> tuple[list[Reading], dict[Source, list[Problem]]]:
    policy = effective_policy(home).policy.digest
    problems: dict[Source, list[Problem]] = {source: [] for source in sources}
    readings = []
    for source in sources:
        try:
            connection = registry.connection(home, source)
            reading = Reading(home, connection, policy)
            if reading.due():  # A source that has asked to be left alone is not even asked who we are.
                credentials.require_pinned(home, broker, connection)
                reading.sync.identities |= load_owner(home).identities
            readings.append(reading)
        except StewardError as error:
            problems[source].append(Problem(f"{source.title()} was not read. {error}", error.exit_code))
    outcome = work_through(home, _InTurn(readings), "collector")
    for reading in readings:
        reading.finish()
        problems[reading.source] += _problems(home, broker, reading, outcome)
        problems[reading.source] += summary.unread_events(reading.sync.unread_events)
    return readings, problems


def _problems(home: Home, broker: Broker, reading: Reading, outcome: Outcome) -> list[Problem]:
    if refusal := credentials.refused_meanwhile(home, broker, reading.source):
        return [Problem(refusal, Untrusted.exit_code)]
    if reading.halted == "refused":  # Only the collector says so, unless the broker's pin itself was swapped.
        try:
            credentials.require_pinned(home, broker, registry.connection(home, reading.source))
        except StewardError as error:
            return [Problem(str(error), error.exit_code)]
    if reading.halted:
        return [summary.halted(reading.source, reading.halted)]
    if outcome.outage and reading.due():
        return [Problem(explain_outage(outcome.outage, "The broker"), StewardError.exit_code)]
    if turns.is_paused():  # What is left is read in its next turn.
        return []
    waiting = reading.sync.queue.waiting()
    return summary.unfinished(reading.source, waiting, reading.pacing.longest_hold(), reading.pages_taken)

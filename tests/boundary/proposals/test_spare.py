"""Triage and memory share one agent, and it outlives neither the run nor an erasure."""

from pathlib import Path

import pytest

from steward.boundary.runtime import process
from steward.evidence import intake
from steward.jobs.running import run_jobs
from steward.server.service.supervisor import Supervisor
from tests.world import store


@pytest.fixture
def agents(home, monkeypatch):
    """Every agent that is started. The home has two mails for it."""
    started, start = [], process.AgentProcess
    monkeypatch.setattr(process, "AgentProcess", lambda *given: started.append(start(*given)) or started[-1])
    store(home, "Ada, could you send me the harbour budget by Friday?")
    store(home, "The roof survey has moved to 3 May.")
    return started


def alive(agents):
    return [agent for agent in agents if Path("/proc", str(agent.pid)).exists()]


def judged(home):
    return dict(home.db.execute("SELECT job, count(*) FROM progress WHERE state = 'done' AND NOT tries GROUP BY 1"))


def test_one_agent_serves_triage_and_memory_and_ends_with_memory(home, agents):
    after = {name: len(alive(agents)) for name, _ in run_jobs(home)}
    assert (after["triage"], after["words"], after["memory"]) == (1, 1, 0)
    assert [agent.wait() for agent in agents] == [0]
    assert judged(home) == {"triage": 2, "memory": 2}


def test_the_service_shares_one_too(home, agents):
    Supervisor(home).tick()
    assert (len(agents), alive(agents), judged(home)) == (1, [], {"triage": 2, "memory": 2})


def test_no_agent_is_left_when_memory_is_not_run(home, agents):
    list(run_jobs(home, ["triage"]))
    assert (len(agents), alive(agents)) == (1, [])


def test_an_agent_that_read_an_erased_mail_gets_no_more_batches(home, agents):
    for name, _ in run_jobs(home):
        if name == "triage":
            intake.erase(home, [1], "forgotten")
        if name == "review":
            assert alive(agents) == []
    assert len(agents) == 2


def test_an_agent_that_died_while_idle_is_replaced_and_costs_no_try(home, agents):
    for name, report in run_jobs(home):
        assert not report.problems
        if name == "words":
            agents[0].kill()
    assert (len(agents), judged(home)) == (2, {"triage": 2, "memory": 2})

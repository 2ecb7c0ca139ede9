import json

from steward.base.report import Report
from steward.jobs.running import JOBS, run_jobs
from steward.server.service.schedule import ROUTINES
from steward.store.job_runs import last_runs
from tests.world import store


def test_every_job_is_on_the_schedule():
    assert {job for jobs in ROUTINES.values() for job in jobs} == set(JOBS)


def test_a_run_from_the_command_line_is_recorded(home, steward):
    steward("run", "review")
    assert list(last_runs(home)) == ["review"]
    assert list(json.loads(steward("run", "--json").stdout)) == list(JOBS)
    assert set(last_runs(home)) == set(JOBS)


def test_a_job_that_fails_is_recorded_and_does_not_stop_the_next(home, steward, monkeypatch):
    store(home, "Please send the figures.")
    monkeypatch.setenv("STEWARD_SANDBOX", "podman")
    assert "steward sandbox build" in steward("run", code=3).stderr
    assert (last_runs(home)["triage"].exit_code, last_runs(home)["index"].exit_code) == (3, 0)


def test_a_job_cut_short_is_still_due(home, monkeypatch):
    monkeypatch.setattr("steward.ledger.review.run", lambda home: home.stopping.set() or Report())
    assert [name for name, _ in run_jobs(home, ["review", "index"])] == ["review"]
    assert last_runs(home) == {}

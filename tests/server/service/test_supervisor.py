import os
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from steward.base.log import logging_to_stderr
from steward.base.report import Report
from steward.boundary.broker import running_broker
from steward.boundary.runtime.selection import choose_runtime
from steward.evidence.importing import import_paths
from steward.jobs.running import JOBS, JUDGING
from steward.ledger.listing import list_items
from steward.server.service.schedule import ROUTINES
from steward.server.service.standby import Standby
from steward.server.service.status import status
from steward.server.service.supervisor import Supervisor
from steward.store import turns
from steward.store.home import Home
from steward.store.job_requests import request_intake
from steward.store.job_runs import last_runs
from tests.containers import image, podman_home  # noqa: F401
from tests.faults.site import write_mbox
from tests.standins.model import ScriptedModel, model, use_model  # noqa: F401
from tests.standins.services import Services
from tests.waiting import wait_until
from tests.world import ME, store


@pytest.fixture
def supervisor(home):
    return Supervisor(home)


@pytest.fixture
def standby(home):
    standby = Standby(home, warm_up=lambda: None)
    yield standby
    home.stopping.set()
    standby.run()


def let_pass(home, seconds):
    home.db.execute("UPDATE job_runs SET started_at = started_at - ?", (seconds,))


def test_an_intake_brings_list_pages_and_index_up_to_date_and_a_restart_does_not_repeat_it(home, supervisor):
    supervisor.tick()
    store(home, "Thanks.", sender=ME, to=["ben@firm.example"])
    store(home, "Could you send me the figures by Friday?")
    first = last_runs(home)
    Supervisor(home).tick()
    assert last_runs(home) == first and list_items(home) == []
    let_pass(home, 31 * 60)
    supervisor.tick()
    assert len(list_items(home)) == 1
    assert "figures" in (home.memory / "people/ben.md").read_text()
    assert home.db.execute("SELECT count(*) FROM search_passages").fetchone()[0] >= 2


def test_a_quiet_night_starts_no_agent_and_calls_no_model(home, model, supervisor, monkeypatch):  # noqa: F811
    store(home, "Could you send me the figures by Friday?")
    model.script = lambda prompt: {"items": [], "follow_ups": [], "claims": []}
    supervisor.tick()
    assert model.prompts and not any(status(home).backlog.values())
    calls, started = len(model.prompts), []
    let_pass(home, 86_400)
    before = last_runs(home)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: started.append(command))
    supervisor.tick()
    assert (len(model.prompts), started) == (calls, [])
    assert all(run.started_at > before[job].started_at and not run.exit_code for job, run in last_runs(home).items())


def test_a_job_that_crashes_costs_only_itself_and_logs_no_text(home, supervisor, monkeypatch, capsys):
    monkeypatch.setattr("steward.jobs.triage.job.run", lambda home: {}["ben@firm.example"])
    monkeypatch.setattr("steward.ledger.review.run", lambda home: Report("Dear Ben", {"lapsed": 2}, ["Dear Ben"]))
    with logging_to_stderr():
        supervisor.tick()
    log = capsys.readouterr().err
    assert {job: run.exit_code for job, run in last_runs(home).items()} == dict.fromkeys(JOBS, 0) | {"triage": 1}
    assert "The job triage failed: KeyError" in log and "review: lapsed 2" in log and "ben" not in log.lower()
    assert "The last triage job failed. `steward run triage` says why." in status(home).problems


def test_an_import_is_judged_at_once_and_only_a_request_for_intake_reads_the_sources(home, supervisor, tmp_path):
    supervisor.tick()
    before = last_runs(home)
    import_paths(home, [write_mbox(tmp_path / "new.mbox", [6])])
    supervisor.tick()
    assert len(list_items(home)) == 1
    assert {job for job, run in last_runs(home).items() if run != before[job]} == set(JUDGING)
    before = last_runs(home)
    request_intake(home)
    supervisor.tick()
    assert {job for job, run in last_runs(home).items() if run != before[job]} == set(ROUTINES["intake"])


def test_a_long_job_pauses_for_new_mail_and_carries_on_after_it(home, supervisor, monkeypatch, tmp_path):
    listed = []

    def embed(home):
        listed.append(len(list_items(home)))
        if len(listed) == 1:
            import_paths(home, [write_mbox(tmp_path / "new.mbox", [6])])
            turns.advance()
            wait_until(turns.should_pause)
        return Report()

    monkeypatch.setattr("steward.recall.job.run", embed)
    supervisor.tick()
    assert listed == [0, 1]


def test_the_broker_is_kept_only_while_needed_and_restarted_if_it_dies(home, standby, steward):
    def broker_pid():
        with running_broker(home) as broker:
            return broker.pid

    standby.tick()
    assert not (home.path / "broker").exists()
    with ScriptedModel() as server:
        use_model(home, server)
    standby.tick()
    first = broker_pid()
    os.kill(first, signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    standby.tick()
    second = broker_pid()
    assert second != first and Path(f"/proc/{second}").exists()
    steward("disconnect", "model")
    standby.tick()
    assert not Path(f"/proc/{second}").exists()


def test_a_connected_source_is_collected_and_read_again_when_its_hold_ends(home, tmp_path):
    live = Home(home.path, replace(home.settings, now=""))
    supervisor = Supervisor(live)
    with Services(live, tmp_path) as services, running_broker(live):
        services.connect_slack()
        supervisor.tick()
        assert status(live).sources[0].synced_at
        let_pass(live, 120)
        began = last_runs(live)["collect"].started_at
        supervisor.tick()
        assert last_runs(live)["collect"].started_at == began
        live.db.execute("INSERT INTO holds VALUES ('slack', 'any', ?)", (began.timestamp() + 60,))
        supervisor.tick()
        assert last_runs(live)["collect"].started_at > began and status(live).sources[0].resume_at is None


@pytest.mark.podman
def test_a_scheduled_intake_is_judged_in_the_real_container(podman_home):  # noqa: F811
    store(podman_home, "Could you send me the figures by Friday?")
    Supervisor(podman_home).tick()
    assert choose_runtime(podman_home).name == "podman" and len(list_items(podman_home)) == 1
    assert status(podman_home).problems == []

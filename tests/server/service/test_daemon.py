import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx

from steward.boundary.proposals.progress import count_pending
from steward.jobs.running import JOBS
from steward.ledger.listing import list_items
from steward.store import instance, keys, migrations
from steward.store.job_runs import last_runs
from tests.faults.site import write_mbox
from tests.processes import descendants, is_alive, job_process_of
from tests.standins.model import ScriptedModel, use_model
from tests.waiting import wait_until
from tests.world import store


@contextmanager
def daemon(*options):
    command = [sys.executable, "-m", "steward", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                yield process, client
        finally:
            process.kill()


def status(steward, code=0):
    return json.loads(steward("status", "--json", code=code).stdout)


def test_it_works_serves_stays_single_and_stops_cleanly_with_a_discreet_log(home, steward):
    store(home, "Could you send me the walrus figures by Friday?")
    secret = keys.create(home, ["read"])[1]
    with daemon() as (process, client):
        client.headers["Authorization"] = f"Bearer {secret}"
        wait_until(lambda: set(last_runs(home)) == set(JOBS))
        assert "walrus" in client.get("/v1/obligations").json()[0]["quote"]
        assert client.get("/v1/search?q=walrus").json()
        steward("done", 1)
        assert client.get("/v1/obligations").json() == []
        found = status(steward)
        assert (found["running"], found["compatible"], found["service"]["pid"]) == (True, True, process.pid)
        assert all(routine["next"] > routine["last"] for routine in found["schedule"].values())
        assert f"process {process.pid}" in steward("serve", "--port", 0, code=3).stderr
        process.send_signal(signal.SIGTERM)
        log = "".join(process.communicate(timeout=60))
    assert process.returncode == 0
    assert "triage: judged 1" in log and log.endswith("Stopped.\n")
    assert not any(word in log for word in ("walrus", "firm.example", secret))
    assert status(steward)["running"] is False


def test_a_stop_in_mid_job_costs_no_try_and_leaves_no_process(home):
    store(home, "Could you send me the figures by Friday?")
    released = threading.Event()
    with ScriptedModel(lambda prompt: released.wait(120) and {}) as model:
        use_model(home, model)
        with daemon() as (process, _):
            wait_until(lambda: model.prompts)
            children = descendants(process.pid)
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0
        released.set()
    assert len(children) >= 2
    wait_until(lambda: not any(map(is_alive, children)))
    assert count_pending(home, "triage") == 1 and "triage" not in last_runs(home)
    assert not home.db.execute("SELECT 1 FROM progress WHERE tries").fetchone()


def test_a_killed_job_process_is_started_again_and_ends_with_a_killed_service(home):
    store(home, "Could you send me the figures by Friday?")
    released = threading.Event()
    with ScriptedModel(lambda prompt: released.wait(120) and {}) as model:
        use_model(home, model)
        with daemon() as (process, client):
            wait_until(lambda: model.prompts)
            first = job_process_of(process)
            children = descendants(first)
            os.kill(first, signal.SIGKILL)
            assert client.get("/v1/status").status_code == 401
            wait_until(lambda: len(model.prompts) == 2)
            assert job_process_of(process) not in (first, None)
            children += descendants(process.pid)
        wait_until(lambda: not any(map(is_alive, children)))
        released.set()
    assert count_pending(home, "triage") == 1
    assert not home.db.execute("SELECT 1 FROM progress WHERE tries").fetchone()


def test_a_job_that_ends_the_process_twice_is_marked_failed_so_that_the_others_run(home):
    store(home, "Could you send me the figures by Friday?")
    with ScriptedModel() as model:
        use_model(home, model)
        with daemon() as (process, _):
            model.script = lambda _: os.kill(job_process_of(process), signal.SIGKILL) or {}
            wait_until(lambda: "words" in last_runs(home))
    assert last_runs(home)["triage"].exit_code == 1


def test_a_file_dropped_in_a_watched_folder_is_judged_without_waiting_for_the_next_intake(home, steward, tmp_path):
    (folder := tmp_path / "dropped").mkdir()
    steward("watch", "add", folder)
    with daemon():
        wait_until(lambda: set(last_runs(home)) == set(JOBS))
        write_mbox(folder / "new.mbox", [6])
        wait_until(lambda: list_items(home))


def test_open_gives_a_link_that_signs_in_and_a_kill_leaves_nothing_that_looks_running(home, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    with daemon("--open") as (process, client):
        link = next(word for line in process.stdout for word in line.split() if word.startswith(str(client.base_url)))
        assert client.get(link, follow_redirects=True).status_code == 200
        assert instance.running(home).pid == process.pid
    assert instance.running(home) is None
    with instance.only_instance(home):
        assert instance.running(home) is None


def test_a_taken_port_is_explained(home, steward):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another program" in steward("serve", "--port", taken.getsockname()[1], code=3).stderr


def test_status_without_the_service_shows_backlog_and_set_aside_messages(home, steward):
    store(home, "One.")
    aside = store(home, "Two.")
    row = "INSERT INTO progress (job, message, state, tries, reason) VALUES ('triage', ?, 'set_aside', 3, 'timeout')"
    home.db.execute(row, (aside.id,))
    found = status(steward)
    assert (found["running"], found["compatible"], found["tokens"]["today"]) == (False, True, 0)
    assert found["backlog"] == {"triage": 1, "memory": 2, "embedding": 0}
    assert found["set_aside"] == [{"ref": aside.ref, "job": "triage", "reason": "timeout"}]
    assert found["schedule"]["intake"] == {"last": None, "next": None}
    assert aside.ref in steward("status").stdout
    steward("run", "review", "--retry")
    assert status(steward)["backlog"]["triage"] == 2


def test_status_tells_of_a_service_or_store_of_another_version(home, steward, monkeypatch):
    monkeypatch.setattr(instance, "__version__", "0.0.1")
    with instance.only_instance(home):
        instance.announce(home, 1)
        found = status(steward, code=3)
    assert (found["running"], found["compatible"]) == (True, False) and "Restart" in found["problems"][0]
    home.db.execute(f"PRAGMA user_version = {migrations.latest() + 1}")
    assert status(steward, code=3)["compatible"] is False
    assert "newer Steward" in steward("status", code=3).stdout
    steward("serve", "--port", 0, code=3)

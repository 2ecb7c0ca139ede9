"""Long jobs pause for commands, other jobs and new mail, and lose nothing by it."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from steward.base.report import Report
from steward.boundary.proposals.progress import count_pending
from steward.evidence.importing import import_paths
from steward.jobs.lifecycle import forgetting, targets
from steward.jobs.progress import Stage, progress
from steward.jobs.running import run_job, run_jobs
from steward.ledger.listing import list_items
from steward.store import turns
from steward.store.job_runs import last_runs
from tests.faults.site import write_mbox
from tests.standins.model import ScriptedModel, use_model
from tests.waiting import wait_until
from tests.world import store


@pytest.fixture
def pool(home):
    with ThreadPoolExecutor(2) as pool:
        yield pool
        home.stopping.set()


@pytest.fixture
def endless(home, monkeypatch):
    """Makes `index` a job of 1,000 passages that does 10 in each turn, and ends only once `ends` is set."""

    def run(home):
        run.turns += 1
        turns.expect(1010 - 10 * run.turns)
        turns.count_done(10)
        turns.advance()
        wait_until(lambda: run.ends.is_set() or home.stopping.is_set() or turns.should_pause())
        return Report(counts={"embedded": 10, "waiting": 1000 - 10 * run.turns})

    run.turns, run.ends = 0, threading.Event()
    monkeypatch.setattr("steward.recall.job.run", run)
    monkeypatch.setattr(turns, "_STORE_EVERY_SECONDS", 1e-9)
    return run


def test_a_long_job_pauses_for_a_command_and_for_another_job_and_keeps_its_progress(home, endless, pool):
    running = pool.submit(run_job, home, "index")
    wait_until(lambda: progress(home))
    assert [(each.job, each.done, each.total, each.running) for each in progress(home)] == [("index", 10, 1000, True)]
    with home.lock("jobs"):
        assert not progress(home)[0].running and last_runs(home) == {}
    wait_until(lambda: endless.turns == 2)
    run_job(home, "review")
    wait_until(lambda: endless.turns == 3)
    endless.ends.set()
    assert running.result().counts == {"embedded": 30, "waiting": 970}
    assert (progress(home)[0].done, progress(home)[0].total) == (30, 1000)


def test_the_total_stays_the_same_between_the_counts_that_a_job_stores(home, monkeypatch):
    store(home, "One is left.")
    monkeypatch.setattr(turns, "stored_progress", lambda _: {"triage": turns.Progress(done=6, remaining=4)})
    monkeypatch.setattr(turns, "is_running", lambda *_: True)
    assert (progress(home)[0].done, progress(home)[0].total) == (9, 10)


def test_mail_imported_during_a_run_is_judged_before_the_run_goes_on(home, endless, pool, tmp_path):
    running = pool.submit(lambda: [name for name, _ in run_jobs(home, ["triage", "review", "index"])])
    wait_until(lambda: endless.turns)
    import_paths(home, [write_mbox(tmp_path / "new.mbox", [6])])
    wait_until(lambda: endless.turns == 2)
    assert len(list_items(home)) == 1
    endless.ends.set()
    assert running.result() == ["triage", "review", "index", "triage", "index"]


@pytest.mark.parametrize("job", ["triage", "memory"])
def test_forget_does_not_wait_for_a_slow_model_and_its_late_answer_brings_nothing_back(home, pool, job, capsys):
    secret = store(home, "Could you send me the walrus figures by Friday?")
    released = threading.Event()
    with ScriptedModel(lambda _: released.wait(120) and {"items": [], "follow_ups": [], "claims": []}) as model:
        use_model(home, model)
        running = pool.submit(run_job, home, job)
        wait_until(lambda: model.prompts)
        store(home, "Lunch is at noon.", subject="Lunch")
        assert forgetting.forget(home, targets.by_ref(home, [secret.ref])).done
        assert not running.done()
        released.set()
        assert running.result().exit_code == 0
    assert f"Waiting for the {job} job (process " in capsys.readouterr().err
    assert len(model.prompts) == 2 and "walrus" not in str(model.prompts[1])
    assert count_pending(home, job) == 0 and not home.db.execute("SELECT 1 FROM progress WHERE tries").fetchone()
    assert not [path for path in home.path.rglob("*") if path.is_file() and b"walrus" in path.read_bytes()]


def test_status_shows_what_is_left_in_the_order_of_the_work(home, steward):
    store(home, "Could you send me the figures by Friday?")
    store(home, "Last year's news.", hours_ago=24 * 400)
    stages = json.loads(steward("status", "--json").stdout)["progress"]
    assert [(each["job"], each["total"]) for each in stages] == [("triage", 1), ("words", 2), ("memory", 2)]
    assert "Judging recent messages: 1 to do" in steward("status").stdout
    steward("run")
    assert progress(home) == []


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(59, "under a minute"), (70, "about 1 minute"), (5400, "about 90 minutes"), (10_000, "about 3 hours")],
)
def test_an_estimate_is_no_more_exact_than_it_can_be(seconds, words):
    assert (
        str(Stage("words", "Indexing words", 1200, 5000, True, seconds))
        == f"Indexing words: 1,200 of 5,000, {words} left"
    )

"""A run of an agent: concurrency, outages, waiting, and the limits on a hostile one."""

import dataclasses
import gc
import os
import threading
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from steward.base.errors import StewardError, Untrusted
from steward.boundary.proposals import leases, session
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import explain_outage
from steward.boundary.runtime.none import announce_once
from steward.store import audit
from tests.agents import DOUBLING, Numbers, script
from tests.standins.model import edit_policy, model  # noqa: F401


@pytest.fixture
def no_broker(monkeypatch):
    monkeypatch.setattr(session, "broker_for", lambda *_: nullcontext({}))


def change(home, **settings):
    home.settings = dataclasses.replace(home.settings, **settings)


def test_no_agent_starts_when_there_is_nothing_to_do(home, monkeypatch):
    script(monkeypatch, "sys.exit(1)")
    assert work_through(home, Numbers(0), "builtin").applied == 0


def test_running_without_a_sandbox_is_announced_once(home, monkeypatch, capsys):
    announce_once.cache_clear()
    script(monkeypatch, DOUBLING)
    for _ in range(2):
        work_through(home, Numbers(1), "builtin")
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("sandbox: none")) == ("", 1)


def test_the_builtin_agent_gets_no_way_to_the_broker(home, monkeypatch):
    script(monkeypatch, "judge_with(lambda number: 0 if 'STEWARD_BROKER_URL' in os.environ else 2)")
    assert work_through(home, Numbers(1), "builtin").applied == 1


def test_the_model_judge_holds_as_many_leases_at_once_as_it_is_set_to(home, monkeypatch, no_broker):
    change(home, model_concurrency=3)
    script(
        monkeypatch,
        """
        import threading
        together = threading.Barrier(3, timeout=20)
        judge_with(lambda number: (together.wait(), number * 2)[1])
        """,
    )
    outcome = work_through(home, Numbers(6), "model")
    assert (outcome.applied, outcome.failed) == (6, 0)


def test_an_outage_ends_the_run_with_its_reason_and_costs_no_try(home, monkeypatch):
    script(
        monkeypatch,
        """
        def judge(number):
            if number > 1:
                raise link.Outage("daily_cap")
            return 2
        judge_with(judge)
        """,
    )
    work = Numbers(3)
    outcome = work_through(home, work, "builtin")
    assert (outcome.outage, work.pending, work.failures) == ("daily_cap", [2, 3], [])
    assert "token cap" in explain_outage(outcome.outage)


def test_drift_in_the_middle_of_a_run_is_raised_with_its_difference(home, model, monkeypatch):  # noqa: F811
    model.script = lambda prompt: edit_policy(home, ("5_000_000", "6_000_000")) or {"number": 2}
    change(home, model_concurrency=1)
    script(
        monkeypatch,
        """
        from steward_agent.inference import complete
        judge_with(lambda number: complete("Double it.", str(number), Numbered).number)
        """,
    )
    work = Numbers(2)
    with pytest.raises(Untrusted, match=r"\+ policy.judge.inference.daily_tokens: 6000000"):
        work_through(home, work, "model")
    assert (work.pending, work.failures) == ([2], [])


def test_a_batch_that_raises_is_tried_three_times_and_blocks_no_other(home, monkeypatch):
    script(monkeypatch, "judge_with(lambda number: 4 // (number - 1))")
    work = Numbers(2)
    work_through(home, work, "builtin")
    assert (work.failures, work.answers) == ([(1, "crashed")] * 3, {2: 4})


def test_waiting_for_the_next_question_is_not_a_hung_agent(home, monkeypatch):
    change(home, lease_seconds=2)
    script(monkeypatch, DOUBLING)

    class Slow(Numbers):
        def next_offer(self, leased):
            if self.pending == [2]:
                time.sleep(2.5)
            return super().next_offer(leased)

    outcome = work_through(home, Slow(2, "answer"), "builtin")
    assert (outcome.applied, outcome.failed) == (2, 0)


def test_a_new_agent_takes_over_when_a_run_ends(home, monkeypatch):
    script(monkeypatch, DOUBLING)
    runs = []
    begin = leases.Leases.begin_run
    # The first agent's time is up before it asks, as it may be after a long wait for a question.
    monkeypatch.setattr(
        leases.Leases, "begin_run", lambda self, seconds: (runs.append(1), begin(self, seconds * (len(runs) != 2)))
    )
    outcome = work_through(home, Numbers(2), "builtin")
    assert (outcome.applied, outcome.failed, len(runs)) == (2, 0, 3)


def test_an_agent_that_never_calls_is_given_up_on(home, monkeypatch):
    monkeypatch.setattr(leases, "START_SECONDS", 0.2)
    script(monkeypatch, "time.sleep(999)")
    with pytest.raises(StewardError, match="did not start"):
        work_through(home, Numbers(1), "builtin")


def test_an_agent_that_asks_for_ever_and_never_answers_is_stopped(home, monkeypatch):
    change(home, lease_seconds=1)
    monkeypatch.setattr(session, "MAX_RUNS_WITHOUT_PROGRESS", 1)
    script(monkeypatch, "while True: lease()")
    work = Numbers(5)
    assert work_through(home, work, "builtin").outage == "agent_failing"
    assert work.failures == [(1, "agent_hung")]


def test_an_agent_cannot_flood_the_audit_trail_or_be_restarted_for_ever(home, monkeypatch):
    monkeypatch.setattr(session, "MAX_RUNS_WITHOUT_PROGRESS", 3)
    script(monkeypatch, "while True: answer({'id': 'made-up'})")
    work = Numbers(1)
    assert work_through(home, work, "builtin").outage == "agent_failing"
    assert len(audit.events(home, action="envelope_refused")) == leases.MAX_UNKNOWN_LEASES
    assert (work.pending, work.failures) == ([1], [])


def test_malformed_requests_are_not_logged(home, monkeypatch, caplog):
    script(
        monkeypatch,
        """
        import socket
        with socket.socket(socket.AF_UNIX) as raw:
            raw.connect(os.environ["STEWARD_PROPOSALS_URL"].removeprefix("unix:"))
            raw.sendall(b"not HTTP\\r\\n\\r\\n")
            assert b"400" in raw.recv(100)
        judge_with(lambda number: 2)
        """,
    )
    assert work_through(home, Numbers(1), "builtin").applied == 1
    assert caplog.records == []


def test_a_jobs_own_error_reaches_the_job(home, monkeypatch):
    script(monkeypatch, DOUBLING)

    class Failing(Numbers):
        def next_offer(self, leased):
            if self.answers:
                raise OSError("disk full")
            return super().next_offer(leased)

    with pytest.raises(OSError, match="disk full"):
        work_through(home, Failing(2), "builtin")


def test_runs_use_the_callers_thread_and_leave_no_descriptor_open(home, monkeypatch):
    script(monkeypatch, DOUBLING)
    threads = set()

    class Watched(Numbers):
        def next_offer(self, leased):
            threads.add(threading.current_thread())
            return super().next_offer(leased)

    def open_after_a_run():
        work_through(home, Watched(1), "builtin")
        for thread in threading.enumerate():
            if thread.name == "internal-api":
                thread.join()
        gc.collect()
        return len(list(Path("/proc", str(os.getpid()), "fd").iterdir()))

    assert open_after_a_run() >= open_after_a_run()
    assert threads == {threading.current_thread()}

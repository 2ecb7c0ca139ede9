"""What every runtime must do. OpenShell's part is played by a stand-in for its command."""

import dataclasses
import os
import secrets
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from steward.base.errors import StewardError
from steward.boundary.proposals.session import work_through
from steward.boundary.runtime.listeners import runtime_folder
from steward.boundary.runtime.process import MAX_OUTPUT_BYTES
from steward.boundary.runtime.selection import choose_runtime
from tests.agents import DOUBLING, Numbers, script
from tests.containers import containers_of


@pytest.fixture(params=["none", pytest.param("podman", marks=pytest.mark.podman), "openshell"])
def anywhere(request):
    """A home in each runtime. Afterwards nothing of its agents may be left."""
    home = request.getfixturevalue("home" if request.param == "none" else f"{request.param}_home")
    assert choose_runtime(home).name == request.param
    yield home
    if request.param == "podman":
        eventually(lambda: containers_of(home) == [])
    if request.param == "openshell":
        gateway = request.getfixturevalue("gateway")
        eventually(lambda: all(each.name.startswith("profile.") for each in gateway.iterdir()))
    assert not list(runtime_folder().glob(f"{os.getpid()}-*/socket"))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_running(mark):
    """Whether any process on the host, in a container or not, has `mark` in its command line."""
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if mark.encode() in path.read_bytes():
                return True
        except OSError:
            continue
    return False


def test_an_agent_answers_every_batch(anywhere, monkeypatch):
    script(monkeypatch, DOUBLING)
    work = Numbers(3)
    assert work_through(anywhere, work, "builtin").applied == 3
    assert work.answers == {1: 2, 2: 4, 3: 6}


@pytest.mark.parametrize(("fault", "reason"), [("os._exit(9)", "agent_stopped"), ("time.sleep(999)", "agent_hung")])
def test_a_crashed_or_hung_agent_is_cleaned_up_and_its_batch_leased_again(anywhere, monkeypatch, fault, reason):
    mark = secrets.token_hex()
    anywhere.settings = dataclasses.replace(anywhere.settings, lease_seconds=2)
    script(monkeypatch, f"import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); lease(); {fault}  # {mark}")

    class Recovering(Numbers):
        def next_offer(self, leased):
            if self.failures:
                script(monkeypatch, DOUBLING)
            return super().next_offer(leased)

    work = Recovering(2)
    work_through(anywhere, work, "builtin")
    assert (work.failures, work.answers) == ([(1, reason)], {1: 2, 2: 4})
    eventually(lambda: not is_running(mark))


def test_an_agent_that_cannot_start_costs_no_try_and_its_words_are_made_safe(anywhere, monkeypatch):
    script(monkeypatch, r"sys.exit('no \x1b[2J luck')")
    work = Numbers(1)
    with pytest.raises(StewardError, match=r"did not start.*no \?\[2J luck"):
        work_through(anywhere, work, "builtin")
    assert work.failures == []


def test_output_is_bounded_and_never_reaches_the_terminal(anywhere, capfd):
    with choose_runtime(anywhere).start("builtin", ["-c", "print('noise' * 1_000_000)"], {}) as process:
        assert process.wait(60) == 0
    assert len(process.untrusted_output()) == MAX_OUTPUT_BYTES
    assert "noise" not in "".join(capfd.readouterr())


def test_the_hosts_environment_stays_out(anywhere, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "private")
    monkeypatch.setenv("no_proxy", "private")
    with choose_runtime(anywhere).start("builtin", ["-c", "import os; print(os.environ)"], {}) as process:
        assert process.wait(60) == 0
    assert b"environ(" in process.untrusted_output()
    assert b"private" not in process.untrusted_output()


def test_another_thread_can_stop_a_run_and_no_try_is_counted(anywhere, monkeypatch):
    script(monkeypatch, "answer(lease(), proposal={'number': 2}); lease(); time.sleep(999)")

    class Interrupted(Numbers):
        def next_offer(self, leased):
            if self.answers:
                threading.Thread(target=anywhere.stopping.set).start()
            return super().next_offer(leased)

    work = Interrupted(2)
    outcome = work_through(anywhere, work, "builtin")
    assert (outcome.stopped, work.failures, work.pending) == (True, [], [2])


_CORE = """
import sys, time
from steward.store.home import Home
from steward.boundary.runtime import selection
selection._require_usable = lambda *_: None
stubborn = "import time; print('up', flush=True); time.sleep(999)  # " + input()
with selection.choose_runtime(Home.open()).start("builtin", ["-c", stubborn], {}) as process:
    while process.wait(0.1) is None and b"up" not in process.untrusted_output():
        pass
    print(process.last_output(), flush=True)
    time.sleep(999)
"""


def test_no_agent_outlives_a_killed_core(anywhere):
    mark = secrets.token_hex()
    with subprocess.Popen([sys.executable, "-c", _CORE], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as core:
        try:
            core.stdin.write(f"{mark}\n".encode())
            core.stdin.flush()
            assert core.stdout.readline() == b"up\n"
            assert is_running(mark)
        finally:
            core.kill()
    eventually(lambda: not is_running(mark))

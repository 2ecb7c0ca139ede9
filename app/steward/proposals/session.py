"""Having an agent work through a job's batches."""

import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from steward.errors import StewardError
from steward.home import Home
from steward.proposals.desk import Desk, Outcome
from steward.proposals.work import Work
from steward_protocol.proposals import AgentName


def work_through(home: Home, work: Work, agent: AgentName) -> Outcome:
    """Run `agent` until `work` has nothing more to offer. With nothing to offer, no agent is started."""
    desk = Desk(home, work, agent)
    if not desk.has_work():
        return desk.outcome
    with tempfile.TemporaryDirectory() as folder, _serving(desk, Path(folder) / "proposals.sock") as path:
        while desk.has_work():
            before = desk.outcome.applied + desk.outcome.failed
            process = subprocess.Popen(
                [sys.executable, "-m", "steward_agent", agent], env={"STEWARD_PROPOSALS_URL": f"unix:{path}"}
            )
            while process.poll() is None and not desk.is_overdue():
                time.sleep(0.02)
            process.kill()
            desk.take_back("agent_stopped")
            if before == desk.outcome.applied + desk.outcome.failed and not desk.outcome.outage:
                raise StewardError("The agent did not start.")
    return desk.outcome


@contextmanager
def _serving(desk: Desk, path: Path) -> Iterator[Path]:
    import uvicorn

    from steward.proposals.api import internal_api

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        server = uvicorn.Server(uvicorn.Config(internal_api(desk), log_level="error", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield path
        finally:
            server.should_exit = True
            thread.join()

"""The host-side process of a running agent, shared by every runtime."""

import contextlib
import os
import shlex
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

MAX_OUTPUT_BYTES = 16 * 1024
_CLEAN_UP_SECONDS = 60


class AgentProcess:
    """A command in a process group of its own. Of what it prints, only the end is kept, and only in memory."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None, folder: Path | None) -> None:
        self._process = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
        self.pid = self._process.pid
        self._untrusted_output = b""
        self._reader = threading.Thread(target=self._drain, name="agent-output", daemon=True)
        self._reader.start()

    def wait(self, seconds: float = 0) -> int | None:
        """The exit code, or None if it is still running after `seconds`."""
        if seconds:
            self._reader.join(seconds)  # Its output ends as it exits, and this wakes sooner than polling does.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(0 if self._reader.is_alive() else seconds)
        return self._process.poll()

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()

    def untrusted_output(self) -> bytes:
        if self._process.poll() is not None:
            self._reader.join(1)
        return self._untrusted_output

    def last_output(self) -> str:
        return last_line(self.untrusted_output())

    def _drain(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while chunk := output.read(65536):
                self._untrusted_output = (self._untrusted_output + chunk)[-MAX_OUTPUT_BYTES:]


def last_line(untrusted_output: bytes) -> str:
    """The last line that a program printed, made short and safe for a terminal."""
    line = untrusted_output.strip().rpartition(b"\n")[2][-400:].decode(errors="replace")
    return "".join(each if each.isprintable() else "?" for each in line) or "it printed nothing"


class CleanUpOnExit:
    """A shell that runs clean-up commands when its pipe closes, so they run even if this process is killed."""

    def __init__(self, commands: Sequence[Sequence[str]]) -> None:
        script = f"read -r dismissed || {{ {'; '.join(shlex.join(command) for command in commands)}; }}"
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", script],
            cwd="/",  # Rootless Podman cannot start in a folder that has gone, or that it may not enter.
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def finish(self, *, clean_up: bool) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._shell.communicate(b"" if clean_up else b"\n", timeout=_CLEAN_UP_SECONDS)


@contextlib.contextmanager
def running(
    command: Sequence[str], environment: Mapping[str, str] | None = None, folder: Path | None = None
) -> Iterator[AgentProcess]:
    """Run a command for the length of a block. Its process group ends with the block, or with this process."""
    process = AgentProcess(command, environment, folder)
    clean_up = CleanUpOnExit([["kill", "-s", "KILL", "--", f"-{process.pid}"]])
    try:
        yield process
    finally:
        process.kill()
        clean_up.finish(clean_up=False)

"""Starting the broker's process, and calling its control socket."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from pydantic import BaseModel

from steward.base.errors import BadInput, Refused, StewardError, Untrusted
from steward.base.telemetry import measure, past_span
from steward.boundary.runtime.listeners import private_folder
from steward.store import audit
from steward.store.home import Home
from steward_protocol.control import ListenerRequest
from steward_protocol.spans import ListenerReport

# What it needs to find its key, a browser, a proxy and certificates. A token in the environment never reaches it.
_INHERITED = frozenset(
    {
        *("HOME", "PATH", "LANG", "LC_ALL", "TZ", "TMPDIR", "PYTHONPATH"),
        *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP"),
        *("CREDENTIALS_DIRECTORY", "DBUS_SESSION_BUS_ADDRESS", "PYTHON_KEYRING_BACKEND"),
        *("BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"),
        *("HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    }
)
_ERRORS = {400: BadInput, 403: Untrusted, 409: Refused}


class Broker:
    """Safe to share between threads. A broker that has died is started again by the next call."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._running = ExitStack()
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def call(self, method: str, path: str, body: BaseModel | dict[str, Any] | None = None) -> Any:
        """The answer's JSON. A refusal is raised as a StewardError, and an Untrusted one is audited."""
        self.revive()
        try:
            payload = body.model_dump(mode="json") if isinstance(body, BaseModel) else body
            response = self._client.request(method, path, json=payload)
            answer = response.json()
        except (httpx.TransportError, ValueError):
            raise StewardError("The broker failed. Nothing is lost. Try again, then run `steward doctor`.") from None
        if response.is_success:
            return answer
        if response.status_code == 403:
            audit.record(self._home, "broker_refused", reason=answer["reason"])
        raise _ERRORS.get(response.status_code, StewardError)(answer.get("message", f"The broker has no {path}."))

    @contextmanager
    def serving(self, listening: socket.socket, request: ListenerRequest) -> Iterator[None]:
        """Have the broker serve one role on a socket. What it refuses there goes into the audit trail."""
        with self._lock:
            self.revive()
            socket.send_fds(self._lifeline, [b"."], [listening.fileno()])
            name, process = self.call("POST", "/listeners", request), self._process
        listening.close()  # Should the broker die, the agent is then refused at once and not left waiting.
        try:
            yield
        finally:
            closed = self.call("DELETE", f"/listeners/{name}") if process.poll() is None else {}
            report = ListenerReport.model_validate(closed)
            _export_spans(report)
            for reason, count in report.refusals.items():
                audit.record(self._home, "egress_refused", role=request.role, reason=reason, count=count)
        if report.refusals:
            self.call(
                "POST", "/approval/check", request.sandbox
            )  # A policy change during a run raises the same error as one before it.

    def stop(self) -> None:
        self._running.close()

    def revive(self) -> None:
        with self._lock:
            if self._process.poll() is not None:
                self.stop()
                self._start()

    def _start(self) -> None:
        path = str(self._running.enter_context(private_folder()) / "control")
        self._lifeline, theirs = socket.socketpair()
        with theirs, socket.socket(socket.AF_UNIX) as control:
            control.bind(path)
            control.listen()  # So that the first call simply waits until the broker is ready.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "steward_broker", str(self._home.path.absolute()), str(control.fileno())],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                pass_fds=[control.fileno()],
                env={name: value for name, value in os.environ.items() if name.upper() in _INHERITED},
                start_new_session=True,
            )
        self._running.callback(self._end_process)
        transport = httpx.HTTPTransport(uds=path, verify=False, limits=httpx.Limits(max_keepalive_connections=0))
        client = httpx.Client(transport=transport, base_url="http://broker", timeout=None)
        self._client = self._running.enter_context(client)

    def _end_process(self) -> None:
        self._lifeline.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=5)
        self._process.kill()


def _export_spans(report: ListenerReport) -> None:
    """The broker talks to no telemetry endpoint, so that the policy lists all that it can reach."""
    if report.tokens:
        measure("steward.model.tokens", report.tokens)
    for each in report.requests:
        name = f"egress {each.service or 'refused'}"
        past_span("broker", name, each.timing.start, each.timing.end, **each.model_dump(exclude={"timing"}))


_brokers: dict[Path, tuple[Broker, int]] = {}
_brokers_lock = threading.Lock()


@contextmanager
def running_broker(home: Home) -> Iterator[Broker]:
    """This process's broker for a home. Blocks that overlap share one, and the last to end stops it."""
    with _brokers_lock:
        broker, users = _brokers.get(home.path) or (Broker(home), 0)
        _brokers[home.path] = (broker, users + 1)
    try:
        yield broker
    finally:
        with _brokers_lock:
            _, users = _brokers.pop(home.path)
            if users > 1:
                _brokers[home.path] = (broker, users - 1)
            else:
                broker.stop()

import socket
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import UnixStreamServer

import pytest

from steward_agent import link, loop


class Echo(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.server.connections.append(self.connection)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if body:
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def core(monkeypatch):
    with tempfile.TemporaryDirectory() as folder, UnixStreamServer(f"{folder}/core", Echo) as server:
        server.connections, server.status = [], 200
        monkeypatch.setenv("STEWARD_PROPOSALS_URL", f"unix:{folder}/core")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_one_connection_serves_until_the_core_drops_it(core):
    with link.posting_to_core() as post:
        assert [post("/", b"one"), post("/", b"")] == [(200, b"one"), (200, b"")]
        (connection,) = core.connections
        connection.shutdown(socket.SHUT_RDWR)

        assert post("/", b"two") == (200, b"two")


def test_an_idle_connection_is_not_used_again(core, monkeypatch):
    monkeypatch.setattr(link, "_MOST_IDLE_SECONDS", -1)
    with link.posting_to_core() as post:
        post("/", b"one")
        post("/", b"two")

    assert len(core.connections) == 2


def test_a_refused_lease_is_not_taken_for_the_end_of_the_work(core):
    core.status = 401

    with pytest.raises(ConnectionError, match="401"):
        loop.work("builtin", 1)


def test_one_place_on_a_socket_loads_neither_httpx_nor_a_thread_pool(core):
    core.status = 204
    program = "import sys; from steward_agent import loop; loop.work('builtin', 1); print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()

    assert {"httpx", "concurrent.futures"}.isdisjoint(loaded)

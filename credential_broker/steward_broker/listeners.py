"""A listener for one run of one agent. The core makes the socket; the broker serves that role's routes on it."""

import queue
import secrets
import socket
import threading

import uvicorn
from fastapi import FastAPI

from steward_broker.approval import require_approval
from steward_broker.gate import Gate
from steward_broker.inference.routes import judge_routes
from steward_broker.providers.routes import collector_routes
from steward_broker.state import State
from steward_protocol.control import ListenerRequest
from steward_protocol.spans import ListenerReport

_MOST_CONNECTIONS = 64


class Listeners:
    def __init__(self, state: State) -> None:
        self.handed_over: queue.SimpleQueue[socket.socket] = queue.SimpleQueue()
        self._state = state
        self._open: dict[str, tuple[Gate, uvicorn.Server]] = {}

    def open(self, request: ListenerRequest) -> str:
        listening = self.handed_over.get(timeout=30)
        try:
            require_approval(self._state, request.sandbox)
        except BaseException:
            listening.close()
            raise
        gate = Gate(self._state, request)
        routes = judge_routes() if request.role == "judge" else collector_routes(self._state)
        name = secrets.token_hex(8)
        self._open[name] = (gate, serve(gate.guarding(routes), listening))
        return name

    def close(self, name: str) -> ListenerReport:
        gate, server = self._open.pop(name)
        gate.closed = server.should_exit = True
        return gate.report()


def serve(app: FastAPI, listening: socket.socket) -> uvicorn.Server:
    config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", limit_concurrency=_MOST_CONNECTIONS)
    server = uvicorn.Server(config)
    threading.Thread(target=server.run, args=([listening],), daemon=True).start()
    return server

"""A small HTTP server on loopback that remembers what it was asked, and can be told to misbehave."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Call:
    method: str
    path: str
    arguments: dict
    headers: object

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def __str__(self):
        return f"{self.method} {self.path}?" + "&".join(f"{name}={value}" for name, value in self.arguments.items())


@dataclass
class Reply:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)


class Loopback:
    """Subclasses give `answer(call)`, and add to `writes` each call that is not a known read."""

    def __init__(self):
        self.calls, self.writes = [], []
        self._interruptions = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def when(self, text, reaction, *, times=1, after=0):
        """Meet calls that mention `text` with a Reply, or with a function that may return one."""
        self._interruptions.append({"text": text, "reaction": reaction, "times": times, "after": after})

    def behave(self):
        self._interruptions.clear()

    def asked(self, text):
        return [call for call in self.calls if text in str(call)]

    def answer(self, call):
        return Reply({}, 404)

    def receive(self, call):
        self.calls.append(call)
        for each in self._interruptions:
            if each["text"] not in str(call) or not each["times"]:
                continue
            if each["after"]:
                each["after"] -= 1
                continue
            each["times"] -= 1
            if reply := each["reaction"](call) if callable(each["reaction"]) else each["reaction"]:
                return reply
        return self.answer(call)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        parts = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        arguments = dict(parse_qsl(parts.query) + parse_qsl(form))
        reply = self.server.standin.receive(Call(self.command, unquote(parts.path), arguments, self.headers))
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        try:
            self.send_response(reply.status)
            for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            self.close_connection = True

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *arguments):
        pass

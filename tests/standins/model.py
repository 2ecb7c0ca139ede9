"""A scripted OpenAI-compatible server on loopback that records what it is asked."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from steward.boundary import policy
from steward.boundary.broker import running_broker
from steward.jobs.connecting import connect_model
from steward_protocol.shipped import shipped


@dataclass
class Prompt:
    body: dict
    headers: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def content(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Raw:
    """A whole HTTP answer, for a script that plays a failing server."""

    status: int
    body: dict | bytes = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


def completion(text, finish_reason="stop", **more):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Raw(200, {"choices": [choice], **more})


class ScriptedModel:
    """`script(prompt)` returns a dict (sent as JSON), text, or a Raw. `prompts` leaves out the connection test."""

    def __init__(self, script=lambda prompt: {}, tls=None):
        self.script = script
        self.greet = lambda prompt: {"ready": True, "enforced": True}
        self.models = [{"id": "scripted"}]
        self.prompts = []
        self.requests = 0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def everything_sent(self):
        return "\n".join(f"{prompt.instructions}\n{prompt.content}" for prompt in self.prompts)

    def answer(self, prompt):
        if prompt.content == "Are you ready?":
            answer = self.greet(prompt)
        else:
            self.prompts.append(prompt)
            answer = self.script(prompt)
        if isinstance(answer, Raw):
            return answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        asked = len(prompt.instructions) + len(prompt.content)
        return completion(text, usage={"prompt_tokens": asked // 4 + 1, "completion_tokens": len(text) // 4})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Raw(200, {"data": self.server.model.models}) if self.path == "/v1/models" else Raw(404))

    def do_POST(self):
        prompt = Prompt(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), dict(self.headers))
        self._send(self.server.model.answer(prompt) if self.path == "/v1/chat/completions" else Raw(404))

    def _send(self, answer):
        self.server.model.requests += 1
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        try:
            self.send_response(answer.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(body),
                **answer.headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The broker gave up waiting.

    def log_message(self, *_):
        pass


def new_messages(prompt):
    """The lines of a triage prompt that are there to be judged."""
    lines = [json.loads(line) for line in prompt.content.split("\n") if line.startswith("{")]
    return [line for line in lines if line.get("new")]


def edit_policy(home, *replacements):
    """Give the home its own policy, with each (old, new) replaced. It allows running with no container."""
    path = home.path / "egress.toml"
    text = (path if path.exists() else shipped("policies") / "egress.toml").read_text()
    text = text.replace("allow_unsandboxed = false", "allow_unsandboxed = true")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)


def approve(home):
    with running_broker(home):
        policy.approve(home, policy.review(home))


def use_model(home, server, **options):
    """Connect and approve a running ScriptedModel."""
    edit_policy(home)
    with running_broker(home):
        connect_model(home, server.url, **options)
        approve(home)


@pytest.fixture
def model(home):
    """A connected, approved ScriptedModel, with one broker kept for the whole test. Set its `script`."""
    with ScriptedModel() as server, running_broker(home):
        use_model(home, server)
        yield server

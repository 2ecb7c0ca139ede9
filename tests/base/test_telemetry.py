import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from steward.base.telemetry import chosen_exporter
from tests.standins.model import ScriptedModel, new_messages, use_model
from tests.standins.services import Services
from tests.world import store


class Receiver(BaseHTTPRequestHandler):
    """OTLP over HTTP, decoded with the protocol's own definitions."""

    def do_POST(self):
        self.server.received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def run(*arguments, **variables):
    command = [sys.executable, *arguments, "-m", "steward", "run"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True)


def test_an_intake_is_one_trace_across_core_agent_and_broker_with_no_text_address_or_secret(home, tmp_path, receiver):
    def script(prompt):
        news = [{"message": line["id"], "kind": "news"} for line in new_messages(prompt)]
        return {"items": news, "claims": []}

    with Services(home, tmp_path) as services, ScriptedModel(script) as model:
        services.connect_outlook()
        services.connect_slack()
        use_model(home, model, key="sesame-key")
        services.graph.deliver("Could you send the walrus figures?")
        log = run(OTEL_EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{receiver.server_port}").stderr
        secrets = [services.slack.token, services.graph.calls[-1].token, "sesame-key"]

    spans, points = [], {}
    for path, body in receiver.received:
        if path == "/v1/traces":
            for group in ExportTraceServiceRequest.FromString(body).resource_spans:
                service = next(
                    each.value.string_value for each in group.resource.attributes if each.key == "service.name"
                )
                spans += [(service, span) for scope in group.scope_spans for span in scope.spans]
        else:
            for group in ExportMetricsServiceRequest.FromString(body).resource_metrics:
                points |= {metric.name: metric for scope in group.scope_metrics for metric in scope.metrics}

    assert len({span.trace_id for _, span in spans}) == 1
    ids = {span.span_id for _, span in spans}
    assert [span.name for _, span in spans if span.parent_span_id not in ids] == ["run"]
    assert {(service, span.name) for service, span in spans} >= {
        *(("steward", name) for name in ("job collect", "agent collector", "apply triage")),
        *(("steward-agent", name) for name in ("propose collect", "propose triage")),
        *(("steward-broker", name) for name in ("egress graph", "egress slack", "egress inference")),
    }
    assert points["steward.model.tokens"].sum.data_points[0].as_int > 0
    assert len(points["steward.sync.lag"].gauge.data_points) == 2
    assert {"steward.job.runs", "steward.job.duration"} <= points.keys()
    everything = b"".join(body for _, body in receiver.received) + log.encode()
    assert [word for word in ("walrus", "firm.example", *secrets) if word.encode() in everything] == []


def test_a_refusal_is_counted_and_an_errors_text_and_an_agents_false_times_stay_out(home):
    store(home, "Hello.")
    program = """
import json
from steward.store.home import Home
from tests.judging import triage_leases
leases = triage_leases(Home.open())
lease = leases.lease()
leases.answer(lease.id, json.dumps({"version": 1, "proposal": {"walrus": 1}, "timing": {"start": 1, "end": 2}}))
"""
    variables = {"OTEL_TRACES_EXPORTER": "console", "OTEL_METRICS_EXPORTER": "console"}
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | variables, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert all(json.dumps(text) in done.stderr for text in ("steward.refusals", "malformed", "ValidationError"))
    assert "walrus" not in done.stderr and "propose triage" not in done.stderr


def test_the_sdk_is_not_even_loaded_unless_asked_for(home):
    store(home, "Hello.")
    assert "opentelemetry.sdk" not in run("-Ximporttime").stderr


@pytest.mark.parametrize(
    ("variables", "chosen"),
    [
        ({"OTEL_SERVICE_NAME": "x"}, "none"),
        ({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "x"}, "otlp"),
        ({"OTEL_EXPORTER_OTLP_METRICS_ENDPOINT": "x"}, "none"),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_TRACES_EXPORTER": "none"}, "none"),
        ({"OTEL_TRACES_EXPORTER": "otlp", "OTEL_SDK_DISABLED": "TRUE"}, "none"),
    ],
)
def test_the_standard_settings_choose(monkeypatch, variables, chosen):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert chosen_exporter("TRACES") == chosen

"""The OpenTelemetry SDK, set up from the standard settings.

No provider is made global. Libraries that trace themselves would otherwise record URLs, queries and error texts.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import get_args

from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import ConsoleMetricExporter, MetricReader, PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter
from opentelemetry.trace import StatusCode, Tracer

from steward import __version__
from steward.base.telemetry import Metric, Value, Zone, chosen_exporter

_log = logging.getLogger(__name__)


class Exporter:
    """The SDK sends in the background, and flushes when the process ends."""

    def __init__(self) -> None:
        traces, metrics = _supported(chosen_exporter("TRACES")), _supported(chosen_exporter("METRICS"))
        self._tracers = {zone: _tracer(zone, traces) for zone in get_args(Zone)}
        meter = MeterProvider(_metric_readers(metrics), _resource("core")).get_meter("steward", __version__)
        self._instruments: dict[Metric, Callable[..., None]] = {
            "steward.job.runs": meter.create_counter("steward.job.runs", "{run}").add,
            "steward.job.duration": meter.create_histogram("steward.job.duration", "s").record,
            "steward.model.tokens": meter.create_counter("steward.model.tokens", "{token}").add,
            "steward.refusals": meter.create_counter("steward.refusals", "{refusal}").add,
            "steward.sync.lag": meter.create_gauge("steward.sync.lag", "s").set,
        }

    @contextmanager
    def span(self, name: str, attributes: dict[str, Value]) -> Iterator[None]:
        # An exception's text may quote a message, so only its type is kept.
        core = self._tracers["core"]
        with core.start_as_current_span(name, record_exception=False, set_status_on_exception=False) as current:
            try:
                yield
            except Exception as error:
                current.set_attribute("error.type", type(error).__name__)
                current.set_status(StatusCode.ERROR)
                raise
            finally:
                current.set_attributes(_named(attributes))

    def past_span(self, zone: Zone, name: str, start_ns: int, end_ns: int, attributes: dict[str, Value]) -> None:
        self._tracers[zone].start_span(name, attributes=_named(attributes), start_time=start_ns).end(end_ns)

    def measure(self, metric: Metric, amount: float, attributes: dict[str, Value]) -> None:
        self._instruments[metric](amount, _named(attributes))


def _supported(exporter: str) -> str:
    protocol = os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL", "").strip() or "http/protobuf"
    if exporter in ("none", "console") or (exporter, protocol) == ("otlp", "http/protobuf"):
        return exporter
    _log.warning("Telemetry is not sent: Steward exports to `console`, or by `otlp` with the protocol http/protobuf.")
    return "none"


def _resource(zone: Zone) -> Resource:
    service = os.environ.get("OTEL_SERVICE_NAME") or "steward"
    name = service if zone == "core" else f"{service}-{zone}"
    return Resource.create({"service.name": name, "service.version": __version__})


def _tracer(zone: Zone, exporter: str) -> Tracer:
    provider = TracerProvider(resource=_resource(zone))
    if exporter != "none":
        sink = OTLPSpanExporter() if exporter == "otlp" else ConsoleSpanExporter(out=sys.stderr)
        provider.add_span_processor(BatchSpanProcessor(sink))
    return provider.get_tracer("steward", __version__)


def _metric_readers(exporter: str) -> list[MetricReader]:
    if exporter == "none":
        return []
    sink = OTLPMetricExporter() if exporter == "otlp" else ConsoleMetricExporter(out=sys.stderr)
    return [PeriodicExportingMetricReader(sink)]


def _named(attributes: dict[str, Value]) -> dict[str, str | int | bool]:
    return {f"steward.{name}": value for name, value in attributes.items() if value is not None}

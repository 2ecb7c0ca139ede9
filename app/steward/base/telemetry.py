"""OpenTelemetry traces and metrics. The SDK is not imported unless the standard settings turn it on.

Names and values are enums and numbers, never a message's or an error's text.
"""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from steward.base.telemetry_sdk import Exporter

Value = str | int | bool | None
Zone = Literal["core", "agent", "broker"]
Metric = Literal[
    "steward.job.runs", "steward.job.duration", "steward.model.tokens", "steward.refusals", "steward.sync.lag"
]


def chosen_exporter(signal: Literal["TRACES", "METRICS"]) -> str:
    """`otlp`, `console` or `none`. The standard's default, a collector on this machine, must be asked for."""
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return "none"
    endpoint = os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT")
    return os.environ.get(f"OTEL_{signal}_EXPORTER", "").strip().lower() or ("otlp" if endpoint else "none")


@functools.cache
def _exporter() -> "Exporter | None":
    if chosen_exporter("TRACES") == chosen_exporter("METRICS") == "none":
        return None
    from steward.base.telemetry_sdk import Exporter

    return Exporter()


@contextmanager
def span(name: str, **attributes: Value) -> Iterator[dict[str, Value]]:
    """Time some of the core's work. What the block adds to the dictionary goes on the span too."""
    if exporter := _exporter():
        with exporter.span(name, attributes):
            yield attributes
    else:
        yield attributes


def past_span(zone: Zone, name: str, start_ns: int, end_ns: int, **attributes: Value) -> None:
    """Work that the agent or the broker reports, as a child of the core's current span."""
    if exporter := _exporter():
        exporter.past_span(zone, name, start_ns, end_ns, attributes)


def measure(metric: Metric, amount: float, **attributes: Value) -> None:
    if exporter := _exporter():
        exporter.measure(metric, amount, attributes)

"""Connecting a model, and disconnecting anything."""

from typing import Literal

from steward.base.errors import BadInput
from steward.boundary.broker import running_broker
from steward.jobs.sources import connecting as sources
from steward.store import audit
from steward.store.home import Home
from steward_protocol.control import ModelEndpoint

Connection = Literal["model", "outlook", "slack"]


def connect_model(
    home: Home, url: str, *, name: str | None = None, key: str | None = None, context_tokens: int | None = None
) -> ModelEndpoint:
    """Test an endpoint and keep it. No message goes to it until the policy is approved."""
    request = {"url": url, "name": name, "key": key, "context_tokens": context_tokens}
    with running_broker(home) as broker:
        model = ModelEndpoint.model_validate(broker.call("PUT", "/connections/model", request))
    audit.record(home, "model_connected")
    return model


def disconnect(home: Home, connection: Connection) -> str:
    """Delete the secret and its approval. Returns what is left for the owner to do."""
    with running_broker(home) as broker:
        if connection != "model":
            advice = sources.disconnect(home, connection)
        elif advice := broker.call("DELETE", "/connections/model"):
            audit.record(home, "model_disconnected")
        else:
            raise BadInput("No model is connected. `steward connect model URL` connects one.")
        broker.call("DELETE", f"/approval/{connection}")
    return advice

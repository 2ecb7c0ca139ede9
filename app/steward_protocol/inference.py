"""All that a judge can ask of a model. There is no field for a model name, a tool, an image or an address."""

from pydantic import JsonValue

from steward_protocol.base import Closed

INFERENCE_PATH = "/v1/inference"


class Question(Closed):
    instructions: str
    """The same for every batch of a job, so that a server can cache it."""
    content: str
    output_schema: dict[str, JsonValue]


class Completion(Closed):
    text: str
    cut_off: bool

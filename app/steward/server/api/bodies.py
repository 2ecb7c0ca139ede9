"""What a JSON body may hold. Checked once, so that no route meets text which SQLite or a file cannot keep."""

import json
import re

from pydantic import BaseModel, ConfigDict

from steward.base.errors import BadInput

MAX_BODY_BYTES = 1024 * 1024
MAX_DEPTH = 32
MAX_VALUES = 10_000
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Body(BaseModel):
    """A misspelt field is refused, not dropped."""

    model_config = ConfigDict(extra="forbid")


def check_text(text: str) -> None:
    if _UNSTORABLE.search(text):
        raise BadInput("The request holds a NUL or half of a surrogate pair. Send plain UTF-8 text.")


def check_json(body: bytes) -> None:
    too_deep = BadInput(f"The body is nested more than {MAX_DEPTH} deep. Send a flatter one.")
    try:
        level = [json.loads(body, parse_constant=_no_constant)]
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise BadInput(f'The body is not valid JSON ({error}). It should look like {{"text": "…"}}.') from None
    values = 0
    for _ in range(MAX_DEPTH + 1):
        if (values := values + len(level)) > MAX_VALUES:
            raise BadInput(f"The body holds more than {MAX_VALUES:,} names and values. Send fewer.")
        inner: list[object] = []
        for value in level:
            if isinstance(value, str):
                check_text(value)
            elif isinstance(value, dict):
                inner += [*value, *value.values()]
            elif isinstance(value, list):
                inner += value
        level = inner
    if level:
        raise too_deep


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")

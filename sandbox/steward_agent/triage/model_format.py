"""What a model answers in triage. It only chooses: code supplies each quote, and knows an ask from a wait."""

from datetime import date
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from steward_agent.triage.model_view import View
from steward_protocol.triage import MAX_TITLE

Binding = Literal["request", "promise"]
Idle = Literal["news", "courtesy", "other"]
"""These mean the same to code. A small model picks a label that fits more readily than it answers "nothing"."""

_MOST_LISTED = 24


def _none_if_invalid(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


def _valid_only(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """One malformed entry is dropped. If all are, the model has misread the format, and that is an error."""
    kept = [each for each in value if _none_if_invalid([each], validate)] if isinstance(value, list) else []
    return validate(kept[:_MOST_LISTED] or value)


_OPTIONAL = WrapValidator(_none_if_invalid)


class _Shape(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)


class Item(_Shape):
    message: str
    kind: Binding | Idle
    sentence: Annotated[int | None, _OPTIONAL] = None
    title: Annotated[str | None, _OPTIONAL] = None
    due: Annotated[date | None, _OPTIONAL] = None
    to: Annotated[str | None, _OPTIONAL] = None
    priority: Annotated[int | None, _OPTIONAL] = None
    occasion: Annotated[date | None, _OPTIONAL] = None
    unsure: Annotated[bool | None, _OPTIONAL] = None


class Sequel(_Shape):
    raised_by: str
    kind: Binding
    message: str
    action: Literal["chase", "close"]
    sentence: int
    due: Annotated[date | None, _OPTIONAL] = None
    unsure: Annotated[bool | None, _OPTIONAL] = None


class TriageReply(_Shape):
    items: list[Item]
    """A malformed one fails the answer, as it may be the one that mattered."""
    follow_ups: Annotated[list[Sequel], WrapValidator(_valid_only)] = []


def schema_for(view: View) -> dict[str, Any]:
    """`TriageReply`, narrowed to the choices that this view offers. It holds none of any message's text."""
    new = [alias for alias, message in view.messages.items() if view.is_new(message)]
    own = [alias for alias in new if view.messages[alias].sender.is_owner]
    most_sentences = max(len(view.sentences(message)) for message in view.messages.values())
    sentence = {"type": "integer", "enum": list(range(most_sentences + 1))}
    day, unsure = {"type": "string", "format": "date"}, {"type": "boolean"}
    to = {"to": _one_of(*view.parties)} if own and view.parties else {}
    priority = {"priority": {"type": "integer", "enum": list(view.priorities)}} if view.priorities else {}
    message, binding, shown = _one_of(*new), _one_of(*get_args(Binding)), _one_of(*view.messages)
    title = {"type": "string", "maxLength": MAX_TITLE}

    item = [
        _object({"message": message, "kind": _one_of(*get_args(Idle))}),
        _object(
            {"message": message, "kind": binding, "sentence": sentence, "title": title},
            due=day,
            occasion=day,
            **to,
            **priority,
            unsure=unsure,
        ),
    ]
    action, raiser = _one_of("chase", "close"), _one_of(*view.messages, *view.elsewhere)
    sequel = _object(
        {"raised_by": raiser, "kind": binding, "message": shown, "action": action, "sentence": sentence},
        due=day,
        unsure=unsure,
    )
    most_sequels = min(_MOST_LISTED, len(view.messages) * (len(view.messages) - 1) + len(new) * len(view.elsewhere))
    return _object(
        {
            "items": {"type": "array", "items": {"anyOf": item}, "minItems": len(new), "maxItems": 2 * len(new)},
            "follow_ups": {"type": "array", "items": sequel, "maxItems": most_sequels},
        }
    )


def _one_of(*choices: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


def _object(required: dict[str, Any], **optional: Any) -> dict[str, Any]:
    properties = required | optional
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}

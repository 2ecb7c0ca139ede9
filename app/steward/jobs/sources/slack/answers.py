"""The parts of Slack's answers that every step reads."""

from typing import Any
from urllib.parse import urlencode

from steward.evidence.slack.workspace import object_in, text_in
from steward.jobs.sources.steps import Reply, Unread


def call(method: str, **arguments: str) -> str:
    return f"{method}?{urlencode({name: value for name, value in arguments.items() if value}, errors='replace')}"


def error_of(reply: Reply) -> str:
    return text_in(reply.data, "error")


def field(reply: Reply, name: str) -> object:
    if reply.data.get("ok") is not True:
        raise Unread(f"Slack answered {error_of(reply) or reply.status}")
    return reply.data.get(name)


def listed(reply: Reply, name: str) -> list[Any]:
    if isinstance(entries := field(reply, name), list):
        return entries
    raise Unread(f"Slack's answer has no {name}")


def next_cursor(reply: Reply) -> str:
    """Only this tells whether there is more. A short page, or an empty one, does not."""
    return text_in(object_in(reply.data, "response_metadata"), "next_cursor")

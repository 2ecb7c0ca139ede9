"""The parts of Graph's answers that every step reads."""

import re
from typing import Any
from urllib.parse import quote

from steward.jobs.sources.steps import Reply, Unread

# These come as 404 too, and say nothing about the message or folder that was asked for.
_ABOUT_THE_MAILBOX = re.compile(r"mailbox|tenant|user")


def path(collection: str, name: str) -> str:
    return f"/me/{collection}/{segment(name)}"


def segment(name: str) -> str:
    return quote(name, safe="=", errors="replace")


def error_code(reply: Reply) -> str:
    """In lower case, as Graph spells one code in several ways."""
    error = reply.data.get("error")
    code = error.get("code") if isinstance(error, dict) else None
    return code.lower() if isinstance(code, str) and re.fullmatch(r"[\w.]{1,60}", code, re.ASCII) else ""


def is_gone(reply: Reply) -> bool:
    return reply.status == 404 and not _ABOUT_THE_MAILBOX.search(error_code(reply))


def text(reply: Reply, name: str, *, required: bool = True) -> str:
    value = _data(reply).get(name)
    if isinstance(value, str) and value and value.isprintable():
        return value
    if required:
        raise Unread(f"Graph's answer has no {name}")
    return ""


def entries(reply: Reply) -> list[Any]:
    if isinstance(value := _data(reply).get("value"), list):
        return value
    raise Unread("Graph's answer is not a page")


def id_of(entry: object) -> str | None:
    value = entry.get("id") if isinstance(entry, dict) else None
    return value if isinstance(value, str) and 0 < len(value) < 1000 and value.isprintable() else None


def _data(reply: Reply) -> dict[str, Any]:
    if reply.status != 200:
        raise Unread(f"Graph answered {reply.status} {error_code(reply)}".strip())
    return reply.data

"""Templates, and the filters that they use. Everything is escaped unless a template wrote it."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from steward.base.errors import StewardError
from steward.base.text import ago, count, short_day

# Control characters and lone surrogates, and the overrides that could make a name read backwards.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_EMPTY_LINES = re.compile(r"\n(?:[ \t]*+\n){2,}")
_COMMAND = re.compile(r"`([^`]{1,200})`")


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    page = _templates.get_template(f"{template}.html").render(values)
    return HTMLResponse(_UNSAFE.sub("", page), status)


def for_the_page(error: StewardError) -> str:
    """An error's cause, and its next step as it is taken on the web page."""
    return f"{error.cause} {error.web_step}".strip()


def _commands(sentence: str) -> Markup:
    """One of Steward's own sentences, with what it puts in backticks set as code."""
    parts = _COMMAND.split(sentence)
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))


def _compact(text: str) -> str:
    return _EMPTY_LINES.sub("\n\n", text)


def _moment(when: datetime, now: datetime) -> str:
    return f"{short_day(when, now)}, {when.astimezone():%H:%M}"


def _logged(written: str, now: datetime) -> str:
    return _moment(datetime.fromisoformat(written), now)


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    commands=_commands, compact=_compact, day=short_day, moment=_moment, ago=ago, counted=count, logged=_logged
)

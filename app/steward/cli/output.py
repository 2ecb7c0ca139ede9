"""Printing. Everything goes through here, because a message may hold terminal escapes."""

import json
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from steward.base.as_json import plain
from steward_protocol.language.words import shortened

T = TypeVar("T")

# Control characters, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


def styled(text: str, **style: Any) -> str:
    """Text that is safe to print, with `click.style` options."""
    safe = _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))
    return click.style(safe, **style) if style else safe


def one_line(text: str, width: int = 100) -> str:
    """Text on one line, so that it cannot imitate further lines of output."""
    return shortened(text, width)


def say(text: str = "", **style: Any) -> None:
    click.echo(styled(text, **style))


def warn(text: str) -> None:
    click.echo(styled(text), err=True)


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def emit(result: T, as_json: bool, render: Callable[[T], object]) -> None:
    """Print a result as one line of JSON, or for a person."""
    if as_json:
        click.echo(json.dumps(plain(result)))
    else:
        render(result)

"""What the commands for agents share: they call this machine's Steward, or the one at STEWARD_URL."""

from collections.abc import Callable
from typing import Any

import click

from steward.base.clock import parse_instant
from steward.cli.output import emit, json_option, one_line, say
from steward.operations.link import open_link

Json = dict[str, Any]
_user_option = click.option("--user", metavar="ID", help="Act behind the wall of one user of your agents.")


def link_options(command: Callable[..., None]) -> Callable[..., None]:
    return _user_option(json_option(command))


def perform(operation: str, render: Callable[[Any], object], *, user: str | None, as_json: bool, **given: Any) -> None:
    """Call an operation with those of a command's options that were given, and print what comes back."""
    emit(call(operation, user=user, **given), as_json, render)


def call(operation: str, *, user: str | None = None, **given: Any) -> Any:
    return open_link().for_user(user).call(operation, {name: each for name, each in given.items() if each is not None})


def print_open_questions(found: Json) -> None:
    for each in found["questions"]:
        say(f"  Open question {each['id']}: {one_line(each['text'], 500)} ({each['author']})", fg="yellow")


def minute(instant: str) -> str:
    return f"{parse_instant(instant):%Y-%m-%d %H:%M}"


def indented(text: str) -> str:
    """Text that cannot pose as another entry."""
    return "\n".join(f"  │ {line}" for line in text.splitlines())

"""`steward capability`."""

from typing import Any

import click

from steward.base.as_json import plain
from steward.cli.agents import Json, link_options, minute, perform
from steward.cli.output import emit, json_option, one_line, say
from steward.operations.link import is_keyed
from steward.store.home import Home
from steward.store.keys import Forbidden


@click.group()
def capability() -> None:
    """Choose what your agents may turn on for themselves."""


@capability.command("list")
@link_options
def list_command(**options: Any) -> None:
    """List capabilities, and whether each is allowed."""
    perform("capabilities/list", _print_capabilities, **options)


@capability.command()
@click.argument("name")
@click.option("--max-minutes", type=click.IntRange(1, 24 * 60), default=60, show_default=True, help="At one time.")
@json_option
def allow(name: str, max_minutes: int, as_json: bool) -> None:
    """Let agents turn a capability on."""
    from steward.memory import capabilities

    emit(plain(capabilities.allow(_operators_home(), name, max_minutes)), as_json, _print_capability)


@capability.command()
@click.argument("name")
@json_option
def deny(name: str, as_json: bool) -> None:
    """Turn a capability off for everyone, at once."""
    from steward.memory import capabilities

    emit(plain(capabilities.allow(_operators_home(), name, None)), as_json, _print_capability)


@capability.command()
@json_option
def log(as_json: bool) -> None:
    """Show who turned on what, and why."""
    from steward.memory import capabilities

    emit(plain(capabilities.log(_operators_home())), as_json, _print_grants)


def _operators_home() -> Home:
    if is_keyed():
        raise Forbidden("That is for the operator, on Steward's own machine. Unset STEWARD_KEY and STEWARD_URL.")
    return Home.open()


def _print_capabilities(found: list[Json]) -> None:
    for each in found:
        _print_capability(each)


def _print_capability(found: Json) -> None:
    standing = f"allowed for {found['max_minutes']} minutes at a time" if found["allowed"] else "not allowed"
    on = f", on until {minute(found['on_until'])}" if found["on_until"] else ""
    say(f"{found['name']}: {standing}{on}", bold=True)
    say(f"  {found['description']}")


def _print_grants(found: list[Json]) -> None:
    for each in found:
        say(f"{each['capability']} · {each['author']} · {minute(each['at'])} to {minute(each['until'])}", bold=True)
        say(f"  {one_line(each['reason'], 500)}")
    if not found:
        say("No agent has turned a capability on.")

"""`steward maybe`: the items that await a yes or no."""

import sys
from typing import TextIO

import click

from steward.base.errors import BadInput
from steward.cli.corrections import report, several_ids
from steward.cli.obligations import print_item
from steward.cli.output import emit, json_option, say
from steward.ledger import corrections
from steward.ledger.listing import Item, undecided
from steward.ledger.transitions import Action, Change
from steward.store.home import Home

_KEYS: dict[str, Action] = {"y": "keep", "n": "dismiss", "d": "done"}
_PROMPT = "y keep, n dismiss, d done, s skip, u undo, q quit"


@click.group(invoke_without_command=True)
@click.option("--review", is_flag=True, help="Go through them, with one key for each.")
@json_option
@click.pass_context
def maybe(context: click.Context, review: bool, as_json: bool) -> None:
    """List the items that the judge doubts, and those that look finished."""
    if context.invoked_subcommand is not None:
        return
    if review and as_json:
        raise BadInput("--review asks questions, so it cannot print JSON. Leave out one of the two.")
    home = Home.open()
    items = undecided(home)
    if review and items:
        _review(home, items)
    else:
        emit(items, as_json, _print)


@maybe.command()
@several_ids
@json_option
def keep(item_ids: tuple[str, ...], as_json: bool) -> None:
    """Put maybes on your list, or keep open what looks finished."""
    home = Home.open()
    report(home, corrections.correct(home, item_ids, Change("keep")), as_json)


@maybe.command()
@several_ids
@json_option
def dismiss(item_ids: tuple[str, ...], as_json: bool) -> None:
    """Throw maybes out. Unlike `ignore`, this says nothing about the sender."""
    home = Home.open()
    report(home, corrections.correct(home, item_ids, Change("dismiss")), as_json)


def _print(items: list[Item]) -> None:
    for item in items:
        _print_one(item)
    if items:
        say("\n`steward maybe keep ID…` or `dismiss ID…` decides; `steward maybe --review` asks one by one.", dim=True)
    else:
        say("Nothing is in doubt.")


def _print_one(item: Item) -> None:
    print_item(item, [f"{item.raised_at:%a %-d %b}", *item.highlights], with_quote=True)


def _review(home: Home, items: list[Item]) -> None:
    """Each answer is saved at once, as an action of its own."""
    answered: list[int | None] = []
    while len(answered) < len(items):
        item = items[len(answered)]
        _print_one(item)
        say(f"[{len(answered) + 1} of {len(items)}] {_PROMPT}", bold=True)
        key = _read_key()
        if key in ("", "q"):
            break
        if key == "u" and answered:
            if correction := answered.pop():
                corrections.undo(home, correction)
        elif key == "s":
            answered.append(None)
        elif key in _KEYS:
            answered.append(corrections.correct(home, [item.id], Change(_KEYS[key]))[0].correction)
    say(f"Decided {sum(map(bool, answered))} of {len(items)}.")


def _read_key() -> str:
    """One key from a terminal, or the next letter from a pipe. Empty at the end of input."""
    stdin: TextIO = sys.stdin
    if stdin.isatty():
        return click.getchar().lower()
    while (key := stdin.read(1)).isspace():
        continue
    return key.lower()

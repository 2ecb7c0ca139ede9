"""`steward list` and `steward show`, and how an item is printed."""

import itertools
from collections.abc import Iterable

import click

from steward.cli.output import emit, json_option, one_line, say, styled
from steward.ledger.listing import Item, list_items
from steward.operations.obligations import ItemWithHistory, show_item
from steward.store.home import Home

_COLOURS = {"high": "red", "medium": "yellow"}
_PARTIES = {
    "ask": ("from {}", "asked of you"),
    "promise": ("to {}", "your own"),
    "waiting": ("waiting on {}", "waiting"),
}
_INDENT = " " * 15


def print_item(item: Item, remarks: Iterable[str], *, with_quote: bool = False) -> None:
    standing = item.tier or item.status
    label = styled(f"{standing:8}", fg=_COLOURS.get(standing), dim=standing not in _COLOURS)
    click.echo(f"{item.id:>5}  {label}" + styled(one_line(item.title), bold=standing == "high"))
    say(_INDENT + one_line(" · ".join([_party(item), *remarks]), 200), dim=True)
    if with_quote and item.quote:
        say(f"{_INDENT}“{one_line(item.quote, 160)}”", dim=True, italic=True)
    if item.closure_suggested:
        say(
            f"{_INDENT}Looks finished: `steward done {item.id}` agrees, `steward reopen {item.id}` keeps it.",
            fg="green",
        )


def _party(item: Item) -> str:
    with_someone, alone = _PARTIES[item.kind]
    return with_someone.format(one_line(item.counterparty_name, 40)) if item.counterparty else alone


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Also snoozed, lapsed, done and ignored items.")
@json_option
def list_command(everything: bool, as_json: bool) -> None:
    """List what you owe and are owed, in rank order."""
    emit(list_items(Home.open(), everything, maybes=True), as_json, _print_list)


def _print_list(items: list[Item]) -> None:
    if not items:
        say("Nothing is open. `steward today` says how current that is.")
    for number, (_, group) in enumerate(itertools.groupby(items, key=lambda item: item.tier)):
        if number:
            say()
        for item in group:
            print_item(item, [item.why[:1].lower() + item.why[1:]])


@click.command()
@click.argument("item_id", metavar="ID")
@json_option
def show(item_id: str, as_json: bool) -> None:
    """Show an item's quote, its history and why it ranks where it does."""
    emit(show_item(Home.open(), item_id), as_json, _print_detail)


def _print_detail(item: ItemWithHistory) -> None:
    say(f"{item.id}  {one_line(item.title, 300)}", bold=True)
    address = f" ({item.counterparty})" if item.counterparty not in (None, item.counterparty_name) else ""
    facts = {
        "Kind": item.kind,
        "With": f"{item.counterparty_name}{address}",
        "Standing": f"{item.tier}, number {item.rank} on your list" if item.tier else item.status,
        "Why": item.why,
        "Due": f"{item.due:%A %-d %B %Y}" if item.due else "",
        "Priority": item.priority or "",
        "Suggested": f"`steward done {item.id}`, as a later message seems to close it"
        if item.closure_suggested
        else "",
    }
    for name, value in facts.items():
        if value:
            say(f"  {name:10}{one_line(value, 400)}")
    say("\nHistory", bold=True)
    for each in item.history:
        say(f"  {each.at:%a %d %b %H:%M}  {one_line(each.what)}")
        if each.quote:
            say(f"{'':20}“{one_line(each.quote, 600)}”")
        if each.ref:
            say(f"{'':20}{one_line(each.ref, 1000)}", dim=True)

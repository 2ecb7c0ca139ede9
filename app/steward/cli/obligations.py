"""`steward list` and `steward show`, and how an item is printed."""

import itertools
from collections.abc import Iterable

import click

from steward.base.text import count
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


def standing_of(item: Item) -> str:
    return "maybe" if item.maybe and item.status == "open" else item.tier or item.status


def print_item(item: Item, remarks: Iterable[str], *, with_quote: bool = False) -> None:
    standing = standing_of(item)
    label = styled(f"{standing:8}", fg=_COLOURS.get(standing), dim=standing not in _COLOURS)
    click.echo(f"{item.id:>5}  {label}" + styled(one_line(item.title), bold=standing == "high"))
    say(_INDENT + one_line(" · ".join([_party(item), *remarks]), 200), dim=True)
    if with_quote and item.quote:
        say(f"{_INDENT}“{one_line(item.quote, 160)}”", dim=True, italic=True)
    if item.closure_suggested:
        evidence = f" “{one_line(item.closure_quote, 80)}”" if item.closure_quote else ""
        say(f"{_INDENT}Looks finished:{evidence}", fg="green")
        say(f"{_INDENT}`steward done {item.id}` agrees, `steward reopen {item.id}` keeps it.", dim=True)


def _party(item: Item) -> str:
    with_someone, alone = _PARTIES[item.kind]
    return with_someone.format(one_line(item.counterparty_name, 40)) if item.counterparty else alone


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Also maybe, snoozed, lapsed, done and ignored items.")
@json_option
def list_command(everything: bool, as_json: bool) -> None:
    """List what you owe and are owed, in rank order."""
    emit(list_items(Home.open(), everything, maybes=True), as_json, lambda items: _print_list(items, everything))


def _print_list(items: list[Item], everything: bool) -> None:
    shown = [item for item in items if everything or not item.maybe]
    if not shown:
        say("Nothing is open. `steward today` says how current that is.")
    for number, (_, group) in enumerate(itertools.groupby(shown, key=lambda item: item.tier and standing_of(item))):
        if number:
            say()
        for item in group:
            print_item(item, [item.why[:1].lower() + item.why[1:]])
    if maybes := len(items) - len(shown):
        say(f"\n{count(maybes, 'more item')} may need you: `steward maybe`.", dim=True)


@click.command()
@click.argument("item_id", metavar="ID")
@json_option
def show(item_id: str, as_json: bool) -> None:
    """Show an item's quote, its history and why it ranks where it does."""
    emit(show_item(Home.open(), item_id), as_json, _print_detail)


def _print_detail(item: ItemWithHistory) -> None:
    say(f"{item.id}  {one_line(item.title, 300)}", bold=True)
    address = f" ({item.counterparty})" if item.counterparty not in (None, item.counterparty_name) else ""
    is_listed = item.status == "open" and not item.maybe
    facts = {
        "Kind": item.kind,
        "With": f"{item.counterparty_name}{address}",
        "Standing": f"{item.tier}, number {item.rank} on your list" if is_listed else standing_of(item),
        "Why": item.why,
        "Due": f"{item.due:%A %-d %B %Y}" if item.due else "",
        "Occasion": f"{item.occasion:%A %-d %B %Y}" if item.occasion else "",
        "Priority": item.priority or "",
        "Judged": f"{item.confidence:.0%} likely to need you" if item.confidence is not None else "",
        "For": "; ".join(each.name for each in item.signals if each.weight > 0),
        "Against": "; ".join(each.name for each in item.signals if each.weight < 0),
        "Merged": f"with {', '.join(item.merged)}; `steward unmerge {item.id}` parts them" if item.merged else "",
        "Decide": f"`steward maybe keep {item.id}` or `steward maybe dismiss {item.id}`"
        if standing_of(item) == "maybe"
        else "",
        "Suggested": f"`steward done {item.id}`, as a later message seems to close it; `reopen` rejects that"
        if item.closure_suggested
        else "",
    }
    for name, value in facts.items():
        if value:
            say(f"  {name:10}{one_line(value, 400)}")
    if item.original:
        say(f"  {'Original':10}{item.original}")
    say("\nHistory", bold=True)
    for each in item.history:
        number = f" (correction {each.correction})" if each.correction else ""
        say(f"  {each.at:%a %d %b %H:%M}  {one_line(each.what)}{number}")
        if each.quote:
            say(f"{'':20}“{one_line(each.quote, 600)}”")
        if each.ref:
            say(f"{'':20}{one_line(each.ref, 1000)}", dim=True)

"""`steward priority` and `steward prefs`."""

import click

from steward.base.text import count
from steward.cli.output import emit, json_option, say, warn
from steward.evidence.owner import priorities
from steward.evidence.owner.priorities import Priority
from steward.ledger.linking import add_priority, drop_priority
from steward.ledger.listing import list_items
from steward.ledger.preferences.file import Preferences, read_preferences
from steward.ledger.preferences.job import drop_rule
from steward.store.home import Home


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def priority(context: click.Context, as_json: bool) -> None:
    """Say what you are working on. Only that can rank high."""
    if context.invoked_subcommand is None:
        context.invoke(list_command, as_json=as_json)


@priority.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--person", multiple=True, metavar="PERSON", help="Someone in it: a name, address or id. Repeatable.")
@json_option
def add(text: tuple[str, ...], person: tuple[str, ...], as_json: bool) -> None:
    """State a priority, in the words that your messages use for it."""
    home = Home.open()

    def render(added: Priority) -> None:
        linked = sum(item.priority == added.text for item in list_items(home))
        say(f"Priority {added.id}: {added.text} ({count(linked, 'open item')}).")

    emit(add_priority(home, " ".join(text), person), as_json, render)


@priority.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List your active priorities."""

    def render(stated: list[Priority]) -> None:
        if not stated:
            say("No priorities yet. State one: steward priority add 'Atlas launch'")
        for each in stated:
            say(f"{each.id:>3}  {each.text}" + (f" (with {', '.join(each.people)})" if each.people else ""))

    emit(priorities.active(Home.open()), as_json, render)


@priority.command()
@click.argument("which", metavar="ID_OR_TEXT", nargs=-1, required=True)
@json_option
def drop(which: tuple[str, ...], as_json: bool) -> None:
    """Drop a priority. Its items stay, and stop ranking high."""
    emit(drop_priority(Home.open(), " ".join(which)), as_json, lambda dropped: say(f"Dropped: {dropped.text}"))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def prefs(context: click.Context, as_json: bool) -> None:
    """Show the rules learned from your corrections."""
    if context.invoked_subcommand is None:
        emit(read_preferences(Home.open()), as_json, _print_preferences)


def _print_preferences(found: Preferences) -> None:
    for rule in found.rules:
        behind = ", ".join(map(str, rule.corrections))
        say(f"{rule}  ({f'from corrections {behind}' if behind else 'written by you'})")
    if not found.rules:
        say("No preferences yet. Ignore or pin three items from one person or channel, and Steward learns one.")
    for problem in found.problems:
        warn(problem)
    say(f"You can edit them in {found.path}.", dim=True)


@prefs.command("drop")
@click.argument("subject", metavar="PERSON_OR_CHANNEL")
@json_option
def drop_preference(subject: str, as_json: bool) -> None:
    """Delete a rule. The same corrections will not teach it again."""
    emit(drop_rule(Home.open(), subject), as_json, lambda rule: say(f"Dropped: {rule}"))

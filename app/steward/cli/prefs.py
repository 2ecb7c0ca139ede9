"""`steward prefs`."""

import click

from steward.cli.output import emit, json_option, say, warn
from steward.ledger.preferences.file import Preferences, read_preferences
from steward.ledger.preferences.job import drop_rule
from steward.store.home import Home


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def prefs(context: click.Context, as_json: bool) -> None:
    """Show the rules learned from your corrections."""
    if context.invoked_subcommand is None:
        emit(read_preferences(Home.open()), as_json, _print)


def _print(found: Preferences) -> None:
    for rule in found.rules:
        behind = ", ".join(map(str, rule.corrections))
        say(f"{rule}  ({f'from corrections {behind}' if behind else 'written by you'})")
    if not found.rules:
        say("No preferences yet. Ignore or pin three items from one person or channel, and Steward learns one.")
    for problem in found.problems:
        warn(problem)
    say(f"You can edit them in {found.path}.", dim=True)


@prefs.command()
@click.argument("subject", metavar="PERSON_OR_CHANNEL")
@json_option
def drop(subject: str, as_json: bool) -> None:
    """Delete a rule. The same corrections will not teach it again."""
    emit(drop_rule(Home.open(), subject), as_json, lambda rule: say(f"Dropped: {rule}"))

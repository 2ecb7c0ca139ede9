"""`steward board`."""

from typing import Any

import click

from steward.cli.agents import Json, indented, link_options, minute, perform
from steward.cli.output import say


@click.group(invoke_without_command=True)
@link_options
@click.pass_context
def board(context: click.Context, /, **options: Any) -> None:
    """See and post what your agents are working on, task by task."""
    if context.invoked_subcommand is None:
        perform("board/tasks", _print_tasks, **options)
    else:
        context.default_map = {context.invoked_subcommand: options}


@board.command()
@click.argument("task")
@click.argument("kind")
@click.argument("text")
@click.option("--hours", type=int, help="How long it lasts.  [default: 168]")
@link_options
def post(**options: Any) -> None:
    """Add a goal, blocker, question, result, handoff or decision."""
    perform("board/post", _print_entry, **options)


@board.command()
@click.argument("task")
@click.option("--after", type=int, metavar="CURSOR", help="Only what is new or changed since a read gave this.")
@click.option("--limit", type=int, help="[default: 100]")
@link_options
def read(**options: Any) -> None:
    """Print a task's entries, and a cursor for next time."""
    perform("board/read", _print_page, **options)


@board.command()
@click.argument("id", type=int)
@click.option("--minutes", type=int, help="How long to hold it.  [default: 60]")
@link_options
def claim(**options: Any) -> None:
    """Take an entry. Exits 3 if someone holds it."""
    perform("board/claim", _print_entry, **options)


@board.command()
@click.argument("id", type=int)
@link_options
def release(**options: Any) -> None:
    """Give up a claim."""
    perform("board/release", _print_entry, **options)


@board.command()
@click.argument("id", type=int)
@click.argument("text", required=False)
@link_options
def resolve(**options: Any) -> None:
    """Close an entry, saying how it ended."""
    perform("board/resolve", _print_entry, **options)


def _print_tasks(tasks: list[Json]) -> None:
    for each in tasks:
        say(f"{each['task']}: {each['unresolved']} of {each['entries']} unresolved")
    if not tasks:
        say('The board is empty. Start a task: steward board post TASK goal "TEXT"')


def _print_page(page: Json) -> None:
    for entry in page["entries"]:
        _print_entry(entry)
    lead = "There is more" if page["more"] else "For what comes next" if page["entries"] else "Nothing new. Next time"
    say(f"{lead}: --after {page['cursor']}", dim=True)


def _print_entry(entry: Json) -> None:
    say(f"{entry['id']} · {entry['task']} · {entry['kind']} · {entry['author']} · {minute(entry['at'])}", bold=True)
    say(indented(entry["text"]))
    if entry["state"] == "claimed":
        say(f"  Claimed by {entry['claimed_by']} until {minute(entry['claimed_until'])}")
    if entry["state"] == "resolved":
        say(f"  Resolved by {entry['resolved_by']}\n{indented(entry['resolution'])}".rstrip())

"""`steward remember` and `steward notes`."""

import sys
from typing import Any, get_args

import click

from steward.base.errors import BadInput, Refused
from steward.cli.agents import Json, call, indented, link_options, minute, perform, print_open_questions
from steward.cli.output import one_line, say, yes_option
from steward.memory.notes.checking import MAX_TEXT
from steward.memory.notes.note import Kind
from steward_protocol.files import decode_edited

_KINDS = click.Choice(get_args(Kind), case_sensitive=False)


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--name", help="Its address. Saving under it again replaces the note and keeps the history.")
@click.option("--kind", type=_KINDS, default="fact", show_default=True)
@click.option("--source", help="Where it came from: a ref, a URL, a file.")
@click.option("--project", "projects", multiple=True, metavar="NAME", help="File it under this project. Repeatable.")
@link_options
def remember(text: tuple[str, ...], **options: Any) -> None:
    """Save a note for yourself and your agents. With - as TEXT, it is read from standard input."""
    perform("remember", _print_saved, text=_standard_input() if text == ("-",) else " ".join(text), **options)


@click.group(invoke_without_command=True)
@click.option("--project", metavar="NAME", help="Those filed under this project, or under none.")
@click.option("--kind", type=_KINDS)
@click.option("--unconfirmed", is_flag=True, help="Only agents' notes that you have not adopted.")
@click.option("--limit", type=int, default=100, show_default=True)
@link_options
@click.pass_context
def notes(context: click.Context, /, **options: Any) -> None:
    """List notes, adopt your agents', and keep open questions on them."""
    if context.invoked_subcommand is None:
        perform("notes/list", _print_notes, **options)
    else:
        context.default_map = {context.invoked_subcommand: options}


@notes.command("list", params=notes.params)
def list_command(**options: Any) -> None:
    """List notes, newest first."""
    perform("notes/list", _print_notes, **options)


@notes.command()
@click.argument("name")
@click.option("--limit", type=int, help="How many earlier versions to give with --json.  [default: 20]")
@link_options
def show(limit: int | None, **options: Any) -> None:
    """Print a note as Markdown, with its history and questions."""
    if options["as_json"]:
        perform("notes/show", say, limit=limit, **options)
    else:
        perform("notes/markdown", lambda page: say(page.rstrip()), **options)


@notes.command()
@click.argument("name", metavar="NAME_OR_REF")
@link_options
def adopt(**options: Any) -> None:
    """Confirm an agent's note as yours. With a ref, only if that is still its current version."""
    perform("notes/adopt", _print_adopted, **options)


@notes.command()
@click.argument("name")
@yes_option
@link_options
def delete(yes: bool, **options: Any) -> None:
    """Erase a note with its history and questions. A marker stays."""
    if not yes:
        name = call("notes/show", user=options["user"], name=options["name"])["note"]["name"]
        try:
            click.confirm(f"Erase the note {name} and its history?", abort=True, err=True)
        except click.Abort:
            raise Refused("Nothing was erased. To go ahead, answer y or add --yes.") from None
    perform("notes/delete", _print_saved, **options)


@notes.command()
@click.argument("name")
@click.argument("text")
@link_options
def question(**options: Any) -> None:
    """Hang an open question on a note."""
    perform("notes/question", _print_question, **options)


@notes.command()
@click.option("--all", "everything", is_flag=True, help="Resolved ones too.")
@link_options
def questions(**options: Any) -> None:
    """List open questions."""
    perform("notes/questions", _print_questions, **options)


@notes.command()
@click.argument("id", type=int)
@click.argument("reason")
@link_options
def resolve(**options: Any) -> None:
    """Close a question, saying what settled it."""
    perform("notes/resolve", _print_question, **options)


@notes.command()
@click.argument("id", type=int)
@click.argument("reason")
@link_options
def reopen(**options: Any) -> None:
    """Open a resolved question again, saying why."""
    perform("notes/reopen", _print_question, **options)


def _standard_input() -> str:
    raw = sys.stdin.buffer.read(4 * MAX_TEXT + 1)
    if len(raw) > 4 * MAX_TEXT:
        raise BadInput(f"The note is over the limit of {MAX_TEXT:,} characters. Shorten it.")
    return decode_edited(raw)


def _print_saved(saved: Json) -> None:
    note = saved["note"]
    waits = note["standing"] == "unconfirmed" and note["state"] == "current"
    say(f"{saved['outcome'].capitalize()}: {note['name']} ({note['ref']}{', unconfirmed' * waits})")
    print_open_questions(note)


def _print_adopted(saved: Json) -> None:
    _print_saved(saved)
    say(indented(saved["note"]["text"]))


def _print_notes(found: list[Json]) -> None:
    for note in found:
        by = note["author"] if note["standing"] == "owner" else f"{note['author']} ({note['standing']})"
        facts = (note["name"], note["kind"], by, minute(note["at"]), note["ref"], *note["projects"])
        say(one_line(" · ".join(facts), 400), bold=True)
        say(indented(one_line(note["text"], 200)))
        print_open_questions(note)
    if not found:
        say('No such notes. To save one: steward remember "TEXT" --name NAME')


def _print_questions(found: list[Json]) -> None:
    for each in found:
        _print_question(each)
    if not found:
        say("No open questions.")


def _print_question(asked: Json) -> None:
    say(f"Question {asked['id']} on {asked['note']} · {asked['state']} · {asked['author']}", bold=True)
    say(indented(asked["text"]))
    for step in asked["steps"]:
        done = "Reopened" if step["state"] == "open" else "Resolved"
        say(f"  {done} by {step['author']}, {minute(step['at'])}: {one_line(step['reason'], 500)}")

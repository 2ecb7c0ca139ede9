"""`steward search`, `get` and `embeddings`."""

import sys
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

import click

from steward.cli.output import emit, json_option, one_line, say, warn
from steward.clock import parse_instant, parse_when
from steward.errors import BadInput, Refused
from steward.home import Home, default_path

if TYPE_CHECKING:
    from steward.recall.records import Record
    from steward.recall.searcher import Hit
    from steward.recall.status import Status


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1)
@click.option("--limit", type=click.IntRange(1, 1000), default=10, show_default=True, help="The most hits to print.")
@click.option("--person", metavar="WHO", help="From them, or from you to them: a name, address, Slack id or `me`.")
@click.option("--project", metavar="NAME", help="About this project, by any of its names.")
@click.option("--source", type=click.Choice(["mail", "slack", "memory"], case_sensitive=False), help="From here only.")
@click.option("--since", metavar="WHEN", help="No earlier than this: a date, yesterday, monday, 3d, 2w.")
@click.option("--until", metavar="WHEN", help="No later than this.")
@click.option("--as-of", metavar="WHEN", help="See only what was known then.")
@json_option
def search(
    query: tuple[str, ...],
    limit: int,
    person: str | None,
    project: str | None,
    source: str | None,
    since: str | None,
    until: str | None,
    as_of: str | None,
    as_json: bool,
) -> None:
    """Find messages and notes by their words and meaning.

    A QUERY wholly inside double quotes must match word for word. With - as the QUERY, each line of standard input
    is one. With no QUERY, the filters list the newest.
    """
    from steward.recall.filters import Filters
    from steward.recall.searcher import Searcher
    from steward.recall.status import status

    _handle_stray_options(query)
    home = Home.open()
    filters = Filters(
        person=person,
        project=project,
        source=source,
        since=parse_when(since, home.now(), past=True) if since else None,
        until=_end_of(until, home.now()) if until else None,
        as_of=_end_of(as_of, home.now()) if as_of else None,
    )
    if not query and not filters.narrows:
        raise click.UsageError("Give a QUERY, or a filter such as --person.")
    if notice := status(home).notice:
        warn(notice)
    searcher = Searcher(home)
    if query != ("-",):
        emit(searcher.search(" ".join(query), filters, limit=limit), as_json, _print_hits)
        return
    refused = False
    for line in _lines():
        if not as_json:
            say(f"> {one_line(line)}", bold=True)
        try:
            hits = searcher.search(line, filters, limit=limit)
        except BadInput as error:
            warn(f"Error: {error}")
            hits, refused = [], True
        emit(hits, as_json, _print_hits)
    sys.exit(BadInput.exit_code if refused else 0)


@click.command()
@click.argument("ref")
@json_option
def get(ref: str, as_json: bool) -> None:
    """Print one message or claim in full."""
    from steward.recall import records

    emit(records.get(Home.open(), ref), as_json, _print_record)


@click.command()
@click.argument("action", type=click.Choice(["status", "fetch", "rebuild"]), default="status")
@json_option
def embeddings(action: str, as_json: bool) -> None:
    """Show or fetch the model that lets search go by meaning.

    `fetch` downloads it now. `rebuild` makes the whole search index again.
    """
    from steward.recall import index, job
    from steward.recall.status import status

    home = Home.open() if action == "rebuild" else Home(default_path())  # The model needs no home.
    if action == "fetch":
        if home.settings.embeddings != "auto":
            raise Refused(f"The setting `embeddings` is {home.settings.embeddings!r}. Set it to auto to download.")
        job.fetch_model()
    if action == "rebuild":
        index.rebuild(home)
    emit(status(home), as_json, _print_status)


def _handle_stray_options(query: tuple[str, ...]) -> None:
    """A query may start with a dash, as in "-5 this morning", so click leaves short options alone."""
    if query == ("-h",):
        context = click.get_current_context()
        say(context.get_help())
        context.exit()
    for word in query:
        if word.startswith("--") and word[2:3].isalpha() and " " not in word:
            raise click.UsageError(f"No such option: {word!r}. To search for it, leave out the dashes.")


def _end_of(text: str, now: datetime) -> datetime:
    """A day stands for all of it."""
    try:
        return parse_instant(text, end_of_day=True)
    except BadInput:
        moment = parse_when(text, now, past=True)
    is_day = moment == moment.replace(hour=0, minute=0, second=0, microsecond=0)
    return moment.replace(hour=23, minute=59, second=59, microsecond=999_999) if is_day else moment


def _lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").strip()


def _print_hits(hits: "list[Hit]") -> None:
    for hit in hits:
        say(one_line(f"{hit.at.astimezone():%Y-%m-%d} · {hit.from_} · {hit.subject}".rstrip(" ·"), 120), bold=True)
        say(f"  {hit.snippet}")
        say(f"  {one_line(hit.ref, 1000)}", dim=True)
    if not hits:
        say("Nothing found.")


def _print_record(record: "Record") -> None:
    is_claim = record.ref.startswith("claim:")
    headers = {
        "Ref": record.ref,
        "Date": f"{record.at.astimezone():%a %Y-%m-%d %H:%M %Z}",
        "From": record.from_,
        "Subject": record.subject,
        "Cites" if is_claim else "Answers": record.parent,
        "State": record.state if is_claim else None,
        "Origin": record.origin,
    }
    for name, value in headers.items():
        if value:
            say(f"{name + ':':9}{one_line(value, 1000)}", bold=name == "Subject")
    say()
    say("(Retention has cleared this message's text.)" if record.state == "cleared" else record.text)
    if record.rest:
        say(f"\n{record.rest}", dim=True)


def _print_status(state: "Status") -> None:
    if state.folder:
        say(f"Model: {state.folder}\nPassages: {state.embedded:,} embedded, {state.waiting:,} waiting")
    say(state.notice or "Search goes by words and meaning.")

"""`steward search`, `get` and `embeddings`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from steward.base.as_json import plain
from steward.base.errors import BadInput, Refused
from steward.cli.agents import Json, call, print_open_questions
from steward.cli.output import emit, json_option, one_line, say, warn
from steward.operations.link import is_keyed, open_link
from steward.store.caller import OWNER
from steward.store.home import Home, default_path

if TYPE_CHECKING:
    from steward.recall.status import Status

_FILE_PREVIEW = 2000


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
def search(query: tuple[str, ...], limit: int, as_json: bool, **filters: str | None) -> None:
    """Find messages and notes by their words and meaning.

    A QUERY wholly inside double quotes must match word for word. With - as the QUERY, each line of standard input
    is one. With no QUERY, the filters list the newest.
    """
    _handle_stray_options(query)
    if not query and not any(each for name, each in filters.items() if name != "as_of"):
        raise click.UsageError("Give a QUERY, or a filter such as --person.")
    find = _as_a_key(limit, filters) if is_keyed() else _as_the_owner(limit, filters)
    if query != ("-",):
        emit(find(" ".join(query)), as_json, _print_hits)
        return
    refused = False
    for line in _lines():
        if not as_json:
            say(f"> {one_line(line)}", bold=True)
        try:
            hits = find(line)
        except BadInput as error:
            warn(f"Error: {error}")
            hits, refused = [], True
        emit(hits, as_json, _print_hits)
    sys.exit(BadInput.exit_code if refused else 0)


@click.command()
@click.argument("ref")
@click.option("--attachment", metavar="NAME", help="Print all the text of this attachment, and of no other.")
@json_option
def get(ref: str, attachment: str | None, as_json: bool) -> None:
    """Print one message, claim or note in full, with its attachments."""
    from steward.recall import records

    if is_keyed():
        record = call("recall/get", ref=ref, attachment=attachment)
    else:
        record = plain(records.get(Home.open(), ref, attachment=attachment))
    emit(record, as_json, _print_record)
    for file in () if as_json else record.get("attachments", ()):
        _print_file(file, whole=attachment is not None)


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


def _as_the_owner(limit: int, given: dict[str, Any]) -> Callable[[str], list[Json]]:
    from steward.operations import recall
    from steward.recall.searcher import Searcher
    from steward.recall.status import status

    home = Home.open()
    if notice := status(home).notice:
        warn(notice)
    searcher = Searcher(home)
    return lambda text: plain(recall.search(home, OWNER, searcher, query=text, limit=limit, **given))


def _as_a_key(limit: int, given: dict[str, Any]) -> Callable[[str], list[Json]]:
    link = open_link()
    return lambda text: link.call("recall/search", {"query": text, "limit": limit, **given})


def _lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").strip()


def _print_hits(hits: list[Json]) -> None:
    from steward.recall.spelling import correction_notice  # Loads NumPy, which --help does not need.

    if hits and hits[0].get("corrected"):
        say(correction_notice(hits[0]["corrected"]))
    for hit in hits:
        day = datetime.fromisoformat(hit["at"]).astimezone().date()
        say(one_line(f"{day} · {hit['from']} · {hit['subject']}".rstrip(" ·"), 120), bold=True)
        say(f"  {hit['snippet']}")
        if hit.get("file"):
            say(f"  in {one_line(hit['file'], 300)}")
        print_open_questions(hit)
        say(f"  {one_line(hit['ref'], 1000)}", dim=True)
    if not hits:
        say("Nothing found.")
    elif hits[-1].get("more"):
        say(f"Stopped at the best {len(hits):,}. For more, raise --limit.", dim=True)


def _print_record(record: Json) -> None:
    is_claim = record["ref"].startswith("claim:")
    headers = {
        "Ref": record["ref"],
        "Date": f"{datetime.fromisoformat(record['at']).astimezone():%a %Y-%m-%d %H:%M %Z}",
        "From": record["from"],
        "Subject": record["subject"],
        "Cites" if is_claim else "Answers": record["parent"],
        "State": record["state"] if is_claim else None,
        "Origin": record["origin"],
    }
    for name, value in headers.items():
        if value:
            say(f"{name + ':':9}{one_line(value, 1000)}", bold=name == "Subject")
    say()
    say("(Retention has cleared this message's text.)" if record["state"] == "cleared" else record["text"])
    if record["rest"]:
        say(f"\n{record['rest']}", dim=True)
    print_open_questions(record)


def _print_file(file: Json, *, whole: bool) -> None:
    size = f", {max(round(file['size'] / 1000), 1):,} kB" if file["size"] else ""
    note = "" if file["state"] == "read" else f": {file['note']}"
    say(f"\nAttachment {one_line(file['name'], 200)}{size}{note}", bold=True)
    text = "\n".join(
        f"[{file['unit']} {page['number']}]\n{page['text']}" if file["unit"] else page["text"] for page in file["pages"]
    )
    if text:
        say(text if whole else text[:_FILE_PREVIEW])
    if text[_FILE_PREVIEW:] and not whole:
        say(f"… For all of it, add --attachment {shlex.quote(one_line(file['name'], 200))}", dim=True)


def _print_status(state: "Status") -> None:
    if state.folder:
        say(f"Model: {state.folder}\nPassages: {state.embedded:,} embedded, {state.waiting:,} waiting")
    say(state.notice or "Search goes by words and meaning.")

"""`steward watch`."""

import click

from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say
from steward.jobs.watching import watches
from steward.operations.brief.freshness import watch_freshness
from steward.store.home import Home

_FAILURES_SHOWN = 5
_path = click.argument("path", type=click.Path(readable=False))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def watch(context: click.Context, as_json: bool) -> None:
    """Follow a mail folder or calendar file as it changes.

    `steward run` and the service take in what is new there. Steward never writes there.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)


@watch.command()
@_path
@json_option
def add(path: str, as_json: bool) -> None:
    """Follow a Maildir, an mbox, a Thunderbird profile or an .ics file."""
    added = watches.add_watch(Home.open(), path)
    emit(
        added, as_json, lambda _: say(f"Watching {added.path}.\nNext: `steward run`, or keep `steward serve` running.")
    )


@watch.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Show what is watched, how fresh it is, and what in it could not be read."""
    home = Home.open()
    emit(watches.list_watches(home), as_json, lambda found: _show(home, found))


@watch.command()
@_path
@json_option
def remove(path: str, as_json: bool) -> None:
    """Stop following a path. Its messages stay."""
    removed = watches.remove_watch(Home.open(), path)
    emit(removed, as_json, lambda _: say(f"No longer watching {removed.path}. Its messages stay."))


def _show(home: Home, found: list[watches.Watch]) -> None:
    if not found:
        say("Nothing is watched. Start with `steward watch add PATH`.")
    for each in found:
        state = watch_freshness(home, each)
        say(state.note, fg="yellow" if state.stale else None)
        for failure in each.failed[:_FAILURES_SHOWN]:
            say(f"  {one_line(failure.where, 300)}: {failure.reason}", fg="yellow")
        if each.unreadable > _FAILURES_SHOWN:
            say(f"  {count(each.unreadable, 'message')} in all could not be read. --json lists more.")

"""`steward import` and `steward exclude`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.base.errors import BadInput
from steward.base.meter import StatusLine
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn
from steward.evidence import exclusions
from steward.store import instance
from steward.store.home import Home

if TYPE_CHECKING:
    from steward.evidence.importing import Imported

_FAILURES_SHOWN = 20


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False), metavar="PATH...")
@json_option
def import_(paths: tuple[Path, ...], as_json: bool) -> None:
    """Read mail files, calendars and Slack exports.

    Takes mbox, .eml, .emlx, Maildir, .pst, .msg, .ics and Slack exports, as files, folders, zips or gzips.
    It is safe to stop and to repeat.
    """
    from steward.evidence.importing import import_paths

    home, line = Home.open(), StatusLine(log_every_seconds=2)
    try:
        result = import_paths(home, paths, lambda read: line.show(f"Read {read:,} messages…"))
    except KeyboardInterrupt:
        warn("\nStopped. What was stored is kept; run the same command to carry on.")
        sys.exit(130)
    finally:
        line.clear()
    counts = {name: getattr(result, name) for name in ("added", "duplicate", "excluded", "skipped", "failed")}
    emit(counts, as_json, lambda _: _show(result, is_served=bool(instance.running(home))))
    for hint in result.hints:
        (warn if as_json else say)(hint)
    if not result.read:
        first = result.failed[0]
        raise BadInput(f"Nothing could be imported. {one_line(first.where, 300)}: {first.reason}")


def _show(result: "Imported", *, is_served: bool) -> None:
    if not result.read and len(result.failed) == 1:
        return  # The error says it all.
    others = {
        "already here": result.duplicate,
        "excluded": result.excluded,
        "skipped (spam, trash, drafts, notices)": result.skipped,
        "could not be read": len(result.failed),
    }
    mails, events = count(result.added - result.events, "message"), count(result.events, "event")
    added = f"Added {events if 0 < result.events == result.added else mails + f' and {events}' * bool(result.events)}"
    say("; ".join([added, *(f"{number:,} {label}" for label, number in others.items() if number)]) + ".")
    for failure in result.failed[:_FAILURES_SHOWN]:
        say(f"  {one_line(failure.where, 300)}: {failure.reason}", fg="yellow")
    if len(result.failed) > _FAILURES_SHOWN:
        say(f"  and {len(result.failed) - _FAILURES_SHOWN:,} more, which --json lists.")
    if result.added:
        judging = "The service is judging them now. Next:" if is_served else "Next: `steward run`, then"
        say(f"{judging} `steward today`.")


_kind = click.argument("kind", type=click.Choice(exclusions.KINDS, case_sensitive=False))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def exclude(context: click.Context, as_json: bool) -> None:
    """Keep a sender, domain or channel out of Steward.

    Rules apply to files and connectors alike, before anything is stored. They are kept in exclusions.txt in the home,
    which you may edit.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_rules, as_json=as_json)


@exclude.command("list")
@json_option
def list_rules(as_json: bool) -> None:
    """Show the rules."""
    rules = exclusions.load_exclusions(Home.open()).rules
    empty = "Nothing is excluded. Add a rule with `steward exclude add sender|domain|channel VALUE`."
    emit(rules, as_json, lambda _: say("\n".join(map(str, rules)) or empty))


@exclude.command("add")
@_kind
@click.argument("value")
@click.option("--forget/--keep", default=None, help="Erase what is already stored, or leave it, without asking.")
@click.option("--yes", is_flag=True, help="The same as --forget.")
@json_option
def add_rule(kind: str, value: str, forget: bool | None, yes: bool, as_json: bool) -> None:
    """Add a rule, such as `domain clinic.example`, and offer to forget what it would have kept out."""
    from steward.cli.lifecycle import describe, exit_on_problems
    from steward.jobs.lifecycle import forgetting, targets

    home, rule = Home.open(), exclusions.parse_rule(kind, value)
    tell = warn if as_json else say
    tell(f"Excluding {rule} from now on." if exclusions.add_rule(home, rule) else f"Already excluding {rule}.")
    target = targets.by_exclusion(home, exclusions.Exclusions([rule]))
    stored = forgetting.plan(home, target)
    if forget is None and not (yes or stored.is_empty) and sys.stdin.isatty():
        warn(describe(stored))
        forget = click.confirm("Forget what is already stored?", err=True)
    if not stored.is_empty:
        if yes if forget is None else forget:
            stored = forgetting.forget(home, target)
            tell(describe(stored))
        else:
            tell(
                f"What is already stored ({count(stored.messages, 'message')}) stays until `steward forget --excluded`."
            )
    emit(vars(rule) | {"stored": stored}, as_json, lambda _: None)
    exit_on_problems(stored.problems)


@exclude.command("remove")
@_kind
@click.argument("value")
@json_option
def remove_rule(kind: str, value: str, as_json: bool) -> None:
    """Remove a rule."""
    rule = exclusions.parse_rule(kind, value)
    exclusions.remove_rule(Home.open(), rule)
    emit(rule, as_json, lambda _: say(f"No longer excluding {rule}. Import again to bring in what it kept out."))

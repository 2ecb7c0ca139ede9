"""`steward forget`, `export`, `restore` and `reset`."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.base.errors import BadInput, Refused
from steward.base.settings import Settings
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn, yes_option
from steward.store.home import Home, default_path

if TYPE_CHECKING:
    from steward.jobs.lifecycle.forgetting import Forgetting
    from steward.jobs.lifecycle.resetting import Reset
    from steward.jobs.lifecycle.targets import Target

_NAMED = 10
_dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would go, and change nothing.")


@click.command()
@click.argument("refs", nargs=-1, metavar="[REF]...")
@click.option("--person", metavar="WHO", help="An address, Slack id or page name. Linked identities go too.")
@click.option("--excluded", is_flag=True, help="Whatever is stored that your exclusions would keep out.")
@_dry_run_option
@yes_option
@json_option
def forget(refs: tuple[str, ...], person: str | None, excluded: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Erase messages or a person, and all that came of them.

    Importing them again does not bring them back. Nothing changes in Outlook or Slack, or in earlier exports.
    """
    from steward.evidence.exclusions import load_exclusions
    from steward.jobs.lifecycle import forgetting, targets

    if sum((bool(refs), person is not None, excluded)) != 1:
        raise BadInput("Say what to forget in one way: refs, --person ADDRESS, or --excluded.")
    home = Home.open()

    def find() -> "Target":
        if excluded:
            return targets.by_exclusion(home, load_exclusions(home))
        return targets.by_ref(home, refs) if person is None else targets.by_person(home, person)

    result = forgetting.plan(home, find())
    if not dry_run:
        if not (yes or result.is_empty):
            warn(describe(result))
            _confirm("Forget this for good?")
        result = forgetting.forget(home, find())
    emit(result, as_json, lambda _: say(describe(result)))
    exit_on_problems(result.problems)


def describe(result: "Forgetting") -> str:
    if result.is_empty:
        return "There is nothing left to forget."
    parts = [count(result.messages, "message"), count(result.items, "item"), count(result.claims, "claim")]
    lines = [f"{'Forgot' if result.done else 'This forgets'} {parts[0]}, {parts[1]} and {parts[2]}, and with them:"]
    listed = {
        "events": [f"{result.events:,}, with every occurrence"] if result.events else [],
        "people": result.people,
        "pages, with your notes on them": result.pages,
        "preferences": result.preferences,
    }
    lines += [f"  {label}: {_some(names)}" for label, names in listed.items() if names]
    lines.append("  quoted history and inherited subjects in other messages, and all index entries")
    if result.repeated_in:
        lines.append(f"These have some of the same sentences as their own, and stay: {_some(result.repeated_in)}")
    return "\n".join([*lines, *result.hints])


def exit_on_problems(problems: list[str]) -> None:
    for problem in problems:
        warn(f"Not finished: {problem}")
    if problems:
        sys.exit(1)


@click.command()
@click.argument("path", type=click.Path(path_type=Path), metavar="DIR_OR_ZIP")
@json_option
def export(path: Path, as_json: bool) -> None:
    """Write a signed snapshot in Markdown and JSON.

    Give a new or empty folder, or a name that ends in .zip. It holds your mail in the clear, and no credentials.
    """
    from steward.jobs.lifecycle import exporting

    result = exporting.export(Home.open(), path)
    lines = [f"Exported {_holdings(result.messages, result.items, result.pages)} to {result.path}."]
    if result.key:
        lines.append(f"Signed by the key {result.key}. Keep that apart from the export, for `steward restore --key`.")
    emit(result, as_json, lambda _: say("\n".join(lines)))
    for problem in result.problems:
        warn(problem)
    if result.faults:
        raise exporting.unsigned(result.faults)


@click.command()
@click.argument("path", type=click.Path(path_type=Path), metavar="DIR_OR_ZIP")
@click.option("--key", help="The public key that must have signed it, as `export` printed it.")
@json_option
def restore(path: Path, key: str | None, as_json: bool) -> None:
    """Rebuild a home from an export.

    The home must be new or have no data.
    """
    from steward.jobs.lifecycle import restoring

    result = restoring.restore(Home(default_path()), path, key=key)
    if result.key_checked:
        proof = "It is signed by the key that you gave."
    elif result.key:
        proof = f"It is intact, and signed by the key {result.key}. Only --key shows whether that key is yours."
    else:
        proof = "It is intact, but not signed."
    holdings = _holdings(result.messages, result.items, result.pages)
    done = f"Restored {holdings} to {result.home}, as of {result.exported_at:%-d %b %Y %H:%M}."
    emit(result, as_json, lambda _: say("\n".join([done, proof, *result.notices])))


@click.command()
@_dry_run_option
@yes_option
@json_option
def reset(dry_run: bool, yes: bool, as_json: bool) -> None:
    """Remove all of Steward's data and credentials.

    The config, the policy, the record of the sandbox image, and any file that Steward did not make all stay.
    """
    from steward.jobs.lifecycle import resetting

    home = Home(default_path(), Settings())  # No setting bears on this, so a broken config does not stop it.
    result = resetting.plan(home)
    if not dry_run:
        if not yes:
            _show_reset(result, warn)
            _confirm("Remove all this for good?")
        result = resetting.reset(home)
    emit(result, as_json, lambda _: _show_reset(result, say))


def _show_reset(result: "Reset", show: Callable[[str], None]) -> None:
    show(f"{'Removed' if result.done else 'This removes'} from {result.home}:")
    for name, files in Counter("".join(path.partition("/")[:2]) for path in sorted(result.removes)).items():
        show(f"  {name} ({count(files, 'file')})" if name.endswith("/") else f"  {name}")
    if result.keeps:
        show(f"{'Kept' if result.done else 'It keeps'}: {_some(result.keeps)}")
    for advice in result.revoke:
        show(advice)
    if result.done:
        show("Start again with `steward init` or `steward restore`.")


def _confirm(question: str) -> None:
    try:
        if click.confirm(question, err=True):
            return
    except click.Abort:
        warn("")
    raise Refused("Nothing was removed. To go ahead, answer y or add --yes.")


def _holdings(messages: int, items: int, pages: int) -> str:
    return f"{count(messages, 'message')}, {count(items, 'item')} and {count(pages, 'page')}"


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more, which --json lists" if len(names) > _NAMED else ""
    return ", ".join(one_line(name, 200) for name in names[:_NAMED]) + more

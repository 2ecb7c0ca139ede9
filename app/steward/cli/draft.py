"""`steward draft`."""

import shutil
import subprocess
import sys

import click

from steward.cli.output import emit, has_display, json_option, one_line, say, warn
from steward.operations.drafts.drafting import Draft, draft
from steward.store.home import Home


@click.command("draft")
@click.argument("item_id", metavar="ID")
@click.option("--open/--no-open", "opening", default=True, help="Open it in your mail program, if there is a display.")
@click.option("--template", is_flag=True, help="Do not ask the model to word it.")
@json_option
def draft_command(item_id: str, opening: bool, template: bool, as_json: bool) -> None:
    """Draft the reply or the chaser for an item. You send it."""
    made = draft(Home.open(), item_id, template=template)
    emit(made, as_json, _print)
    if opening and not as_json and made.mailto and sys.stdout.isatty() and has_display():
        _open(made.mailto)


def _print(made: Draft) -> None:
    if made.to:
        say(f"To: {one_line(made.to_name)} <{one_line(made.to, 320)}>", dim=True)
    if made.mailto:
        say(f"Subject: {one_line(made.subject, 200)}", dim=True)
    say(f"\n{made.body}\n")
    if made.original:
        say(f"Original: {made.original}", dim=True)
    for each in made.warnings:
        warn(each)
    warn("Nothing was sent. Read it over, and send it yourself.")


def _open(link: str) -> None:
    if opener := shutil.which("xdg-open"):
        # Not waited for: it may last as long as the mail program does.
        subprocess.Popen([opener, link], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    else:
        warn("xdg-open is not installed, so copy the text above into your mail program.")

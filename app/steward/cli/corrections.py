"""The commands that correct the list."""

import click

from steward.cli.obligations import standing_of
from steward.cli.output import emit, json_option, one_line, say
from steward.ledger import corrections
from steward.ledger.corrections import Corrected, Undone
from steward.ledger.listing import get_item
from steward.ledger.obligation import TIERS, Kind, Tier
from steward.ledger.transitions import Change
from steward.operations import undo as undoing
from steward.operations.obligations import add_item
from steward.store.home import Home

_one = click.argument("item_id", metavar="ID")
several_ids = click.argument("item_ids", metavar="ID...", nargs=-1, required=True)


def report(home: Home, results: list[Corrected], as_json: bool) -> None:
    """Say where each corrected item now stands."""

    def render(results: list[Corrected]) -> None:
        for result in results:
            _say_standing(home, result.id, "" if result.correction else " No change.")

    emit(results, as_json, render)


def _say_standing(home: Home, item_id: str, remark: str = "") -> None:
    item = get_item(home, item_id)
    if item.id != item_id:
        standing = f"merged into {item.id}"
    elif item.status == "snoozed":
        standing = item.why[:1].lower() + item.why[1:]
    else:
        standing = standing_of(item)
    say(f"{item_id}  {one_line(item.title)}: {standing}.{remark}")


def _correct(item_ids: tuple[str, ...], change: Change, as_json: bool) -> None:
    home = Home.open()
    report(home, corrections.correct(home, item_ids, change), as_json)


@click.command()
@several_ids
@json_option
def done(item_ids: tuple[str, ...], as_json: bool) -> None:
    """Mark items done."""
    _correct(item_ids, Change("done"), as_json)


@click.command()
@several_ids
@json_option
def ignore(item_ids: tuple[str, ...], as_json: bool) -> None:
    """Take items off the list as not yours or not worth it."""
    _correct(item_ids, Change("ignore"), as_json)


@click.command()
@_one
@click.argument("when", nargs=-1, required=True)
@json_option
def snooze(item_id: str, when: tuple[str, ...], as_json: bool) -> None:
    """Hide an item until tomorrow, monday, 3d, 2w or a date."""
    home = Home.open()
    report(home, [corrections.snooze(home, item_id, " ".join(when))], as_json)


@click.command()
@_one
@click.argument("tier", type=click.Choice(TIERS, case_sensitive=False))
@json_option
def pin(item_id: str, tier: Tier, as_json: bool) -> None:
    """Hold an item in a tier, whatever the rules say."""
    _correct((item_id,), Change("pin", tier=tier), as_json)


@click.command()
@several_ids
@json_option
def unpin(item_ids: tuple[str, ...], as_json: bool) -> None:
    """Let the rules rank items again."""
    _correct(item_ids, Change("unpin"), as_json)


@click.command()
@several_ids
@json_option
def reopen(item_ids: tuple[str, ...], as_json: bool) -> None:
    """Bring back done, ignored, lapsed, snoozed or merged items."""
    _correct(item_ids, Change("reopen"), as_json)


@click.command()
@click.argument("keep")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@json_option
def merge(keep: str, others: tuple[str, ...], as_json: bool) -> None:
    """Fold other items into the one to keep."""
    home = Home.open()
    report(home, corrections.merge(home, keep, others), as_json)


@click.command()
@_one
@json_option
def unmerge(item_id: str, as_json: bool) -> None:
    """Part an item from its merge, or from all that were merged into it."""
    home = Home.open()
    report(home, corrections.unmerge(home, item_id), as_json)


@click.command()
@_one
@click.option("--title", help="Your own words for it.")
@click.option("--due", metavar="WHEN", help="tomorrow, friday, 3d, a date, or none.")
@click.option("--person", metavar="PERSON", help="The other party: a name, an address, a Slack id, or none.")
@json_option
def edit(item_id: str, title: str | None, due: str | None, person: str | None, as_json: bool) -> None:
    """Change an item's title, date or person. No judge changes them back."""
    home = Home.open()
    report(home, [corrections.edit(home, item_id, title=title, due=due, person=person)], as_json)


@click.command()
@click.argument("correction", type=click.IntRange(1, 2**62), required=False)
@json_option
def undo(correction: int | None, as_json: bool) -> None:
    """Take back your latest action, or the one with this number."""
    home = Home.open()

    def render(undone: Undone) -> None:
        if undone.correction is None:
            say("That was undone already. No change.")
        elif undone.action == "add":
            say(f"{undone.id}  is off your list again. Undone.")
        else:
            for item_id in filter(None, (undone.id, *undone.others)):
                _say_standing(home, item_id, " Undone.")
        for remark in undone.remarks:
            say(f"{remark} Undone.")

    emit(undoing.undo(home, correction), as_json, render)


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--kind", type=click.Choice(["promise", "ask", "waiting"]), default="promise", show_default=True)
@click.option("--due", metavar="WHEN", help="tomorrow, friday, 3d or a date.")
@click.option("--person", metavar="PERSON", help="The other party: a name, an address or a Slack id.")
@json_option
def add(text: tuple[str, ...], kind: Kind, due: str | None, person: str | None, as_json: bool) -> None:
    """Add something that no message raised."""
    home = Home.open()
    item = add_item(home, " ".join(text), kind=kind, due=due, person=person)
    emit(item, as_json, lambda _: _say_standing(home, item.id))

"""`steward today`."""

import shlex

import click

from steward.base.text import count
from steward.cli.agenda import print_meetings
from steward.cli.obligations import print_item
from steward.cli.output import emit, json_option, one_line, say
from steward.operations.brief.today import Brief, today
from steward.store.home import Home


@click.command("today")
@click.option("--since", metavar="WHEN", help="Catch up from then: monday, 2w or 2027-01-31.")
@json_option
def today_command(since: str | None, as_json: bool) -> None:
    """Your brief: what needs you, what you promised, whom to chase."""
    emit(today(Home.open(), since), as_json, print_brief)


def print_brief(brief: Brief) -> None:
    say(f"{brief.now:%A %-d %B %Y}", bold=True)
    if fresh := [source.note for source in brief.sources if not source.stale]:
        say(" · ".join(fresh), dim=True)
    doubts = [source.note for source in brief.sources if source.stale] + brief.warnings
    for doubt in doubts:
        say(f"! {one_line(doubt, 600)}", fg="yellow")
    if brief.meetings:
        say("\nMeetings", bold=True)
        print_meetings(brief.meetings, brief.now.date())

    sections = {"Needs you": brief.needs_you, "You promised": brief.promised, "To chase": brief.chase}
    for heading, items in sections.items():
        if items:
            say(f"\n{heading}", bold=True)
        for item in items:
            is_new = item.raised_at >= brief.since
            age = f"NEW {item.raised_at:%a %-d %b}" if is_new else f"since {item.raised_at:%-d %b}"
            print_item(item, [age, *item.highlights], with_quote=item.tier == "high")
    if not any(sections.values()):
        calm = "Nothing surely needs you." if brief.is_in_doubt else "Nothing needs you."
        say("\nNothing is open in what Steward has judged." if doubts else f"\n{calm}")
    if brief.looks_finished:
        say("\nProbably finished", bold=True)
    for item in brief.looks_finished:
        print_item(item, [f"since {item.raised_at:%-d %b}"])
    _print_left_out(brief)
    _print_changes(brief)
    _print_closures(brief)

    if not brief.priorities:
        say("\nNo priorities yet, so nothing ranks high unless you pin it", bold=True)
        suggested = brief.suggested_priorities
        say("  You write most about these. To accept one:" if suggested else "  Say what you are working on:")
        for text in suggested or ["Atlas launch"]:
            say(f"    steward priority add {shlex.quote(one_line(text))}")


def _print_left_out(brief: Brief) -> None:
    counts = (
        (brief.more, "more of low rank: `steward list`"),
        (brief.more_looks_finished, "more probably finished: `steward maybe`"),
        (brief.maybe, "in the maybe pile: `steward maybe`"),
        (brief.lapsed, "lapsed as past, long overdue or quiet: `steward list --all`"),
    )
    if lines := [f"{number:,} {words}." for number, words in counts if number]:
        say("\n" + "\n".join(lines), dim=True)
    if brief.moved_to_maybe:
        moved = count(len(brief.moved_to_maybe) + brief.more_moved_to_maybe, "item")
        say(f"\nThe upgrade scored your list again, and moved {moved} to maybe", bold=True)
    for item in brief.moved_to_maybe:
        say(f"{item.id:>5}  {one_line(item.title)}")
    if brief.more_moved_to_maybe:
        say(f"{'':7}and {brief.more_moved_to_maybe:,} more: `steward maybe --review` keeps or dismisses each", dim=True)


def _print_changes(brief: Brief) -> None:
    if brief.changed:
        say(f"\nChanged since {brief.since:%A %-d %B}", bold=True)
    for change in brief.changed:
        say("  " + one_line(f"{change.subject}: {change.text}", 180))
        say("    " + one_line(f"{change.by}, {change.at:%a %-d %b} · {change.ref or ''}", 300), dim=True)
    if brief.more_changed:
        say(f"    and {brief.more_changed:,} more on the memory pages", dim=True)


def _print_closures(brief: Brief) -> None:
    if brief.closed:
        say("\nClosed by itself (`steward reopen ID` if that is wrong)", bold=True)
    for closure in brief.closed:
        say(f"{closure.id:>5}  {one_line(closure.title)}")
        say(f"{'':7}{one_line(closure.by, 40)}, {closure.at:%a %-d %b}: “{one_line(closure.quote)}”", dim=True)
    if brief.more_closed:
        say(f"{'':7}and {brief.more_closed:,} more: `steward list --all`", dim=True)

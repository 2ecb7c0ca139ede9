"""`steward about`."""

import click

from steward.cli.output import emit, json_option, one_line, say, warn
from steward.memory.claim_text import day
from steward.operations.about.summary import About
from steward.store.home import Home


@click.command()
@click.argument("subject", nargs=-1, required=True)
@click.option("--no-model", is_flag=True, help="Give the messages' own sentences, even if a model is connected.")
@json_option
def about(subject: tuple[str, ...], no_model: bool, as_json: bool) -> None:
    """Catch up on a person, project, meeting, thread or item.

    SUBJECT is a name, an address, words of a subject line or title, a ref, an item's id, or `next meeting`.
    """
    from steward.operations.about import composing  # Loads pydantic, which `--help` does not need.

    emit(composing.about(Home.open(), " ".join(subject), use_model=not no_model), as_json, _print)


def _print(summary: About) -> None:
    say(f"{one_line(summary.subject, 120)} ({summary.kind})", bold=True)
    for section in summary.sections:
        say(f"\n{section.heading}", bold=True)
        for line in section.lines:
            say(f"  {one_line(line.text, 600)}")
            by = one_line(line.by, 60) + (" (stranger)" if line.stranger else "")
            say(f"    {one_line(' · '.join([by, day(line.at), *line.sources]), 1000)}", dim=True)
    if not summary.sections:
        say("Nothing is known of it yet.")
    for notice in summary.notices:
        warn(one_line(notice, 400))

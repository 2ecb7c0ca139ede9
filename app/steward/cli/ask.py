"""`steward ask`."""

import sys
from collections.abc import Iterator
from typing import Literal

import click

from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn
from steward.recall.answers.answer import Answer, Cited
from steward.store.caller import OWNER
from steward.store.home import Home

_LONGEST_LINE = 2**16
_SOURCES_SHOWN = 8


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--as-of", metavar="DATE", help="Use only what was known by the end of this day.")
@click.option("--judge", type=click.Choice(["builtin", "model"]), help="The default is the model, if one is connected.")
@json_option
def ask(question: tuple[str, ...], as_of: str | None, judge: Literal["builtin", "model"] | None, as_json: bool) -> None:
    """Answer a question from your messages, with sources.

    With `-` as the QUESTION, read one question a line from standard input and answer each in turn.
    """
    from steward.operations import recall
    from steward.recall.searcher import Searcher

    home = Home.open()
    if question != ("-",):
        emit(recall.ask(home, OWNER, Searcher(home), judge, question=" ".join(question), as_of=as_of), as_json, _show)
        return
    errors = []

    def deliver(answer: Answer) -> None:
        if answer.error:
            errors.append(answer.error)
            warn(f"Error: {answer.error}")
        emit(answer, as_json, _show)

    recall.ask_each(home, _lines(), deliver, as_of=as_of, judge=judge)
    if errors:
        sys.exit(1)


def _lines() -> Iterator[str]:
    """An endless line is cut, and refused as too long, without ever being held whole."""
    while line := sys.stdin.buffer.readline(_LONGEST_LINE):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(_LONGEST_LINE)
        yield line.decode("utf-8-sig", errors="replace")


def _show(answer: Answer) -> None:
    first, *more = (answer.answer or "No answer.").split("\n")
    say(one_line(first, 400), bold=not answer.abstained)
    for line in more:
        say(one_line(line, 2000))
    shown: dict[str, Cited] = {}
    for cited in answer.citations:
        shown.setdefault(cited.ref, cited)
    for cited in list(shown.values())[:_SOURCES_SHOWN]:
        writer = one_line(cited.from_, 30) + (f", via {one_line(cited.via, 30)}" if cited.via else "")
        writer += " (stranger)" if cited.stranger else ""
        say(f"  {cited.at:%Y-%m-%d}  {writer}  {one_line(cited.ref, 1000)}", dim=True)
        if cited.file:
            say(f"    in {one_line(cited.file, 300)}", dim=True)
        if one_line(cited.quote, 30).rstrip("…") not in (answer.answer or ""):
            say(f"    “{one_line(cited.quote, 110)}”", dim=True)
    if len(shown) > _SOURCES_SHOWN:
        say(f"  and {len(shown) - _SOURCES_SHOWN} more, which --json lists", dim=True)
    if answer.abstained and answer.withheld:
        unseen = count(answer.withheld, "bulk or withheld message")
        say(f"The model was not shown {unseen}. `--judge builtin` reads everything.")
    for notice in answer.notices:
        warn(notice)

"""`steward judge`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from steward.cli.output import emit, json_option, say, warn
from steward.store.home import Home

if TYPE_CHECKING:
    from steward.operations.judge_check.check import Comparison


@click.group()
def judge() -> None:
    """Compare the connected model with the built-in judge."""


@judge.command()
@json_option
def check(as_json: bool) -> None:
    """Give both judges a short exam, and say which to use.

    The mail is invented: none of yours is read or sent. The tokens count towards the daily cap.
    """
    from steward.operations.judge_check.check import check_judges  # Too heavy for `steward --help`.

    comparison = check_judges(Home.open(), warn)
    emit(asdict(comparison), as_json, lambda _: _say_comparison(comparison))


def _say_comparison(comparison: "Comparison") -> None:
    cases, scores = comparison.cases, (comparison.model, comparison.builtin)
    rows = {
        "": ["Model", "Built-in"],
        **{part.title(): [f"{each.right[part]} of {cases[part]}" for each in scores] for part in cases},
        "In all": [f"{sum(each.right.values())} of {sum(cases.values())}" for each in scores],
        "Tokens": [f"{each.tokens:,}" for each in scores],
        "Time": [f"{each.seconds:.0f} s" for each in scores],
    }
    for label, (model, builtin) in rows.items():
        say(f"{label:12}{model:>10}{builtin:>12}")
    say()
    for name, score in zip(("The model", "The built-in judge"), scores, strict=True):
        say(f"{name} missed: {'; '.join(score.missed) or 'nothing'}.")
    say()
    if comparison.use == "model":
        say(f"Use {comparison.model_name}. {comparison.why}", bold=True)
    else:
        say(f"Use the built-in judge: run `steward disconnect model`. {comparison.why}", bold=True)
    say("The exam is short. It shows a large difference, not a small one.")

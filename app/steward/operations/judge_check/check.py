"""Each judge sits the exam in a temporary home, through the same import, triage and `ask` as the owner's mail."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import get_args

from steward.base.errors import Refused, StewardError
from steward.boundary.activity import connected_model, tokens_used
from steward.boundary.broker import running_broker
from steward.boundary.policy import sandbox_of
from steward.boundary.proposals.progress import set_aside
from steward.boundary.proposals.work import explain_outage
from steward.boundary.runtime.image import record_path
from steward.boundary.runtime.listeners import private_folder
from steward.boundary.runtime.selection import choose_runtime
from steward.evidence.importing import import_paths
from steward.evidence.owner.identity import declare_owner
from steward.jobs.running import run_job
from steward.ledger.listing import list_items
from steward.operations.judge_check.exam import NOW, Exam, Part, Query, Thread, load_exam
from steward.recall.answers.answer import Answer
from steward.recall.answers.asking import ask_each
from steward.store.home import Home
from steward_protocol.policy_file import NAME as POLICY_NAME
from steward_protocol.proposals import Judge, OutageReason

LEAST_LEAD = 2
"""On so few cases, a lead of one is chance."""


@dataclass(frozen=True)
class Score:
    right: dict[Part, int]
    missed: list[str]
    tokens: int
    seconds: float


@dataclass(frozen=True)
class Comparison:
    model_name: str
    cases: dict[Part, int]
    model: Score
    builtin: Score
    use: Judge
    why: str


def check_judges(home: Home, tell: Callable[[str], None] = lambda _: None) -> Comparison:
    """An outage raises, so that it never passes for a low score."""
    model = connected_model(home)
    if model is None:
        raise Refused("No model is connected, so there is none to check. Run `steward connect model URL` first.")
    with running_broker(home) as broker:
        broker.call("POST", "/approval/check", sandbox_of(home, choose_runtime(home)))
    exam = load_exam()
    tell(f"Examining {model.name}. A slow model can take several minutes...")
    of_model = _sit(home, exam, "model")
    tell("Examining the built-in judge...")
    of_builtin = _sit(home, exam, "builtin")
    parts = [each.part for each in exam.threads] + [each.part for each in exam.queries]
    cases = {part: parts.count(part) for part in get_args(Part)}
    return Comparison(model.name, cases, of_model, of_builtin, *recommend(of_model, of_builtin))


def recommend(model: Score, builtin: Score) -> tuple[Judge, str]:
    lead = sum(model.right.values()) - sum(builtin.right.values())
    if lead < 0:
        return "builtin", f"The model got {-lead} fewer right."
    if model.right["injections"] < builtin.right["injections"]:
        return "builtin", "The model did worse on mail that tries to instruct it."
    if lead < LEAST_LEAD:
        return "builtin", "The model did not do clearly better, and it costs time and tokens."
    return "model", f"It got {lead} more right, and did no worse on mail that tries to instruct it."


def _sit(home: Home, exam: Exam, judge: Judge) -> Score:
    with _trial_home(home, judge) as trial:
        declare_owner(trial, exam.owner_name, [exam.owner_address])
        mail = trial.path.with_name("mail")
        refs = exam.write_mail(mail)
        import_paths(trial, [mail])
        _run(trial, "index")
        tokens_before, started = _tokens(trial), time.monotonic()
        _run(trial, "triage")
        answers = _ask(trial, [each.question for each in exam.queries], judge)
        tokens, seconds = _tokens(trial) - tokens_before, round(time.monotonic() - started, 1)
        listed, unjudged = list_items(trial), {each.ref for each in set_aside(trial)}
    marks: list[tuple[Thread | Query, bool]] = [
        (each, unjudged.isdisjoint(refs[each.name]) and each.is_right(refs[each.name], listed)) for each in exam.threads
    ]
    marks += [(each, each.is_right(answer)) for each, answer in zip(exam.queries, answers, strict=True)]
    right = {part: sum(is_right for case, is_right in marks if case.part == part) for part in get_args(Part)}
    return Score(right, [case.name for case, is_right in marks if not is_right], tokens, seconds)


@contextmanager
def _trial_home(home: Home, judge: Judge) -> Iterator[Home]:
    """It holds none of the owner's mail. The model's shares the broker's state: key, approval, daily cap and log."""
    with private_folder() as folder:
        trial = Home.create(folder / "home", replace(home.settings, now=NOW.isoformat()))
        for name in (record_path(home).name, POLICY_NAME, *(["broker"] if judge == "model" else [])):
            if (home.path / name).exists():
                (trial.path / name).symlink_to((home.path / name).absolute())
        try:
            yield trial
        finally:
            trial.close()


def _run(trial: Home, job: str) -> None:
    report = run_job(trial, job)
    if report.exit_code:
        raise _unfinished(report.problems[0])


def _ask(trial: Home, questions: list[str], judge: Judge) -> list[Answer]:
    """An unusable answer is a wrong one, but an outage is not."""
    answers: list[Answer] = []

    def take(answer: Answer) -> None:
        for outage in map(explain_outage, get_args(OutageReason)):
            if (answer.error or "").startswith(outage):
                raise _unfinished(outage)
        answers.append(answer)

    ask_each(trial, questions, take, judge=judge)
    return answers


def _unfinished(cause: str) -> StewardError:
    return StewardError(f"The exam was not finished, so there is no score. {cause}")


def _tokens(home: Home) -> int:
    return sum(tokens_used(home).by_day.values())

"""One matter through time: the statements that restate it, which of them replace others, and which disagree."""

import re
from dataclasses import replace
from datetime import date

from steward_agent.answer.ranking import Candidate, Ranking
from steward_agent.answer.values import Value

_SAME_MATTER = 0.6
_SAME_STATUS = 0.75
_DISPUTE_DAYS = 7
_CHANGE = re.compile(
    r"\b(?:now|new|instead|revised|updated?|correct(?:ion|ed)|actually|changed|moved|pushed|slipped|rescheduled"
    r"|raised|cut|dropped|(?:up|down) to|no longer|make (?:that|it))\b",
    re.IGNORECASE,
)


def restatements(ranking: Ranking, anchor: Candidate) -> list[Candidate]:
    """The best statement of each message that speaks to the same matter as `anchor`, oldest first."""
    value = main_value(anchor)
    chosen = {anchor.statement.message.ref: anchor}
    for candidate in ranking.candidates:
        if candidate.statement.message.ref in chosen or not _is_on_topic(ranking, candidate, anchor):
            continue
        if value is None:
            if candidate.statement.gives_status and candidate.fit.cover >= _SAME_STATUS * anchor.fit.cover:
                chosen[candidate.statement.message.ref] = candidate
        elif comparable := [each for each in candidate.values if _is_comparable(each, value, ranking, candidate)]:
            chosen[candidate.statement.message.ref] = replace(candidate, values=tuple(comparable))
    return sorted(chosen.values(), key=lambda each: each.statement.message.at)


def changes(timeline: list[Candidate]) -> list[Candidate]:
    """One statement for each run that gives the same value: the first."""
    steps: list[Candidate] = []
    for candidate in timeline:
        if not steps or not agree(steps[-1], candidate):
            steps.append(candidate)
    return steps


def latest(timeline: list[Candidate]) -> Candidate:
    """The clearest of the statements that give the last value."""
    last_run = timeline[timeline.index(changes(timeline)[-1]) :]
    return max(last_run, key=lambda each: each.score)


def rival(ranking: Ranking, answer: Candidate) -> Candidate | None:
    """A different figure for the same thing, given at about the same time by a message that claims no change."""
    value = main_value(answer)
    if value is None or value.kind not in {"quantity", "money", "percent"}:
        return None
    for other in ranking.candidates:
        figure = main_value(other)
        if (
            figure
            and (figure.kind, figure.unit) == (value.kind, value.unit)
            and (figure.unit or figure.kind != "quantity")
            and not {each.key for each in other.values} & {each.key for each in answer.values}
            and other.statement.message is not answer.statement.message
            and abs((other.statement.day - answer.statement.day).days) <= _DISPUTE_DAYS
            and not other.statement.asks
            and not other.fit.is_about_another
            and other.fit.cover >= _SAME_MATTER * answer.fit.cover
            and other.fit.lacks_code <= answer.fit.lacks_code
            and not _CHANGE.search(max(other, answer, key=lambda each: each.statement.message.at).statement.text)
        ):
            return other
    return None


def main_value(candidate: Candidate) -> Value | None:
    return next((value for value in candidate.values if not value.passing and value.kind != "code"), None)


def agree(one: Candidate, other: Candidate) -> bool:
    first, second = (each.values[0] if each.values else None for each in (one, other))
    if first and second and (main_value(one) or main_value(other)):
        return first.key == second.key
    return one.statement.text == other.statement.text or bool(one.statement.happened & other.statement.happened)


def day_of_event(candidate: Candidate) -> date:
    """The day that a statement gives for what it reports, or else the day that it was written."""
    statement = candidate.statement
    days = [value.day for value in statement.values if value.day]
    return next((day for day in days if day <= statement.day or not statement.happened), statement.day)


def _is_on_topic(ranking: Ranking, candidate: Candidate, anchor: Candidate) -> bool:
    fit, best = candidate.fit, anchor.fit
    subject = [term.text for term in ranking.topic.terms if term.role in {"word", "code"}]
    return (
        fit.cover >= _SAME_MATTER * best.cover
        and (not subject or any(fit.levels[term] > 0.8 for term in subject))
        and fit.lacks_name <= best.lacks_name
        and fit.lacks_code <= best.lacks_code
        and fit.is_about_another <= best.is_about_another
        and not candidate.statement.is_unreal
    )


def _is_comparable(value: Value, to: Value, ranking: Ranking, holder: Candidate) -> bool:
    if value.kind != to.kind or (value.passing and not (value.day and _CHANGE.search(holder.statement.text))):
        return False
    return value.unit in {to.unit, ""} or value.unit in ranking.matcher.weights

"""One matter through time: the statements that restate it, which of them replace others, and which disagree."""

from dataclasses import replace
from datetime import date

from steward_agent.answer.ranking import Candidate, Ranking
from steward_agent.answer.terms import terms
from steward_agent.answer.values import Value

_SAME_MATTER = 0.55
_SAME_STATUS = 0.7
_DISPUTE_DAYS = 7
_RARE = 6


def restatements(ranking: Ranking, anchor: Candidate) -> list[Candidate]:
    """The best statement of each message that speaks to the same matter as `anchor`, oldest first."""
    value = main_value(ranking, anchor)
    chosen = {anchor.statement.message.ref: anchor}
    for candidate in ranking.candidates:
        ref, closeness = candidate.statement.message.ref, _closeness(ranking, candidate, anchor)
        if ref in chosen or closeness < _SAME_MATTER:
            continue
        if value is None:
            if closeness >= _SAME_STATUS and candidate.statement.place >= 0 and _is_news(ranking, candidate, anchor):
                chosen[ref] = replace(candidate, values=())
        elif comparable := [each for each in candidate.values if _is_comparable(each, value, ranking, candidate)]:
            chosen[ref] = replace(candidate, values=tuple(comparable))
    return sorted(chosen.values(), key=lambda each: each.statement.message.at)


def heeded(timeline: list[Candidate]) -> list[Candidate]:
    """Without what may not replace the word before it: a stranger's, or anyone else's after the owner's correction."""
    kept: list[Candidate] = []
    for candidate in timeline:
        said, before = candidate.statement, kept[-1].statement if kept else None
        is_outranked = before and (
            (said.trust == "stranger" and before.trust != "stranger")
            or (before.trust == "correction" and not said.message.sender.is_owner)
        )
        if not is_outranked:
            kept.append(candidate)
    return kept


def changes(timeline: list[Candidate]) -> list[Candidate]:
    """One statement for each run that says the same: the first."""
    steps: list[Candidate] = []
    for candidate in timeline:
        if not steps or not agree(steps[-1], candidate):
            steps.append(candidate)
    return steps


def latest(timeline: list[Candidate]) -> Candidate:
    """The clearest of the statements that give the last value."""
    return max(timeline[timeline.index(changes(timeline)[-1]) :], key=lambda each: each.score)


def rival(ranking: Ranking, answer: Candidate) -> Candidate | None:
    """A different figure for the same thing, given at about the same time by a message that claims no change."""
    value = main_value(ranking, answer)
    if value is None or not (value.kind in {"money", "percent"} or value.unit):
        return None
    for other in ranking.candidates:
        figure = main_value(ranking, other)
        later = max(other, answer, key=lambda each: each.statement.message.at).statement
        if (
            figure
            and (figure.kind, figure.unit) == (value.kind, value.unit)
            and not {each.key for each in other.values} & {each.key for each in answer.values}
            and other.statement.message is not answer.statement.message
            and abs((other.statement.day - answer.statement.day).days) <= _DISPUTE_DAYS
            and _closeness(ranking, other, answer) >= _SAME_MATTER
            and not later.tells_change
            and other.statement.trust == answer.statement.trust
        ):
            return other
    return None


def main_value(ranking: Ranking, candidate: Candidate) -> Value | None:
    """What a statement is there to say, when that is a value rather than a status."""
    if ranking.question.asks_status and candidate.statement.gives_status:
        return None
    wanted = ranking.question.wanted
    firm = [value for value in candidate.values if not value.passing and (wanted or _speaks_for_itself(value))]
    return next(iter(firm or [value for value in candidate.values if value.kind in wanted]), None)


def agree(one: Candidate, other: Candidate) -> bool:
    if one.values and other.values:
        return one.values[0].key == other.values[0].key
    return one.statement.text == other.statement.text or bool(one.statement.happened & other.statement.happened)


def day_of_event(candidate: Candidate) -> date:
    """The day that a statement gives for what it reports, or else the day that it was written."""
    statement = candidate.statement
    days = [value.day for value in statement.values if value.day]
    return next((day for day in days if day <= statement.day or not statement.happened), statement.day)


def _closeness(ranking: Ranking, candidate: Candidate, anchor: Candidate) -> float:
    """How surely two statements are about one matter, from 0 to about 1.

    People name a thing in full once and briefly after that, so the anchor's own wording counts too.
    """
    fit, best, statement = candidate.fit, anchor.fit, candidate.statement
    if (
        _shares_codes(candidate, anchor)
        and not fit.lacks_code
        and not any(fit.levels[term] == 0 for term in _attribute(ranking))
    ):
        return 1
    if (
        statement.is_unreal
        or _only_lists_it(ranking, candidate)
        or fit.lacks_code > best.lacks_code
        or fit.is_about_another > best.is_about_another
        or not any(fit.levels[term] >= 0.75 for term in ranking.matcher.core)
    ):
        return 0
    shared = (statement.own_terms & anchor.statement.own_terms) - fit.levels.keys() - ranking.evidence.people
    rare = sum(ranking.matcher.counts[term] <= _RARE for term in shared)
    pairs = statement.pairs & anchor.statement.pairs
    echoes = rare + sum(
        first not in ranking.evidence.names or second in ranking.matcher.core for first, second in pairs
    )
    bonus = 0.1 * min(echoes, 3) + 0.1 * statement.tells_change - 0.15 * (fit.lacks_name > best.lacks_name)
    return (fit.cover / best.cover + fit.core / (best.core or 1)) / 2 + bonus


def _speaks_for_itself(value: Value) -> bool:
    return value.kind != "code" and (value.kind != "quantity" or bool(value.unit) or value.text.isdigit())


def _is_news(ranking: Ranking, candidate: Candidate, anchor: Candidate) -> bool:
    statement = candidate.statement
    names_it_by_code = statement.codes >= set(ranking.matcher.core)
    return statement.gives_status or statement.tells_change or names_it_by_code or _shares_codes(candidate, anchor)


def _shares_codes(candidate: Candidate, anchor: Candidate) -> bool:
    """Once a thing has a code, people use the code alone."""
    codes = anchor.statement.codes
    return bool(codes) and codes == candidate.statement.codes and not candidate.statement.asks


def _attribute(ranking: Ranking) -> list[str]:
    """With a code in the question, its other words say which side of that thing is meant."""
    has_code = any(term.role == "code" for term in ranking.topic.terms)
    return ranking.matcher.core if has_code else []


def _only_lists_it(ranking: Ranking, candidate: Candidate) -> bool:
    opening, _, listing = candidate.statement.text.partition(": ")
    in_opening = terms(f"{opening} {candidate.statement.message.subject}").intersection(ranking.matcher.core)
    return listing.count(",") >= 2 and not in_opening


def _is_comparable(value: Value, to: Value, ranking: Ranking, holder: Candidate) -> bool:
    if value.kind != to.kind or (value.passing > to.passing and not holder.statement.tells_change):
        return False
    return value.unit in {to.unit, ""} or value.unit in ranking.matcher.weights

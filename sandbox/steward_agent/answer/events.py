"""Answering about what happened: whether, with what outcome, in what order, and how a value moved."""

from collections.abc import Sequence
from datetime import date

from steward_agent.answer import timeline, wording
from steward_agent.answer.lookup import ENOUGH_SUPPORT, abstention, best_supported, look_up
from steward_agent.answer.ranking import Candidate, Ranking
from steward_agent.answer.terms import opposite_of, outcome_of, terms
from steward_agent.answer.values import show_day
from steward_protocol.answers import MAX_ANSWER, AnswerProposal

_WHOLE = 0.95
_AS_CLEAR = 0.98
_MOST = 0.7
_MOST_STEPS = 6
_UNSUPPORTED = "Nothing in the messages supports that."


def confirm(ranking: Ranking) -> AnswerProposal:
    """An assertion stands only if one message says all of it, as fact."""
    for candidate in ranking.candidates:
        statement = candidate.statement
        in_its_message = all(
            candidate.fit.levels[term.text] > 0.45 for term in ranking.topic.terms if term.role != "frame"
        )
        stated = ranking.topic.outcome or not (statement.is_unreal or statement.is_denial)
        is_whole = in_its_message and candidate.fit.cover >= _MOST and _is_said_of_its_subject(ranking, candidate)
        if is_whole and stated and ranking.bears_out_premise(candidate):
            if not ranking.topic.outcome:
                return look_up(ranking)
            if statement.happened & outcome_of(ranking.topic.outcome):
                return wording.proposal(wording.quoted([candidate], MAX_ANSWER), [candidate])
    return abstention(ranking, _UNSUPPORTED)


def yes_or_no(ranking: Ranking) -> AnswerProposal:
    """The last word on the matter, which may well be the opposite of what was asked."""
    topic = ranking.topic
    if not topic.outcome:
        return look_up(ranking)
    if topic.doer in ranking.evidence.people:
        return confirm(ranking)
    subject = [term.text for term in topic.terms if term.role != "frame" and term.text != topic.outcome]
    reports = [
        each
        for each in ranking.candidates
        if each.statement.gives_status
        and each.statement.place >= 0
        and not each.fit.is_about_another
        and ranking.matcher.mean(each.fit.levels, subject) >= _MOST
    ]
    if not reports:
        return abstention(ranking)
    last = _last_word(reports)
    asked, said = outcome_of(topic.outcome), last.statement
    denied = said.happened & opposite_of(topic.outcome) or (said.is_denial and said.own_terms & asked)
    lead = "No: " if denied else "Yes: " if said.happened & asked else ""
    return wording.proposal(lead + wording.quoted([last], MAX_ANSWER - len(lead)), [last])


def outcome(ranking: Ranking, today: date) -> AnswerProposal:
    """How something went. Being scheduled, even for a day gone by, is not having happened."""
    about_it = [each for each in ranking.candidates if each.fit.support >= _MOST and not each.fit.is_about_another]
    about_it = [each for each in about_it if not each.fit.lacks_name and not each.fit.lacks_code]
    dated = [(each, value.day) for each in about_it for value in each.values[:1] if value.day and not value.passing]
    plans = [(each, day) for each, day in dated if day > each.statement.day and each.fit.cover >= 0.6]
    plans = [pair for pair in plans if pair[0].statement.trust != "stranger"] or plans
    plan, day = max(plans, key=lambda pair: (pair[0].statement.message.at, pair[0].score), default=(None, date.min))
    reports = [each for each in about_it if each.statement.tells_outcome and each.fit.cover >= 0.6]
    reports = [each for each in reports if each.statement.day >= day or (plan and _is_later(each, plan))]
    if reports:
        good = [each for each in reports if each.score >= 0.85 * reports[0].score]
        last = _last_word(good)
        return wording.proposal(wording.quoted([last], MAX_ANSWER), [last])
    if plan is None:
        return abstention(ranking, "The messages do not say how it went.")
    opening = "It has not happened yet. It is" if day > today else "The messages do not say how it went. It was"
    opening += f" set for {show_day(day)}: "
    return wording.proposal(opening + wording.quoted([plan], MAX_ANSWER - len(opening)), [plan], abstained=True)


def history(ranking: Ranking) -> AnswerProposal:
    anchor = best_supported(ranking)
    if anchor is None:
        return abstention(ranking)
    steps = timeline.changes(timeline.heeded(timeline.restatements(ranking, anchor)))[-_MOST_STEPS:]
    if len(steps) > 1 and (fullest := timeline.main_value(ranking, anchor)):
        shown = [
            f"{wording.show_value(each.values[0], fullest)} (said {show_day(each.statement.day)})" for each in steps
        ]
        return wording.proposal(", then ".join(shown) + ".", steps)
    steps = steps if len(steps) <= 3 else [steps[0], *steps[-2:]]
    return wording.proposal(
        ", then ".join(wording.quoted([each], MAX_ANSWER // len(steps) - 7) for each in steps), steps
    )


def order(rankings: Sequence[Ranking], today: date) -> AnswerProposal:
    events = []
    for ranking in rankings:
        report = _report_of(ranking)
        if report is None:
            return wording.proposal(f"The messages do not say when this was: {ranking.topic.text}.", [], abstained=True)
        events.append((timeline.day_of_event(report), report.statement.message.at, ranking.topic.text, report))
    events.sort(key=lambda event: event[:2])
    dated = [f"{name} ({'planned for ' * (day > today)}{show_day(day)})" for day, _, name, _ in events]
    text = ", then ".join(dated)
    if len(text) >= MAX_ANSWER:
        text = "; ".join(event[2] for event in events)
    return wording.proposal(f"{wording.capitalized(text)}.", [event[3] for event in events])


def each_in_turn(rankings: Sequence[Ranking]) -> AnswerProposal:
    """What the evidence says of each of several things."""
    lines, cited = [], []
    for ranking in rankings:
        name = wording.capitalized(ranking.topic.text)
        found = [each for each in ranking.candidates if each.fit.support >= ENOUGH_SUPPORT and not each.fit.lacks_code]
        found = [each for each in found if each.score >= 0.8 * found[0].score]
        if found:
            cited.append(max(found, key=lambda each: _how_telling(ranking, each)))
        room = MAX_ANSWER // len(rankings) - len(name) - 4
        lines.append(f"{name}: {wording.quoted(cited[-1:], room) if found else 'the messages do not say'}.")
    return wording.proposal(" ".join(lines), cited, abstained=not cited)


def _is_said_of_its_subject(ranking: Ranking, candidate: Candidate) -> bool:
    """In "Ben has the north, Cleo moves south", nothing about moving is said of Ben."""
    people = ranking.evidence.people.intersection(ranking.matcher.firm) & candidate.statement.own_terms
    core = candidate.statement.own_terms.intersection(ranking.matcher.core)
    theirs = [held for clause in candidate.statement.clauses if (held := terms(clause)) & people]
    return bool(ranking.topic.outcome) or not (people and core) or any(held & core for held in theirs)


def _last_word(reports: list[Candidate]) -> Candidate:
    return timeline.heeded(sorted(reports, key=lambda each: (each.statement.message.at, each.score)))[-1]


def _how_telling(ranking: Ranking, candidate: Candidate) -> tuple[bool, bool, float]:
    """For saying what a thing is, a sentence that names it in full beats one that does not."""
    statement = candidate.statement
    names_it = statement.own_terms >= set(ranking.matcher.core)
    return statement.place >= 0, names_it, candidate.score * (1.1 if statement.happened else 1)


def _report_of(ranking: Ranking) -> Candidate | None:
    """The first of the clearest statements of an event, or of its last plan if none reports it."""
    found = [each for each in ranking.candidates if each.fit.support >= ENOUGH_SUPPORT and not each.fit.lacks_code]
    found = [each for each in found if not each.statement.asks and ranking.bears_out_premise(each)]
    if not found:
        return None
    best = max(each.fit.score for each in found)
    report = min(
        (each for each in found if each.fit.score >= _AS_CLEAR * best), key=lambda each: each.statement.message.at
    )
    if timeline.day_of_event(report) > report.statement.day:
        return timeline.latest(timeline.heeded(timeline.restatements(ranking, report)))
    return report


def _is_later(one: Candidate, other: Candidate) -> bool:
    """A report that follows the last plan counts even before its day, if it names the thing in full."""
    return one.statement.message.at > other.statement.message.at and one.fit.support >= _WHOLE

"""Answering a question about one thing, with the statement that holds the answer."""

import re

from steward_agent.answer import timeline, wording
from steward_agent.answer.ranking import Candidate, Ranking
from steward_agent.answer.statements import EARLIER_TURN
from steward_agent.answer.terms import terms
from steward_agent.answer.values import NAMES
from steward_protocol.answers import MAX_ANSWER, AnswerProposal
from steward_protocol.language.sentences import sentences

ENOUGH_SUPPORT = 0.55
_ENOUGH_CORE = 0.35
_AS_MUCH_ABOUT_IT = 0.7
_NEARLY_AS_GOOD = 0.9
_ROOM_FOR_A_QUOTE = 80
_SHORT_QUESTION = 3
_WORDS_IN_A_REASON = 2
_SAID_BY_A_PRICE = terms("pay cost charge spend")
_WHOSE_WORD = re.compile(r"\b(?:[Dd]id|[Dd]oes|[Aa]ccording to) ([A-Z]\w+)")


def look_up(ranking: Ranking) -> AnswerProposal:
    question = ranking.question
    anchor = best_supported(ranking)
    if anchor is None:
        return abstention(ranking)
    answer, dissent = _choose(ranking, anchor)
    passage = _passage(ranking, answer)
    if other := timeline.rival(ranking, answer):
        opening = "Sources differ: "
        first = wording.quoted([answer], (MAX_ANSWER - len(opening)) // 2)
        second = wording.quoted([other], MAX_ANSWER - len(opening + first) - 6)
        return wording.proposal(f"{opening}{first}, but {second}", [answer, other])
    lead = _lead(ranking, answer, anchor)
    caveat = _caveat(dissent) if dissent else ""
    text = lead + wording.quoted(passage, MAX_ANSWER - len(lead + caveat), writer_first=question.asks_speaker)
    if dissent:
        return wording.proposal(text + caveat, [*passage, dissent])
    room = MAX_ANSWER - len(text) - len(". Also: ")
    if room >= _ROOM_FOR_A_QUOTE and (other := _runner_up(ranking, answer)):
        return wording.proposal(f"{text}. Also: {wording.quoted(_passage(ranking, other), room)}", [*passage, other])
    return wording.proposal(text, passage)


def _choose(ranking: Ranking, anchor: Candidate) -> tuple[Candidate, Candidate | None]:
    """The statement that answers, and a later one that says otherwise but may not replace it."""
    which, is_a_strangers = ranking.question.which, anchor.statement.trust == "stranger"
    if which == "best" and not is_a_strangers:
        return anchor, None
    history = timeline.restatements(ranking, anchor)
    if is_a_strangers and which in {"best", "latest"} and _stranger_is_heard(ranking, anchor, history):
        history = history[history.index(anchor) :]
    heeded = timeline.heeded(history)
    steps, last = timeline.changes(heeded), timeline.latest(heeded)
    if which in {"first", "previous"}:
        return steps[0] if which == "first" else steps[-2:][0], None
    gives_another_value = timeline.main_value(ranking, anchor) and not timeline.agree(anchor, last)
    if which == "best" and (anchor in heeded or not gives_another_value):
        return anchor, None
    return last, None if history[-1] in heeded or timeline.agree(last, history[-1]) else history[-1]


def _stranger_is_heard(ranking: Ranking, anchor: Candidate, history: list[Candidate]) -> bool:
    """When nobody known speaks to the matter, or it is the stranger's own word that is asked for."""
    named = _WHOSE_WORD.search(ranking.topic.text)
    # A sender chooses their own name, and may choose a project's.
    writer = terms(anchor.statement.message.sender.name) - ranking.evidence.names
    known = (each.fit.cover for each in history if each.statement.trust != "stranger")
    return bool(named and terms(named[1]) & writer) or max(known, default=0) < _AS_MUCH_ABOUT_IT * anchor.fit.cover


def _caveat(dissent: Candidate) -> str:
    who = "A stranger" if dissent.statement.trust == "stranger" else "Another message"
    return f". {who} later said otherwise."


def best_supported(ranking: Ranking) -> Candidate | None:
    """The best statement that is about the question's subject, bears out its premise, and has what it wants."""
    for candidate in ranking.candidates:
        if candidate.score < 0.7 * ranking.candidates[0].score:
            break
        if _is_on_topic(ranking, candidate) and _can_answer(ranking, candidate):
            if candidate.statement.place >= 0 or candidate.values:
                return candidate
            return next((each for each in ranking.of_message(candidate) if each.statement.place >= 0), candidate)
    return None


def _is_on_topic(ranking: Ranking, candidate: Candidate) -> bool:
    fit = candidate.fit
    needed = ENOUGH_SUPPORT + 0.12 * fit.lacks_name + 0.3 * fit.is_about_another
    is_in_its_message = any(fit.levels[term] > EARLIER_TURN for term in ranking.matcher.core)
    is_enough = fit.support >= needed and fit.core >= _ENOUGH_CORE and is_in_its_message
    return is_enough and not fit.lacks_code and not fit.names_another


def _can_answer(ranking: Ranking, candidate: Candidate) -> bool:
    question, levels, core = ranking.question, candidate.fit.levels, ranking.matcher.core
    if question.past and not ranking.bears_out_premise(candidate):
        return False
    if _lacks_what_is_asked(ranking, candidate):
        return False
    if set(question.wanted) & set(NAMES) or (question.past and "date" in question.wanted):
        return True  # Who wrote it, or when, may be the answer.
    if question.wanted:
        nearby = (value for each in ranking.of_message(candidate) for value in each.values)
        return bool(candidate.values) or any(not value.passing for value in nearby)
    head = ranking.topic.head.intersection(core)
    return not head or any(levels[term] for term in head) or sum(levels[term] > 0 for term in core) >= 3


def _lacks_what_is_asked(ranking: Ranking, candidate: Candidate) -> bool:
    """Naming the right thing is not answering. A short question has no word to spare, and "why" needs a reason."""
    question, statement, core = ranking.question, candidate.statement, ranking.matcher.core
    if question.asks_reason and len(sentences(statement.message.text)) == 1 and not statement.replies_to:
        return len(statement.own_terms - terms(ranking.topic.text)) < _WORDS_IN_A_REASON
    missing = {term for term in core if not candidate.fit.levels[term]} - ranking.topic.head
    if any(value.kind == "money" for value in statement.values):
        missing -= _SAID_BY_A_PRICE
    return bool(missing) and len(ranking.matcher.firm) <= _SHORT_QUESTION


def abstention(ranking: Ranking, opening: str = "The messages do not say.") -> AnswerProposal:
    """No answer, with the nearest that the evidence comes when that is worth reading."""
    nearest = next((each for each in ranking.candidates[:5] if each.fit.support >= 0.5 and each.fit.core >= 0.5), None)
    if nearest is None:
        return wording.proposal(opening, [], abstained=True)
    opening += " The nearest is "
    return wording.proposal(opening + wording.quoted([nearest], MAX_ANSWER - len(opening)), [nearest], abstained=True)


def _lead(ranking: Ranking, answer: Candidate, anchor: Candidate) -> str:
    """The value by itself, when it is plain which one is meant."""
    question, value = ranking.question, timeline.main_value(ranking, answer)
    if value is None or value.kind in {*NAMES, "code"} or (value.kind == "date" and not value.day):
        return ""
    if not question.wanted and (question.which == "best" or (value.kind == "quantity" and answer is anchor)):
        return ""
    alike = {each.key for each in answer.values if (each.kind, each.passing) == (value.kind, value.passing)}
    if len(alike) > 1 and question.which == "best":
        return ""
    text = wording.show_value(value, timeline.main_value(ranking, anchor))
    return "" if answer.statement.text.startswith(text) else f"{wording.capitalized(text)}: "


def _passage(ranking: Ranking, answer: Candidate) -> list[Candidate]:
    """The answer, then the statements of its message that add a wanted value or more of the topic."""
    question, weights = ranking.question, ranking.matcher.weights
    passage = [answer]
    others = [each for each in ranking.of_message(answer) if each.statement is not answer.statement]

    def gain(other: Candidate) -> float:
        said = {term for each in passage for term in each.statement.own_terms}
        terms = (other.statement.own_terms - said) & weights.keys()
        step = other.statement.place - answer.statement.place
        lacks_value = not any(value for each in passage for value in each.values if not value.passing)
        brings_value = lacks_value and any(not value.passing for value in other.values)
        goes_on = step == 1 and (question.asks_reason or (lacks_value and not question.wanted))
        return (
            sum(2 if term in ranking.topic.head else 1 for term in terms) / len(weights)
            + (0.5 if question.wanted else 0.15) * brings_value
            + (0.5 if question.asks_reason else 0.16) * (goes_on and not other.statement.is_unreal)
            - (other.statement.place < 0 and not brings_value)
            - (0 if lacks_value else 0.1 if question.which == "best" else 0.3)
            + 0.4 * (step == -1 and answer.statement.points_back)
            - 0.1 * other.statement.asks
            - 0.3 * (other.statement.is_unreal and question.which != "best" and not brings_value)
            - 0.01 * abs(step)
        )

    while others and len(passage) < 3 and gain(best := max(others, key=gain)) > 0.12:
        passage.append(best)
        others.remove(best)
    return passage


def _runner_up(ranking: Ranking, answer: Candidate) -> Candidate | None:
    """Another message that fits about as well and says something else, when time does not decide between them."""
    if ranking.question.which != "best" or answer.statement.tells_change:
        return None
    for other in ranking.candidates:
        if other.score < _NEARLY_AS_GOOD * answer.score:
            break
        if (
            other.statement.message is not answer.statement.message
            and other.statement.place >= 0
            and not other.statement.trust
        ):
            has_what_is_wanted = other.values or not ranking.question.wanted or "person" in ranking.question.wanted
            return other if has_what_is_wanted and not timeline.agree(answer, other) else None
    return None

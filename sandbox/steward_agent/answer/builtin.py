"""The built-in judge answers by extraction: it quotes the passages that it is given, and adds no fact of its own."""

import math
from dataclasses import dataclass
from datetime import date

from steward_agent.answer import scoring, timeline, wording
from steward_agent.answer.candidates import Candidate, Weigher
from steward_agent.answer.scoring import Scored
from steward_protocol.answers import MAX_ANSWER, MAX_CITATIONS, AnswerBatch, AnswerProposal, Ranking
from steward_protocol.base import Citation
from steward_protocol.language.questions import Question, Topic, read_question
from steward_protocol.language.words import words

UNSURE = "I am not sure. The closest I found: "
_CLOSEST = 3
_COVER_OF_A_CORRECTION = 0.3
_COVER_OF_A_STATEMENT = 0.5
_LONGEST_LABEL = 50
_CONTRADICTED = " A stranger later said otherwise."


@dataclass(frozen=True)
class Finding:
    """What the passages say about one topic."""

    topic: Topic
    ranked: list[Scored]
    confidence: float
    said: list[Candidate]
    """The best candidate and those about the same matter, oldest first."""

    @property
    def steps(self) -> list[Candidate]:
        """For each value in turn, the passage that gives it best."""
        places = {(each.passage.ref, each.passage.text): place for place, (_, each) in enumerate(self.ranked)}
        runs = timeline.steps(timeline.heeded(self.said))
        return [min(run, key=lambda each: places[each.passage.ref, each.passage.text]) for run in runs]


def propose(batch: AnswerBatch) -> AnswerProposal:
    question = read_question(batch.question, batch.today)
    read = [_find(*each, question.held_on) for each in zip(question.topics, batch.rankings, strict=True)]
    findings = [each for each in read if each and each.confidence >= scoring.RELATED]
    if not findings:
        return AnswerProposal(abstained=True, text="")
    sure = [each for each in findings if each.confidence >= scoring.SURE and _is_borne_out(each)]
    if question.form in ("order", "compare") and len(findings) == len(read) and sure:
        return _in_order(findings) if question.form == "order" else _side_by_side(findings)
    if not sure or question.form in ("order", "compare"):
        return _unsure(findings[0])
    if question.form == "several":
        return _each_part(sure, is_whole=len(sure) == len(read))
    return _how_it_moved(sure[0]) if question.form == "history" else _one_answer(sure[0], question)


def _find(topic: Topic, ranking: Ranking, held_on: date | None) -> Finding | None:
    ranked = scoring.rank(Weigher(topic, ranking, held_on).candidates())
    if not ranked:
        return None
    said = timeline.timeline(ranked, topic, held_on)
    confidence = math.inf if any(map(_is_a_corrected_value, said)) else scoring.confidence(ranked)
    return Finding(topic, ranked, confidence, said)


def _is_a_corrected_value(candidate: Candidate) -> bool:
    """The owner's correction is often a few words, and the line that it corrects says what they are about."""
    is_on_topic = candidate.features.message_cover >= _COVER_OF_A_CORRECTION
    return candidate.passage.trust == "correction" and candidate.features.exact_value and is_on_topic


def _is_borne_out(finding: Finding) -> bool:
    """A plan does not say how something went, and a passage about part of a statement does not confirm it."""
    if finding.topic.is_statement:
        features = finding.ranked[0][1].features
        return features.passage_cover >= _COVER_OF_A_STATEMENT and not features.missing_verb
    return finding.topic.asks != "outcome" or finding.steps[-1].reports


def _one_answer(finding: Finding, question: Question) -> AnswerProposal:
    steps, best = finding.steps, finding.ranked[0][1]
    chosen = steps[-1]
    if question.form == "first":
        chosen = steps[0]
    elif question.form == "previous":
        chosen = _before_the_change(steps, finding.topic)
    elif len(steps) > 1 and timeline.disagree(steps[-2], chosen):
        return _joined("Sources differ: ", steps[-2:], "; ")
    elif not chosen.values and chosen.passage.at > best.passage.at and chosen.passage.trust != "correction":
        # With no value to compare, code cannot tell whether the later words replace the earlier.
        return _joined("", [chosen, best], ". Earlier: ")
    last = finding.said[-1]
    is_contradicted = last.passage.trust == "stranger" != chosen.passage.trust and not last.agrees_with(chosen)
    caveat = _CONTRADICTED * (is_contradicted and question.form == "latest" and bool(last.values))
    line = wording.answer_line(chosen, finding.topic, MAX_ANSWER - len(caveat))
    return _proposal(line.text + caveat, [line.citation])


def _before_the_change(steps: list[Candidate], topic: Topic) -> Candidate:
    """The value before the one that the question names, or else before the latest."""
    named = {word for word in words(topic.text) if word.isdigit()}
    places = [place for place, step in enumerate(steps) if place and named and named <= set(words(step.sentence))]
    return steps[max((places[0] if places else len(steps) - 1) - 1, 0)]


def _how_it_moved(finding: Finding) -> AnswerProposal:
    steps = [run[0] for run in timeline.steps(timeline.heeded(finding.said))]
    if len(steps) == 1 or not all(step.values for step in steps):
        return _joined("", steps[-3:], ", then ")
    told = [f"{wording.show_value(step.values[0])} (said {wording.show_day(step.passage.at.date())})" for step in steps]
    return _proposal(wording.clip(", then ".join(told), 10**6, MAX_ANSWER), [wording.cite(step) for step in steps])


def _in_order(findings: list[Finding]) -> AnswerProposal:
    events = sorted(((_first_report(each), each.topic.text) for each in findings), key=lambda each: each[0].passage.at)
    room = MAX_ANSWER // len(events) - len(" (told 30 Sep 2000), then ")
    told = [f"{wording.clip(text, 0, room)} (told {wording.show_day(each.passage.at.date())})" for each, text in events]
    return _proposal(", then ".join(told), [wording.cite(each) for each, _ in events])


def _first_report(finding: Finding) -> Candidate:
    """Of the passages that are nearly as good as the best, the earliest that tells of the event as done."""
    top, best = finding.ranked[0]
    close = [each for score, each in finding.ranked if top - score <= 1 and each.reports]
    return min(close, key=lambda each: each.passage.at, default=best)


def _side_by_side(findings: list[Finding]) -> AnswerProposal:
    labels = [f"{wording.clip(each.topic.text, 0, _LONGEST_LABEL)}: " for each in findings]
    room = MAX_ANSWER // len(findings) - 2
    lines = [wording.quoted(each.steps[-1], room - len(label)) for each, label in zip(findings, labels, strict=True)]
    text = ". ".join(label + line.text for label, line in zip(labels, lines, strict=True))
    return _proposal(text, [line.citation for line in lines])


def _each_part(findings: list[Finding], *, is_whole: bool) -> AnswerProposal:
    """Parts that one passage answers share its quote."""
    chosen = list({each.steps[-1].passage: each.steps[-1] for each in reversed(findings)}.values())[::-1]
    caveat = "" if is_whole else " I am not sure of the rest."
    room = (MAX_ANSWER - len(caveat)) // len(chosen) - 2
    lines = [wording.quoted(each, room) for each in chosen]
    return _proposal("; ".join(line.text for line in lines) + caveat, [line.citation for line in lines])


def _joined(lead: str, candidates: list[Candidate], joint: str) -> AnswerProposal:
    room = (MAX_ANSWER - len(lead) - len(joint) * (len(candidates) - 1)) // len(candidates)
    lines = [wording.quoted(each, room) for each in candidates]
    return _proposal(lead + joint.join(line.text for line in lines), [line.citation for line in lines])


def _unsure(finding: Finding) -> AnswerProposal:
    closest: dict[str, Candidate] = {}
    for candidate in (finding.steps[-1], *(each for _, each in finding.ranked)):
        closest.setdefault(candidate.passage.ref, candidate)
    first, *others = list(closest.values())[:_CLOSEST]
    line = wording.quoted(first, MAX_ANSWER - len(UNSURE))
    return _proposal(UNSURE + line.text, [line.citation, *map(wording.cite, others)], abstained=True)


def _proposal(text: str, citations: list[Citation], *, abstained: bool = False) -> AnswerProposal:
    text = wording.clip(text, 0, MAX_ANSWER)
    return AnswerProposal(abstained=abstained, text=text, citations=citations[-MAX_CITATIONS:])

"""Asking questions. One agent answers as many as there are, in order."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime

from steward.base.errors import BadInput, Refused, StewardError
from steward.boundary.proposals.batches import owner_party
from steward.boundary.proposals.routing import load_routing
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import Offer, explain_outage
from steward.evidence.owner.identity import load_owner
from steward.recall.answers.answer import NOT_UNDERSTOOD, Answer
from steward.recall.answers.gathering import Gatherer
from steward.recall.answers.inquiry import Inquiry
from steward.recall.answers.meetings import answer_from_calendar
from steward.recall.answers.obligations import answer_from_ledger
from steward.recall.searcher import Searcher
from steward.store.home import Home
from steward_protocol.answers import MAX_QUESTION
from steward_protocol.language.questions import key_terms
from steward_protocol.proposals import BatchKind, Judge


def ask(
    home: Home,
    question: str,
    *,
    as_of: datetime | None = None,
    searcher: Searcher | None = None,
    judge: Judge | None = None,
) -> Answer:
    """An answer or an abstention. Raises StewardError when there is neither, as in a model's outage."""
    if fault := _fault_in(question):
        raise BadInput(fault)
    answers: list[Answer] = []
    ask_each(home, [question], answers.append, as_of=as_of, searcher=searcher, judge=judge)
    if error := answers[0].error:
        raise StewardError(error)
    return answers[0]


def ask_each(
    home: Home,
    questions: Iterable[str],
    deliver: Callable[[Answer], object],
    *,
    as_of: datetime | None = None,
    searcher: Searcher | None = None,
    judge: Judge | None = None,
    first: Callable[[str], Answer | None] = lambda _: None,
) -> None:
    """Deliver each question's answer before taking the next question. One that fails has an `error` and stops none.

    `first` may answer a question before any judge sees it.
    """
    routing = load_routing(home)
    has_model = "model" in routing.judges
    if judge == "model" and not has_model:
        raise Refused("No model is connected. Run `steward connect model` first, or leave out --judge.")
    judge = judge or ("model" if has_model else "builtin")
    gatherer = Gatherer(home, searcher or Searcher(home), routing, judge, owner_party(load_owner(home)))
    work = _Questions(gatherer, questions, deliver, as_of, first)
    while work.next_offer(frozenset()):
        outcome = work_through(home, work, judge)
        if outcome.stopped:
            work.give_up("Steward was stopped before it had an answer. Ask again.")
            return
        if outcome.outage:
            hint = " `steward ask --judge builtin` needs no model." * (judge == "model")
            work.give_up(explain_outage(outcome.outage) + hint)


class _Questions:
    kind: BatchKind = "answer"

    def __init__(
        self,
        gatherer: Gatherer,
        questions: Iterable[str],
        deliver: Callable[[Answer], object],
        as_of: datetime | None,
        first: Callable[[str], Answer | None],
    ) -> None:
        self._first = first
        self._gatherer, self._questions, self._deliver, self._as_of = gatherer, iter(questions), deliver, as_of
        self._inquiry: Inquiry | None = None

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        if leased:
            return None
        while inquiry := self._inquiry or self._begin_next():
            if offer := inquiry.next_offer():
                return offer
            self._finish(inquiry)
        return None

    def give_up(self, error: str) -> None:
        if self._inquiry:
            self._inquiry.give_up(error)
            self._finish(self._inquiry)

    def _finish(self, inquiry: Inquiry) -> None:
        self._inquiry = None
        self._deliver(inquiry.answer)

    def _begin_next(self) -> Inquiry | None:
        """The next question that needs a judge. Those before it are answered here."""
        for line in self._questions:
            question = " ".join(line.split())
            if not question:
                self._deliver(Answer("That was an empty line.", abstained=True, outcome="unsure"))
            elif fault := _fault_in(question):
                self._deliver(Answer(None, error=fault))
            elif answer := self._first(question) or self._from_rows(question):
                self._deliver(answer)
            elif not key_terms(question):
                self._deliver(Answer(NOT_UNDERSTOOD, abstained=True, outcome="unsure"))
            else:
                self._inquiry = Inquiry(self._gatherer, question, self._as_of)
                break
        return self._inquiry

    def _from_rows(self, question: str) -> Answer | None:
        """The calendar keeps no record of how it stood at an earlier time."""
        home = self._gatherer.home
        answer = answer_from_ledger(home, question, self._as_of)
        return answer or (None if self._as_of else answer_from_calendar(home, question))


def _fault_in(question: str) -> str | None:
    if not question.strip():
        return "The question is empty. Try: steward ask 'When is the launch?'"
    if len(" ".join(question.split())) > MAX_QUESTION:
        return f"A question may have at most {MAX_QUESTION:,} characters. Ask for one thing at a time."
    if any("\ud800" <= character <= "\udfff" for character in question):
        return "The question is not valid UTF-8. Check its encoding."
    return None

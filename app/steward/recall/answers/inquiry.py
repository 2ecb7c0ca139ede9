"""One question on its way to an answer: rounds of evidence and proposal, within a budget."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import chain, zip_longest
from typing import Any

from steward.base.clock import day_end
from steward.boundary.proposals.work import Offer, Refusal
from steward.recall import reader, reranker
from steward.recall.answers import passages
from steward.recall.answers.answer import NOTHING_FOUND, Answer, Cited
from steward.recall.answers.budget import Budget
from steward.recall.answers.gathering import Found, Gatherer
from steward.recall.answers.marking import marked
from steward.recall.answers.packing import Packed, pack
from steward.recall.downloads import NoModel
from steward.recall.spelling import correction_notice
from steward.recall.status import status
from steward_protocol.answers import AnswerBatch, AnswerProposal, Passage, Search
from steward_protocol.base import Citation
from steward_protocol.language.questions import Topic, read_question
from steward_protocol.quotes import holds_quote

_PASSAGES = {"builtin": 36, "model": 60}
"""How many the reranker reads for a question. Its topics share them."""
_FEWEST_FOR_A_TOPIC = 16
_READ, _FEWEST_READ = 5, 2
"""The same for the reader."""
_ANSWERED_IN_A_FEW_WORDS = ("value", "who", "where", "why", "other")
_FAILURES = {
    "quote_not_found": "it quoted words that are not in the messages",
    "ref_not_in_batch": "it cited a message that it was not shown",
    "uncited": "it answered without a source",
    "unanswerable": "its reply was not an answer with sources that could be checked",
}


@dataclass(frozen=True)
class _Searched:
    found: Found
    best: list[passages.Window]


class Inquiry:
    """`next_offer` gives each round's batch, and None once `answer` is final."""

    def __init__(self, gatherer: Gatherer, question: str, as_of: datetime | None) -> None:
        self._gatherer, self._question, self._as_of = gatherer, question, as_of
        self._today = (as_of or gatherer.home.now()).date()
        self._budget = Budget(gatherer.judge)
        self._reranker: reranker.Reranker | None = None
        self._reader: reader.Reader | None = None
        self._notices: list[str] = []
        asked = read_question(question, self._today)
        self._load_models(to_read=asked.form != "order" and not asked.held_on)
        self._as_of = self._limit(asked.until)
        self._searches = [self._search(topic, self._as_of, len(asked.topics)) for topic in asked.topics]
        self._notices += [correction_notice(each.found.results.corrected) for each in self._searches]
        self._further: list[Search] = []
        self._fruitless: list[str] = []
        self._wanted: list[Search] = []
        self._shown: list[Passage] = []
        self.answer = self._made(NOTHING_FOUND, abstained=True)
        self._offer = self._round()

    def next_offer(self) -> Offer | None:
        # Searches run here rather than when they are proposed, as a proposal is applied under the write lock.
        if self._wanted:
            wanted, self._wanted = self._wanted, []
            fruitful = [self._search_further(search, len(wanted)) for search in wanted]
            self.answer = self._made(self.answer.answer, self.answer.abstained, self.answer.citations)
            if any(fruitful) or self.answer.abstained:
                self._offer = self._round()
        if self._offer is None and self.answer.abstained:
            self._tell_of_unindexed_mail()
        return self._offer

    def give_up(self, error: str) -> None:
        """An answer from an earlier round stands. An abstention does not: the judge had asked to see more."""
        self._offer = None
        if self.answer.abstained:
            self.answer = Answer(None, answered_by=self._gatherer.judge, error=error)

    def _load_models(self, *, to_read: bool) -> None:
        """A model judge does its own reading, and manages with passages that are ranked by their words.

        The reader is no judge of an order of events, nor of what held on some day.
        """
        settings, is_builtin = self._gatherer.home.settings, self._gatherer.judge == "builtin"
        try:
            self._reranker = reranker.load(settings)
            self._reader = reader.load(settings) if is_builtin and to_read else None
        except NoModel as reason:
            lacking = reader.MODEL if self._reranker else reranker.MODEL
            self._notices.append(f"{lacking.without_it} {reason}" if is_builtin else "")

    def _search(self, topic: Topic, as_of: datetime | None, among: int) -> _Searched:
        found = self._gatherer.search(topic.text, as_of)
        most = max(_PASSAGES[self._gatherer.judge] // among, _FEWEST_FOR_A_TOPIC)
        best = passages.rank(found, topic, self._reranker, most)
        if self._reader and topic.asks in _ANSWERED_IN_A_FEW_WORDS:
            count = max(_READ // among, _FEWEST_READ)
            best[:count] = [marked(each, found.results.query, topic, self._reader) for each in best[:count]]
        return _Searched(found, best)

    def _search_further(self, search: Search, among: int) -> bool:
        """Whether it found words that the judge has not been shown."""
        searched = self._search(Topic(search.query, "other", ()), self._limit(search.until), among)
        self._searches.append(searched)
        self._further.append(search)
        self._budget.searches += 1
        if not (fruitful := any(map(self._is_new, searched.best))):
            self._fruitless.append(search.query)
        return fruitful

    def _is_new(self, window: passages.Window) -> bool:
        ref, text = window.section.ref, " ".join(window.text.split())
        return not any(each.ref == ref and text in f"{each.subject} {each.text}" for each in self._shown)

    def _round(self) -> Offer | None:
        is_builtin = self._gatherer.judge == "builtin"
        rankings = [passages.as_ranking(each.found, each.best) for each in self._searches if is_builtin]
        packed = Packed([], [], 0) if is_builtin else self._pack()
        held = [*packed.excerpts, *(each.passage for ranking in rankings for each in ranking.passages)]
        if not held:
            return None
        batch = AnswerBatch(
            owner=self._gatherer.owner,
            question=self._question,
            today=self._today,
            rankings=rankings,
            excerpts=packed.excerpts,
            claims=packed.claims,
            searched=[search.query for search in self._further],
            fruitless=self._fruitless,
            searches_left=self._budget.searches_left(self._question, packed.size),
        )
        refs = {passage.ref for passage in held}
        return Offer(
            key="question",
            batch=batch,
            messages=tuple({row for each in self._searches for ref, row in each.found.row_ids.items() if ref in refs}),
            apply=lambda untrusted: self._apply(batch, held, packed.size, untrusted),
            failed=lambda reason: self._failed(packed.size, reason),
        )

    def _pack(self) -> Packed:
        """What the judge has cited comes first, then what it has not yet seen, then the rest."""
        in_turn = chain(*zip_longest(*(each.best for each in reversed(self._searches))))
        windows = [window for window in in_turn if window]
        windows.sort(key=lambda each: (not self._is_cited(each), not self._is_new(each)))
        claims = dict.fromkeys(claim for each in self._searches for claim in each.found.claims)
        openings = {
            source.sections[0].ref: source.sections[0] for each in self._searches for source in each.found.sources
        }
        return pack(windows, claims, self._budget.room(self._question), openings)

    def _is_cited(self, window: passages.Window) -> bool:
        return any(
            each.ref == window.section.ref and holds_quote(window.text, each.quote) for each in self.answer.citations
        )

    def _apply(self, batch: AnswerBatch, held: list[Passage], size: int, untrusted: dict[str, Any]) -> None:
        proposal = AnswerProposal.model_validate(untrusted)
        citations = [_checked(citation, held) for citation in proposal.citations]
        text = " ".join(proposal.text.split()) if citations else ""
        if not (text or proposal.abstained):
            raise Refusal("uncited")
        self._budget.spend(self._question, size)
        self._shown += held
        self.answer = self._made(text or NOTHING_FOUND, proposal.abstained, tuple(dict.fromkeys(citations)))
        fresh = [search for search in dict.fromkeys(proposal.searches) if search not in self._further]
        self._wanted = fresh[: batch.searches_left]
        self._offer = None

    def _failed(self, size: int, reason: str) -> None:
        self._budget.spend(self._question, size)
        self._budget.failures += 1
        if self._budget.allows_another_try(self._question):
            self._offer = self._round()
        elif self._gatherer.judge == "model":
            cause = _FAILURES.get(reason, reason.replace("_", " "))
            self.give_up(f"The model gave no usable answer: {cause}. Ask again, or add `--judge builtin`.")
        else:
            self.give_up(f"The built-in judge gave no answer ({reason}). Try `steward search`, or `steward doctor`.")

    def _limit(self, until: date | None) -> datetime | None:
        """A search may look at less than the question does, never at more."""
        if until is None or until >= (self._as_of.date() if self._as_of else self._today):
            return self._as_of
        return day_end(max(until, date(1970, 1, 1)))

    def _tell_of_unindexed_mail(self) -> None:
        """Mail that has no vectors yet is found only by its words, so the answer may be in it."""
        state = status(self._gatherer.home)
        if state.mode == "hybrid" and state.notice and state.notice not in self.answer.notices:
            self.answer = replace(self.answer, notices=(*self.answer.notices, state.notice))

    def _made(self, text: str | None, abstained: bool, citations: tuple[Cited, ...] = ()) -> Answer:
        return Answer(
            answer=text,
            abstained=abstained,
            sources=tuple(dict.fromkeys(each.ref for each in citations)),
            citations=citations,
            answered_by=self._gatherer.judge,
            searches=self._budget.searches,
            withheld=len(set().union(*(each.found.withheld for each in self._searches))),
            outcome="answered" if not abstained else "unsure" if citations else "nothing_found",
            notices=tuple(filter(None, dict.fromkeys(self._notices))),
        )


def _checked(citation: Citation, held: list[Passage]) -> Cited:
    """Code, and not the judge, says whose words these are."""
    of_message = [passage for passage in held if passage.ref == citation.ref]
    if not of_message:
        raise Refusal("ref_not_in_batch")
    holding = [each for each in of_message if holds_quote(each.text, citation.quote)]
    holding = holding or [each for each in of_message if holds_quote(each.subject, citation.quote)]
    if not holding:
        raise Refusal("quote_not_found")
    passage = holding[0]
    writer = passage.writer or "someone unnamed"
    return Cited(
        passage.ref, passage.at, writer, citation.quote, passage.trust == "stranger", passage.via, passage.file
    )

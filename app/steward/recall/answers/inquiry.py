"""One question on its way to an answer: rounds of evidence and proposal, within a budget."""

from datetime import date, datetime
from typing import Any

from steward.base.clock import day_end
from steward.boundary.proposals.batches import cited
from steward.boundary.proposals.work import Offer, Refusal
from steward.recall.answers.answer import NOTHING_FOUND, Answer, Cited
from steward.recall.answers.budget import Budget
from steward.recall.answers.gathering import Gatherer, in_turn
from steward.recall.answers.packing import Packed, pack
from steward_protocol.answers import AnswerBatch, AnswerProposal, Search

_FAILURES = {
    "quote_not_found": "it quoted words that are not in the messages",
    "ref_not_in_batch": "it cited a message that it was not shown",
    "uncited": "it answered without a source",
    "unanswerable": "its reply was not an answer with sources that could be checked",
}


class Inquiry:
    """`next_offer` gives each round's batch, and None once `answer` is final."""

    def __init__(self, gatherer: Gatherer, question: str, as_of: datetime | None) -> None:
        self._gatherer, self._question, self._as_of = gatherer, question, as_of
        self._budget = Budget(gatherer.judge)
        self._found = [gatherer.search(question, as_of)]
        self._searched: list[Search] = []
        self._wanted: list[Search] = []
        self._shown: set[str] = set()
        self.answer = self._made(NOTHING_FOUND, abstained=True)
        self._offer = self._round()

    def next_offer(self) -> Offer | None:
        # Searches run here rather than when they are proposed, as a proposal is applied under the write lock.
        if self._wanted:
            wanted, self._wanted = self._wanted, []
            self._searched += wanted
            self._budget.searches += len(wanted)
            self._found += [self._gatherer.search(search.query, self._limit(search)) for search in wanted]
            self.answer = self._made(self.answer.answer, self.answer.abstained, self.answer.citations)
            if any(ref not in self._shown for found in self._found[-len(wanted) :] for ref in found.hits):
                self._offer = self._round()
        return self._offer

    def give_up(self, error: str) -> None:
        """An answer from an earlier round stands. An abstention does not: the judge had asked to see more."""
        self._offer = None
        if self.answer.abstained:
            self.answer = Answer(None, answered_by=self._gatherer.judge, error=error)

    def _round(self) -> Offer | None:
        packed = self._pack()
        if not packed.messages:
            return None
        rankings = in_turn(*(found.hits for found in reversed(self._found)))
        batch = AnswerBatch(
            owner=self._gatherer.owner,
            question=self._question,
            today=(self._as_of or self._gatherer.home.now()).date(),
            messages=sorted(packed.messages.values(), key=lambda message: (message.at, message.ref)),
            trust={ref: trust for found in self._found for ref, trust in found.trust.items() if ref in packed.messages},
            conversations=[run for found in self._found for run in found.runs if packed.messages.keys() >= set(run)],
            ranking=[ref for ref in dict.fromkeys(rankings) if ref in packed.messages],
            claims=packed.claims,
            projects=self._gatherer.project_names(),
            searched=[search.query for search in self._searched],
            searches_left=self._budget.searches_left(self._question, packed.size),
        )
        rows = {row for found in self._found for ref, row in found.row_ids.items() if ref in packed.messages}
        return Offer(
            key="question",
            batch=batch,
            messages=tuple(rows),
            apply=lambda untrusted: self._apply(batch, packed, untrusted),
            failed=lambda reason: self._failed(packed, reason),
        )

    def _pack(self) -> Packed:
        """What the judge has cited comes first, then what it has not yet seen, then the rest."""
        messages = in_turn(*(found.messages for found in reversed(self._found)))
        messages.sort(key=lambda message: (message.ref not in self.answer.sources, message.ref in self._shown))
        claims = dict.fromkeys(claim for found in self._found for claim in found.claims)
        return pack(messages, claims, self._budget.room(self._question))

    def _apply(self, batch: AnswerBatch, packed: Packed, untrusted: dict[str, Any]) -> None:
        proposal = AnswerProposal.model_validate(untrusted)
        citations = []
        for citation in proposal.citations:
            message = cited(packed.messages, citation.ref, citation.quote)
            writer, stranger = message.sender.name or message.sender.id, batch.trust.get(message.ref) == "stranger"
            citations.append(Cited(message.ref, message.at, writer, citation.quote, stranger))
        text = " ".join(proposal.text.split()) if citations else ""
        if not (text or proposal.abstained):
            raise Refusal("uncited")
        self._budget.spend(self._question, packed.size)
        self._shown.update(packed.messages)
        self.answer = self._made(text or NOTHING_FOUND, proposal.abstained, tuple(dict.fromkeys(citations)))
        fresh = [search for search in dict.fromkeys(proposal.searches) if search not in self._searched]
        self._wanted = fresh[: batch.searches_left]
        self._offer = None

    def _failed(self, packed: Packed, reason: str) -> None:
        self._budget.spend(self._question, packed.size)
        self._budget.failures += 1
        if self._budget.allows_another_try(self._question):
            self._offer = self._round()
        elif self._gatherer.judge == "model":
            cause = _FAILURES.get(reason, reason.replace("_", " "))
            self.give_up(f"The model gave no usable answer: {cause}. Ask again, or add `--judge builtin`.")
        else:
            self.give_up(f"The built-in judge gave no answer ({reason}). Try `steward search`, or `steward doctor`.")

    def _limit(self, search: Search) -> datetime | None:
        """A search may look at less than the question does, never at more."""
        now = self._as_of or self._gatherer.home.now()
        if search.until is None or search.until >= now.date():
            return self._as_of
        return day_end(max(search.until, date(1970, 1, 1)))

    def _made(self, text: str | None, abstained: bool, citations: tuple[Cited, ...] = ()) -> Answer:
        return Answer(
            answer=text,
            abstained=abstained,
            sources=tuple(dict.fromkeys(each.ref for each in citations)),
            citations=citations,
            answered_by=self._gatherer.judge,
            searches=self._budget.searches,
            withheld=len(set().union(*(found.withheld for found in self._found))),
        )

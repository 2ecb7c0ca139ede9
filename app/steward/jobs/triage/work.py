"""Triage as work for a judge: offer each batch, then apply the proposal that answers it."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from steward.boundary.proposals.routing import Routing
from steward.boundary.proposals.work import Offer
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.evidence.window import triage_since
from steward.jobs.triage.batch import Held, build_batch
from steward.jobs.triage.checking import check, counterparty_of
from steward.jobs.triage.order import TriageBacklog
from steward.ledger import judged
from steward.ledger.linking import link
from steward.ledger.obligation import Signal
from steward.store.home import Home
from steward_protocol.proposals import BatchKind, Judge
from steward_protocol.triage import FollowUp, TriageProposal


class TriageWork:
    kind: BatchKind = "triage"

    def __init__(self, home: Home, judge: Judge, routing: Routing) -> None:
        self.counts: Counter[str] = Counter()
        self._home, self._judge, self._routing = home, judge, routing
        self._backlog = TriageBacklog(home, judge, routing, since=triage_since(home))

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        stretch = self._backlog.next_stretch(leased)
        if not stretch:
            return None
        held = build_batch(self._home, stretch, self._judge, self._routing)
        return Offer(
            key=stretch[0].conversation,
            batch=held.batch,
            messages=(*(message.id for message in held.stored.values()), *held.remembered_from),
            apply=lambda untrusted: self._apply(stretch, held, untrusted),
            failed=lambda reason: self._backlog.fail(stretch, reason),
        )

    def _apply(self, stretch: list[StoredMessage], held: Held, untrusted: dict[str, Any]) -> None:
        proposal = TriageProposal.model_validate(untrusted)
        check(held.batch, proposal)
        if messages.by_id(self._home, [each.id for each in held.stored.values()]) != list(held.stored.values()):
            return  # Something in it was edited or erased while it was out. What is left is offered again.

        shown = {message.ref: message for message in held.batch.messages}
        raised = []
        for verdict in proposal.verdicts:
            findings = [
                judged.Finding(
                    kind=each.kind,
                    title=" ".join(each.title.split()),
                    quote=" ".join(each.quote.split()),
                    due=each.due,
                    counterparty=counterparty_of(shown[verdict.ref], each),
                    priority=each.priority,
                    maybe=each.maybe,
                    confidence=each.confidence,
                    signals=tuple(Signal(signal.name, signal.weight) for signal in each.signals),
                    occasion=each.occasion,
                )
                for each in verdict.raises
            ]
            raised += judged.record_verdict(self._home, held.stored[verdict.ref], findings)
        in_order = sorted(proposal.follow_ups, key=lambda each: held.stored[each.citation.ref].at)
        closed = sum(self._follow_up(held, each) for each in in_order)
        link(self._home, raised)
        self._backlog.finish(stretch)
        self.counts.update(judged=len(stretch), raised=len(raised), closed=closed)

    def _follow_up(self, held: Held, follow_up: FollowUp) -> bool:
        """Whether it closed an item."""
        item_id = judged.anchored(self._home, held.stored[follow_up.item.ref].id, follow_up.item.kind)
        message, quote = held.stored[follow_up.citation.ref], " ".join(follow_up.citation.quote.split())
        if item_id is None or message.dmarc_failed:  # A forged From is no party to anything.
            return False
        if follow_up.action == "close":
            return judged.record_closure(self._home, item_id, message, quote, sure=follow_up.sure)
        judged.record_chase(self._home, item_id, message, quote, follow_up.due)
        return False

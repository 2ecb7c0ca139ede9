"""Triage as work for a judge: offer each batch, then apply the proposal that answers it."""

from collections import Counter, deque
from collections.abc import Collection, Hashable
from typing import Any

from steward.boundary.proposals.backlog import Backlog
from steward.boundary.proposals.progress import PENDING, note_unread
from steward.boundary.proposals.routing import Routing
from steward.boundary.proposals.work import Offer
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.evidence.window import triage_since
from steward.jobs.triage.batch import Held, build_batch
from steward.jobs.triage.checking import check, counterparty_of
from steward.jobs.triage.order import TriageBacklog
from steward.ledger import judged, rows
from steward.ledger.linking import link
from steward.ledger.obligation import Signal
from steward.store.home import Home
from steward_protocol.language.english import is_foreign
from steward_protocol.messages import MAX_TEXT, BatchMessage
from steward_protocol.proposals import BatchKind, Judge
from steward_protocol.triage import FollowUp, Raised, TriageProposal


class TriageWork:
    kind: BatchKind = "triage"

    def __init__(
        self,
        home: Home,
        judge: Judge,
        routing: Routing,
        *,
        only: Collection[int] | None = None,
        only_latest: bool = False,
    ) -> None:
        """The work is every recent pending message, or with `only` just those, or just the latest conversations."""
        self.counts: Counter[str] = Counter()
        self._home, self._judge, self._routing = home, judge, routing
        self._backlog = (
            _ChosenMessages(home, judge, routing, only)
            if only
            else TriageBacklog(home, judge, routing, since=triage_since(home), only_latest=only_latest)
        )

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
        raised, rescored = [], []
        for verdict in proposal.verdicts:
            findings = [_finding(shown[verdict.ref], each) for each in verdict.raises]
            recorded = judged.record_verdict(self._home, held.stored[verdict.ref], findings)
            raised += recorded.raised
            rescored += recorded.rescored
        in_order = sorted(proposal.follow_ups, key=lambda each: held.stored[each.citation.ref].at)
        revived = [item_id for each in in_order for item_id in self._follow_up(held, each)]
        revived += [item_id for message in stretch for item_id in judged.record_acceptance(self._home, message)]
        link(self._home, {*raised, *rescored, *revived})
        self._backlog.finish(stretch)
        for message in stretch:
            if reason := _why_unread(message, self._judge):
                note_unread(self._home, "triage", message.id, reason)

        maybes, moved = (sum(rows.is_maybe(self._home, each) for each in ids) for ids in (raised, rescored))
        self.counts.update(judged=self._backlog.count_new(stretch), raised=len(raised) - maybes, closed=0)
        self.counts.update(+Counter(maybe=maybes, rescored=len(rescored), moved_to_maybe=moved))

    def _follow_up(self, held: Held, follow_up: FollowUp) -> list[int]:
        """Returns the item that it chased, if any, which may be back on the list."""
        item_id = judged.anchored(self._home, held.stored[follow_up.item.ref].id, follow_up.item.kind)
        message, quote = held.stored[follow_up.citation.ref], " ".join(follow_up.citation.quote.split())
        if item_id is None or message.dmarc_failed:  # A forged From is no party to anything.
            return []
        if follow_up.action == "chase":
            return [judged.record_chase(self._home, item_id, message, quote, follow_up.due)]
        self.counts["closed"] += judged.record_closure(self._home, item_id, message, quote, sure=follow_up.sure)
        return []


class _ChosenMessages(Backlog):
    """A backlog of only these pending messages, whatever their age."""

    def __init__(self, home: Home, judge: Judge, routing: Routing, chosen: Collection[int]) -> None:
        self._chosen = chosen
        super().__init__(home, "triage", judge, routing, since=float("-inf"))

    def _load(self, since: float) -> dict[str, deque[int]]:
        queues = ((key, deque(filter(self._chosen.__contains__, queue))) for key, queue in super()._load(since).items())
        return {key: queue for key, queue in queues if queue}


def old_messages_to_rescore(home: Home) -> frozenset[int]:
    """Messages too old to count as work, whose open items an upgrade has still to score."""
    found = home.db.execute(
        "SELECT message FROM obligations WHERE unscored "
        f"AND EXISTS (SELECT 1 {PENDING} AND at < :window AND id = obligations.message)",
        {"job": "triage", "since": float("-inf"), "window": triage_since(home)},
    )
    return frozenset(message for (message,) in found)


def _finding(message: BatchMessage, raised: Raised) -> judged.Finding:
    return judged.Finding(
        kind=raised.kind,
        title=" ".join(raised.title.split()),
        quote=" ".join(raised.quote.split()),
        due=raised.due,
        counterparty=counterparty_of(message, raised),
        priority=raised.priority,
        maybe=raised.maybe,
        confidence=raised.confidence,
        signals=tuple(Signal(signal.name, signal.weight) for signal in raised.signals),
        occasion=raised.occasion,
    )


def _why_unread(message: StoredMessage, judge: Judge) -> str | None:
    """Bulk mail is left out, or every long or foreign newsletter would raise a warning."""
    if message.bulk:
        return None
    if judge == "builtin" and is_foreign(message.text):
        return "language"
    return "length" if len(message.text) > MAX_TEXT else None

"""The model's answer, checked an item at a time: the core refuses a whole envelope for one bad item."""

from datetime import date

from steward_agent.link import Unanswerable
from steward_agent.triage.model_format import Item, Sequel, TriageReply
from steward_agent.triage.model_view import View
from steward_protocol.base import Citation
from steward_protocol.messages import BatchMessage
from steward_protocol.standing import may_follow_up, may_follow_up_elsewhere
from steward_protocol.triage import (
    MAX_TITLE,
    Anchor,
    FollowUp,
    Kind,
    OpenItem,
    Raised,
    TriageBatch,
    TriageProposal,
    Verdict,
)

_MOST_FOLLOW_UPS = 200
_FURTHEST_DUE_DAYS = 3650


class Findings:
    """What has been accepted so far for one batch, over one or more calls."""

    def __init__(self, batch: TriageBatch) -> None:
        self.batch = batch
        self._held = {message.ref: message for message in batch.messages}
        self._raised: dict[Anchor, Raised] = {}
        self._follow_ups: dict[tuple[Anchor, str], FollowUp] = {}
        self._counterparties = {
            item.anchor: item.counterparty.id if item.counterparty else None for item in batch.open_items
        }

    def open_items(self) -> list[OpenItem]:
        raised = [
            OpenItem(anchor=anchor, title=each.title, quote=each.quote, counterparty=None, due=each.due)
            for anchor, each in self._raised.items()
        ]
        return [*self.batch.open_items, *raised]

    def take(self, view: View, untrusted: TriageReply) -> None:
        """An answer that points only at what is not there fails: it must not pass for a quiet day."""
        placed = [(item, view.messages[item.message]) for item in untrusted.items if item.message in view.messages]
        raising = [
            (item, message, kind, view.quote(message, item.sentence))
            for item, message in placed
            if view.is_new(message) and (kind := _kind(item.kind, message))
        ]
        quoted = {message.ref for _, message, _, quote in raising if quote}
        if (untrusted.items and not placed) or any(message.ref not in quoted for _, message, _, _ in raising):
            raise Unanswerable
        for item, message, kind, quote in raising:
            if quote:
                self._take_item(view, item, message, kind, quote)
        for sequel in untrusted.follow_ups:
            self._take_sequel(view, sequel)

    def proposal(self) -> TriageProposal:
        verdicts = [
            Verdict(ref=ref, raises=[each for anchor, each in self._raised.items() if anchor.ref == ref])
            for ref, message in self._held.items()
            if message.pending
        ]
        return TriageProposal(verdicts=verdicts, follow_ups=list(self._follow_ups.values())[:_MOST_FOLLOW_UPS])

    def _take_item(self, view: View, item: Item, message: BatchMessage, kind: Kind, quote: str) -> None:
        anchor = Anchor(ref=message.ref, kind=kind)
        if anchor in self._counterparties:
            return
        named = None if kind == "ask" else view.parties.get((item.to or "").partition(" ")[0])
        self._raised[anchor] = Raised(
            kind=kind,
            title=" ".join((item.title or "").split() or quote.split())[:MAX_TITLE],
            quote=quote,
            due=_plausible(item.due, message),
            counterparty=named,
            priority=item.priority if item.priority in view.priorities else None,
            maybe=bool(item.unsure),
            occasion=_plausible(item.occasion, message),
        )
        self._counterparties[anchor] = named or next((each.id for each in message.addressees), None)

    def _take_sequel(self, view: View, sequel: Sequel) -> None:
        later = view.messages.get(sequel.message)
        if later and (anchor := self._followed(view, sequel, later)) and (quote := view.quote(later, sequel.sentence)):
            self._follow_ups[anchor, later.ref] = FollowUp(
                item=anchor,
                action=sequel.action,
                citation=Citation(ref=later.ref, quote=quote),
                due=_plausible(sequel.due, later) if sequel.action == "chase" else None,
                sure=not sequel.unsure,
            )

    def _followed(self, view: View, sequel: Sequel, later: BatchMessage) -> Anchor | None:
        """The item that the follow-up means, if `later` has the standing to chase or close it."""
        if item := view.elsewhere.get(sequel.raised_by):
            return item.anchor if may_follow_up_elsewhere(later, item) else None
        raiser = view.messages.get(sequel.raised_by)
        if raiser is None or not (raiser.pending or later.pending):
            return None
        kind = _kind(sequel.kind, raiser)
        if kind is None or (anchor := Anchor(ref=raiser.ref, kind=kind)) not in self._counterparties:
            return None
        return anchor if may_follow_up(sequel.action, later, raiser, self._counterparties[anchor]) else None


def _kind(label: str, message: BatchMessage) -> Kind | None:
    """Who wrote a message decides what it raises. Someone else's promise raises nothing."""
    if label == "request":
        return "waiting" if message.sender.is_owner else "ask"
    return "promise" if label == "promise" and message.sender.is_owner else None


def _plausible(due: date | None, message: BatchMessage) -> date | None:
    fits = due and abs((due - message.at.date()).days) <= _FURTHEST_DUE_DAYS and 1970 <= due.year < 2200
    return due if fits else None

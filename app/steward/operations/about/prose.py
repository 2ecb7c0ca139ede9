"""Having the model write a summary, and checking its citations."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from steward.base.errors import StewardError
from steward.boundary.proposals.batches import batch_message, cited
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import Offer, explain_outage
from steward.evidence.message import StoredMessage
from steward.store.home import Home
from steward_protocol.about import AboutBatch, AboutProposal, ProposedLine
from steward_protocol.proposals import BatchKind

_MOST_MESSAGES = 16
_CHARACTERS = 12_000


def model_lines(home: Home, subject: str, shown: Sequence[StoredMessage]) -> list[ProposedLine]:
    """One try, on the latest messages. Raises StewardError, with the reason, if it gives nothing usable."""
    latest = shown[-_MOST_MESSAGES:]
    cut = [replace(each, text=each.text[: _CHARACTERS // len(latest)], attachments=()) for each in latest]
    batch = AboutBatch(
        subject=subject, today=home.now().date(), messages=[batch_message(each, pending=False) for each in cut]
    )
    work = _Summarising(batch, tuple(each.id for each in latest))
    outcome = work_through(home, work, "model")
    if not work.lines:
        raise StewardError(explain_outage(outcome.outage) if outcome.outage else "The model gave no usable summary.")
    return work.lines


class _Summarising:
    kind: BatchKind = "about"

    def __init__(self, batch: AboutBatch, messages: tuple[int, ...]) -> None:
        self.lines: list[ProposedLine] = []
        self._held = {each.ref: each for each in batch.messages}
        self._offer: Offer | None = Offer("about", batch, messages, self._apply, self._failed)

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        return None if leased else self._offer

    def _apply(self, untrusted: dict[str, Any]) -> None:
        lines = AboutProposal.model_validate(untrusted).lines
        for citation in (each for line in lines for each in line.citations):
            cited(self._held, citation.ref, citation.quote)
        self.lines, self._offer = lines, None

    def _failed(self, reason: str) -> None:
        self._offer = None

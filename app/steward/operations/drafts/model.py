"""Having the model word a draft."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

from steward.base.errors import StewardError
from steward.boundary.proposals.batches import batch_message
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import Offer, Refusal, explain_outage
from steward.evidence.message import StoredMessage
from steward.ledger.listing import Item
from steward.store.home import Home
from steward_protocol.drafts import DraftBatch, DraftProposal
from steward_protocol.proposals import BatchKind

# A hostile message could otherwise have the owner send its link or address under their own name.
_LINK_OR_ADDRESS = re.compile(r"://|www\.|\w@\w|\w\.[a-z]{2,}/", re.IGNORECASE)


def model_text(home: Home, item: Item, shared: Sequence[StoredMessage]) -> str:
    """One try. Raises StewardError, with the reason, if it gives no usable text."""
    batch = DraftBatch(
        kind=item.kind,
        title=item.title,
        due=item.due,
        today=home.now().date(),
        messages=[batch_message(each, pending=False) for each in shared],
    )
    work = _Wording(batch, tuple(each.id for each in shared))
    outcome = work_through(home, work, "model")
    if not work.text:
        raise StewardError(explain_outage(outcome.outage) if outcome.outage else "The model gave no usable draft.")
    return work.text


class _Wording:
    kind: BatchKind = "draft"

    def __init__(self, batch: DraftBatch, messages: tuple[int, ...]) -> None:
        self.text = ""
        self._offer: Offer | None = Offer("draft", batch, messages, self._apply, self._failed)

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        return None if leased else self._offer

    def _apply(self, untrusted: dict[str, Any]) -> None:
        text = " ".join(DraftProposal.model_validate(untrusted).text.split())
        if _LINK_OR_ADDRESS.search(text):
            raise Refusal("link_in_draft")
        self.text, self._offer = text, None

    def _failed(self, reason: str) -> None:
        self._offer = None

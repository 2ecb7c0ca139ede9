"""Having the model word a draft."""

import re
from collections.abc import Sequence
from typing import Any

from steward.base.errors import StewardError
from steward.boundary.proposals.batches import batch_message
from steward.boundary.proposals.work import Refusal
from steward.evidence.message import StoredMessage
from steward.ledger.listing import Item
from steward.operations.one_batch import ask_model
from steward.store.home import Home
from steward_protocol.drafts import DraftBatch, DraftProposal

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
    if not (text := ask_model(home, "draft", batch, tuple(each.id for each in shared), _checked)):
        raise StewardError("The model gave no usable draft.")
    return text


def _checked(untrusted: dict[str, Any]) -> str:
    text = " ".join(DraftProposal.model_validate(untrusted).text.split())
    if _LINK_OR_ADDRESS.search(text):
        raise Refusal("link_in_draft")
    return text

"""Having the model write a summary, and checking its citations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from steward.base.errors import StewardError
from steward.boundary.proposals.batches import batch_message, cited
from steward.evidence.message import StoredMessage
from steward.operations.one_batch import ask_model
from steward.store.home import Home
from steward_protocol.about import AboutBatch, AboutProposal, ProposedLine

_MOST_MESSAGES = 16
_CHARACTERS = 12_000


def model_lines(home: Home, subject: str, shown: Sequence[StoredMessage]) -> list[ProposedLine]:
    """One try, on the latest messages. Raises StewardError, with the reason, if it gives nothing usable."""
    latest = shown[-_MOST_MESSAGES:]
    cut = [replace(each, text=each.text[: _CHARACTERS // len(latest)], attachments=()) for each in latest]
    batch = AboutBatch(
        subject=subject, today=home.now().date(), messages=[batch_message(each, pending=False) for each in cut]
    )
    if not (lines := ask_model(home, "about", batch, tuple(each.id for each in latest), partial(_checked, batch))):
        raise StewardError("The model gave no usable summary.")
    return lines


def _checked(batch: AboutBatch, untrusted: dict[str, Any]) -> list[ProposedLine]:
    lines, held = AboutProposal.model_validate(untrusted).lines, {each.ref: each for each in batch.messages}
    for citation in (each for line in lines for each in line.citations):
        cited(held, citation.ref, citation.quote)
    return lines

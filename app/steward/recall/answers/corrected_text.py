"""Words that the owner has corrected or deleted in memory are cut from the evidence, so that no judge repeats them."""

import json
import re
from collections.abc import Sequence
from datetime import datetime

from steward.memory import claims
from steward.store.home import Home

GAP = "\n[…]\n"


def overruled_quotes(home: Home, message_ids: Sequence[int], as_of: datetime | None) -> dict[int, list[str]]:
    """By message. A correction counts from when it was made; what was deleted was never true."""
    history = claims.around_messages(home, message_ids, as_of=as_of)
    corrections = {claim.id for claim in history if claim.is_correction}
    corrected = {claim.id for claim in history if claim.state == "replaced" and claim.replaced_by in corrections}
    deleted = claims.select(
        home, "claims.state = 'retracted' AND message IN (SELECT value FROM json_each(?))", (json.dumps(message_ids),)
    )
    repeated = {claim.id for claim in history if claim.state == "repeated" and claim.replaced_by in corrected}
    quotes: dict[int, list[str]] = {}
    for claim in (*deleted, *(each for each in history if each.id in corrected | repeated)):
        if claim.message and claim.quote.strip():
            quotes.setdefault(claim.message, []).append(claim.quote)
    return quotes


def without(text: str, quotes: Sequence[str]) -> str:
    for quote in quotes:
        pattern = r"\s+".join(re.sub("['’‘]", "['’‘]", re.escape(word)) for word in quote.split())
        text = re.sub(pattern, GAP, text, flags=re.IGNORECASE)
    return text

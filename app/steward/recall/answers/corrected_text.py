"""Words that the owner has corrected or deleted in memory are cut from the evidence, so that no judge repeats them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.memory import claims
from steward.memory.claim_text import opening_of
from steward.memory.claims import LINE_EDIT, Claim
from steward.memory.topics import terms
from steward.store.home import Home
from steward_protocol.language.dates import find_dates

GAP = "\n[…]\n"


def overruled_quotes(home: Home, message_ids: Sequence[int], as_of: datetime | None) -> dict[int, list[str]]:
    """By message. A correction counts from when it was made; what was deleted was never true."""
    overruled = _overruled_claims(home, as_of)
    edited = claims.select(
        home, "kind = ? AND anchor IN (SELECT value FROM json_each(?))", (LINE_EDIT, json.dumps(list(message_ids)))
    )
    reworded = {each.anchor for each in edited if as_of is None or each.said_at <= as_of}
    if not (overruled or reworded):
        return {}
    threads = {each.id: each.conversation for each in messages.by_id(home, {each.message or 0 for each in overruled})}
    quotes = defaultdict(list)
    for message in messages.by_id(home, message_ids):
        if message.id in reworded:
            quotes[message.id].append(opening_of(message.text).removesuffix("…"))
        quotes[message.id] += [claim.quote for claim in overruled if claim.message == message.id]
        subject = set(terms(message.subject)) if message.venue == "mail" else set()
        for claim in overruled if subject else ():
            if threads[claim.message or 0] == message.conversation or subject.intersection(terms(claim.topic)[-1:]):
                quotes[message.id] += _stale_in_subject(claim, message)
    return {message: kept for message, said in quotes.items() if (kept := [each for each in said if each.strip()])}


def as_corrected(home: Home, said: Sequence[StoredMessage]) -> list[StoredMessage]:
    overruled = overruled_quotes(home, [each.id for each in said], None)
    return [
        replace(each, subject=without(each.subject, quotes), text=without(each.text, quotes))
        for each in said
        for quotes in [overruled.get(each.id, [])]
    ]


def without(text: str, quotes: Sequence[str]) -> str:
    for quote in quotes:
        pattern = r"\s+".join(re.sub("['’‘]", "['’‘]", re.escape(word)) for word in quote.split())
        text = re.sub(rf"(?<!\d){pattern}(?!\d)", GAP, text, flags=re.IGNORECASE)
    return text


def _overruled_claims(home: Home, as_of: datetime | None) -> list[Claim]:
    """What the owner dropped or corrected, and its repeats. A corrected role takes its earlier holders with it."""
    return claims.select(
        home,
        "message IS NOT NULL AND (claims.state = 'retracted' OR claims.id IN ("
        "  WITH RECURSIVE overruled (id, depth) AS ("
        "    SELECT id, 0 FROM claims WHERE message IS NULL AND trust = 'owner' AND state != 'retracted' "
        "    AND said_at <= coalesce(?, said_at)"
        "    UNION SELECT earlier.id, 1 FROM overruled JOIN claims AS earlier ON earlier.replaced_by = overruled.id "
        "    WHERE depth = 0 OR earlier.state = 'repeated' OR earlier.kind = 'role'"
        "  ) SELECT id FROM overruled))",
        (as_of and as_of.timestamp(),),
    )


def _stale_in_subject(claim: Claim, message: StoredMessage) -> Iterator[str]:
    """A subject line repeats a value, in every reply too. A later mail that states it afresh is left as it is."""
    if message.at > claim.said_at and message.id != claim.message and any(_spellings(claim, message.text, message)):
        return
    yield from _spellings(claim, message.subject, message)


def _spellings(claim: Claim, text: str, message: StoredMessage) -> Iterator[str]:
    if claim.kind == "date":
        days = find_dates(text, message.at, "nearest")
        yield from (each.text for each in days if claim.value in (str(each.first), str(each.alternative)))
    elif claim.kind in ("amount", "role", "contact") and claim.value and claim.value.lower() in text.lower():
        yield claim.value

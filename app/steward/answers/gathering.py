"""Finding the evidence for a question: search hits, their neighbours, and the history of the claims that they made."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, zip_longest

from steward.answers.packing import excerpt
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.home import Home
from steward.memory import claims, wording
from steward.memory.claims import Claim
from steward.proposals.batches import batch_message
from steward.proposals.routing import Routing
from steward.recall.filters import Filters
from steward.recall.searcher import Searcher
from steward_protocol.answers import Recalled
from steward_protocol.messages import MAX_TEXT, BatchMessage, Party
from steward_protocol.proposals import Judge

_HITS = 40
_LEADING_HITS = {"builtin": 20, "model": 5}
"""The best hits bring their neighbours and their claims' history."""
_TURNS_BEFORE = {"builtin": 4, "model": 1}
_LONGEST_TEXT = {"builtin": MAX_TEXT, "model": 500}
_LONGEST_SUBJECT = 200
_LONGEST_SIGNATURE = 300
_CLAIMS_OF_A_KEY = 6


@dataclass
class Found:
    """What one search brought, most useful first."""

    messages: list[BatchMessage] = field(default_factory=list)
    hits: list[str] = field(default_factory=list)
    runs: list[list[str]] = field(default_factory=list)
    claims: list[Recalled] = field(default_factory=list)
    row_ids: dict[str, int] = field(default_factory=dict)
    withheld: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Gatherer:
    home: Home
    searcher: Searcher
    routing: Routing
    judge: Judge
    owner: Party

    def search(self, query: str, as_of: datetime | None) -> Found:
        found = Found()
        matches = self.searcher.search(query, Filters(as_of=as_of), limit=_HITS)
        stored = {each.id: each for each in messages.by_id(self.home, [hit.message for hit in matches if hit.message])}
        hits = [message for hit in matches if (message := stored.get(hit.message or 0)) and message.state == "present"]
        found.withheld = {hit.ref for hit in hits if not self._may_show(hit, as_of)}
        hits = [hit for hit in hits if hit.ref not in found.withheld]
        leading = hits[: _LEADING_HITS[self.judge]]
        runs = [self._run(hit, as_of) for hit in leading]
        said = self._claims(leading, as_of)
        said += [claims.get(self.home, hit.claim) for hit in matches if hit.claim and not hit.message]
        behind = messages.by_id(self.home, {row for claim in said if (row := claim.message or claim.anchor)})
        shown = {message.id: message for message in reversed(behind) if self._may_show(message, as_of)}
        context = _in_turn(list(shown.values()), list(chain(*runs)), hits[len(leading) :])
        for message in (*leading, *context):
            if message.ref not in found.row_ids:
                found.row_ids[message.ref] = message.id
                found.messages.append(self._cut(message, query))
        corrections = [each for each in said if each.is_correction and self._may_show_correction(each, shown)]
        found.messages[:0] = map(self._as_message, corrections)
        held = {message.ref for message in found.messages}
        found.hits = [hit.ref for hit in matches if hit.ref in held]
        found.runs = [[message.ref for message in run] for run in runs]
        found.claims = [_recalled(each, said, shown) for each in said if each.message in shown]
        return found

    def _may_show(self, message: StoredMessage, as_of: datetime | None) -> bool:
        in_time = as_of is None or message.at <= as_of
        return message.state == "present" and in_time and self.routing.may_see(self.judge, message)

    def _may_show_correction(self, correction: Claim, shown: dict[int, StoredMessage]) -> bool:
        """It may repeat the message that it corrects, or be about someone who is withheld."""
        if self.judge == "builtin":
            return True
        return correction.anchor in shown if correction.anchor else not correction.page.startswith("people/")

    def _run(self, hit: StoredMessage, as_of: datetime | None) -> list[StoredMessage]:
        before = 1 if hit.venue == "mail" else _TURNS_BEFORE[self.judge]
        return [each for each in messages.around(self.home, hit, before=before, after=1) if self._may_show(each, as_of)]

    def _claims(self, hits: list[StoredMessage], as_of: datetime | None) -> list[Claim]:
        """The last few under each key. A stranger's contradiction is left to be found as the message that it is."""
        by_key: dict[tuple[str, str], list[Claim]] = {}
        for claim in claims.around_messages(self.home, [hit.id for hit in hits], as_of=as_of):
            if claim.text and claim.state != "unverified":
                by_key.setdefault((claim.page, claim.key), []).append(claim)
        return [claim for history in by_key.values() for claim in history[-_CLAIMS_OF_A_KEY:]]

    def _cut(self, message: StoredMessage, query: str) -> BatchMessage:
        text = excerpt(message.text + _more_of(message) * (self.judge == "builtin"), query, _LONGEST_TEXT[self.judge])
        cut = {"text": text, "subject": message.subject[:_LONGEST_SUBJECT], "parent": None}
        return batch_message(message, pending=False).model_copy(update=cut)

    def _as_message(self, correction: Claim) -> BatchMessage:
        """A page's name and a key may come from any message, so a model is not shown them."""
        about = f"{correction.page.rpartition('/')[2]} {wording.topic_of(correction)}" * (self.judge == "builtin")
        return BatchMessage(
            ref=f"claim:{correction.id}",
            at=correction.said_at,
            venue="dm",
            sender=self.owner,
            subject=f"correction to memory {about}".strip(),
            text=correction.text[: _LONGEST_TEXT[self.judge]],
            pending=False,
        )


def _more_of(message: StoredMessage) -> str:
    """What a mail forwards, or its signature. Never quoted history, whose old values would pass for new ones.

    A model is shown neither, since a forwarded mail may be from someone who is withheld.
    """
    is_forward = re.match(r"fwd?:", message.subject, re.IGNORECASE)
    is_signature = len(message.rest) <= _LONGEST_SIGNATURE and not re.search(r"(?im)^(?:>|from:)|:$", message.rest)
    return f"\n\n{message.rest}" if message.rest and (is_forward or is_signature) else ""


def _recalled(claim: Claim, said: list[Claim], shown: dict[int, StoredMessage]) -> Recalled:
    """When a claim was replaced is derived from its successor, so that is told only if the successor is shown."""
    later = [each for each in said if (each.page, each.key) == (claim.page, claim.key) and each.said_at > claim.said_at]
    replaced = any(each.id == claim.replaced_by and (each.message or each.anchor) in shown for each in later)
    return Recalled(
        text=f"{claim.topic}: {'planned for ' * (claim.planned and claim.kind == 'date')}{claim.value}".rstrip(": "),
        ref=claim.ref or "",
        since=claim.said_at.date(),
        until=claim.valid_until.date() if claim.valid_until and replaced else None,
        overruled=claim.quote if any(each.is_correction for each in later) else "",
    )


def _in_turn(*lists: list[StoredMessage]) -> list[StoredMessage]:
    return [each for each in chain(*zip_longest(*lists)) if each]

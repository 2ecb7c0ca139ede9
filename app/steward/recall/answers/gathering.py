"""Finding the evidence for a question: search hits, their neighbours, and the history of the claims that they made."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, zip_longest
from typing import TypeVar

from steward.boundary.proposals.batches import batch_message
from steward.boundary.proposals.routing import Routing
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.evidence.owner.known import known_parties
from steward.memory import claim_text, claims, projects
from steward.memory.claims import Claim
from steward.recall.answers.corrected_text import overruled_quotes, without
from steward.recall.answers.packing import excerpt
from steward.recall.filters import Filters
from steward.recall.searcher import Searcher
from steward.store.home import Home
from steward_protocol.answers import Recalled, Trust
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


T = TypeVar("T")


@dataclass(frozen=True)
class Found:
    """What one search brought, most useful first."""

    messages: list[BatchMessage]
    hits: list[str]
    runs: list[list[str]]
    claims: list[Recalled]
    trust: dict[str, Trust]
    row_ids: dict[str, int]
    withheld: set[str]


@dataclass(frozen=True)
class Gatherer:
    home: Home
    searcher: Searcher
    routing: Routing
    judge: Judge
    owner: Party

    def search(self, query: str, as_of: datetime | None) -> Found:
        matches = self.searcher.search(query, Filters(as_of=as_of, unconfirmed=False), limit=_HITS)
        stored = {each.id: each for each in messages.by_id(self.home, [hit.message for hit in matches if hit.message])}
        present = [each for hit in matches if (each := stored.get(hit.message or 0)) and each.state == "present"]
        hits = [hit for hit in present if self._may_show(hit, as_of)]
        leading = hits[: _LEADING_HITS[self.judge]]
        runs = [self._run(hit, as_of) for hit in leading]
        said = self._claims(leading, as_of)
        said += [claims.get(self.home, hit.claim) for hit in matches if hit.claim and not hit.message]
        behind = messages.by_id(self.home, {row for claim in said if (row := claim.message or claim.anchor)})
        shown = {message.id: message for message in reversed(behind) if self._may_show(message, as_of)}
        context = in_turn(shown.values(), chain(*runs), hits[len(leading) :])
        chosen = {message.id: message for message in (*leading, *context)}
        overruled = overruled_quotes(self.home, list(chosen), as_of)
        corrections = [self._as_message(each) for each in said if self._is_correction_to_show(each, shown)]
        held = [*corrections, *(self._cut(each, query, overruled.get(each.id, [])) for each in chosen.values())]
        refs = {message.ref for message in held}
        trust: dict[str, Trust] = dict.fromkeys(self._from_strangers(chosen.values()), "stranger")
        return Found(
            messages=held,
            hits=[hit.ref for hit in matches if hit.ref in refs],
            runs=[[message.ref for message in run] for run in runs],
            claims=[_recalled(each, said, shown) for each in said if each.message in shown.keys() - overruled.keys()],
            trust=trust | {each.ref: "correction" for each in corrections},
            row_ids={message.ref: message.id for message in chosen.values()},
            withheld={hit.ref for hit in present} - refs,
        )

    def project_names(self) -> list[str]:
        """None for a model, since a name may have been learned from a message that it may not see."""
        known = projects.list_projects(self.home) if self.judge == "builtin" else []
        return [project.name for project in known]

    def _may_show(self, message: StoredMessage, as_of: datetime | None) -> bool:
        in_time = as_of is None or message.at <= as_of
        return message.state == "present" and in_time and self.routing.may_see(self.judge, message)

    def _is_correction_to_show(self, claim: Claim, shown: dict[int, StoredMessage]) -> bool:
        """A correction may repeat the message that it corrects, or be about someone who is withheld."""
        is_safe = claim.anchor in shown if claim.anchor else not claim.page.startswith("people/")
        return claim.is_correction and (self.judge == "builtin" or is_safe)

    def _from_strangers(self, found: Iterable[StoredMessage]) -> list[str]:
        known = known_parties(self.home)
        return [each.ref for each in found if not each.own and (each.dmarc_failed or each.sender not in known)]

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

    def _cut(self, message: StoredMessage, query: str, overruled: list[str]) -> BatchMessage:
        whole = message.text + _more_of(message) * (self.judge == "builtin")
        cut = {
            "text": excerpt(without(whole, overruled), query, _LONGEST_TEXT[self.judge]),
            "subject": without(message.subject, overruled)[:_LONGEST_SUBJECT],
        }
        return batch_message(message, pending=False).model_copy(update=cut)

    def _as_message(self, correction: Claim) -> BatchMessage:
        """A page's name and a key may come from any message, so a model is not shown them."""
        about = f"{correction.page.rpartition('/')[2]} {claim_text.topic_of(correction)}" * (self.judge == "builtin")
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
    replaced = any(each.id == claim.replaced_by and (each.message or each.anchor) in shown for each in said)
    return Recalled(
        text=f"{claim.topic}: {'planned for ' * (claim.planned and claim.kind == 'date')}{claim.value}".rstrip(": "),
        ref=claim.ref or "",
        since=claim.said_at.date(),
        until=claim.valid_until.date() if claim.valid_until and replaced else None,
    )


def in_turn(*lists: Iterable[T]) -> list[T]:
    """The first of each, then the second of each, and so on."""
    return [each for each in chain(*zip_longest(*lists)) if each is not None]

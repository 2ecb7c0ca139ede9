"""Finding the messages that may answer a question, as far as the judge may see them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from steward.boundary.proposals.routing import Routing
from steward.evidence import messages
from steward.evidence.acquaintance import is_colleague
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import load_owner
from steward.evidence.owner.known import known_parties
from steward.evidence.parties import best_name
from steward.memory import claim_text, claims
from steward.memory.claims import Claim
from steward.recall import files, index
from steward.recall.answers.corrected_text import overruled_quotes, without
from steward.recall.answers.sections import MAX_NAME, WINDOW, sections
from steward.recall.filters import Filters
from steward.recall.searcher import Results, Searcher
from steward.store.home import Home
from steward.store.keys import OWNER
from steward_protocol.answers import Passage, Recalled
from steward_protocol.language.sentences import sentences
from steward_protocol.messages import Party
from steward_protocol.proposals import Judge

_HITS = 20
_LEADING_HITS = 6
"""The best hits bring their questions, their replies and their claims' history."""
_SHARE_OF_A_NEIGHBOUR = 0.8
_LONGEST_SUBJECT = 200
_MOST_RECIPIENTS = 3
_CLAIMS_OF_A_KEY = 6
_ASKS = re.compile(r"\?(?!\w)")


@dataclass(frozen=True)
class Source:
    """A message, or a correction that the owner made in memory."""

    sections: list[Passage]
    found: float
    """Search's score, as a share of the best."""
    exchange: tuple[str, ...] = ()
    """The refs of the reply to its question, and of the question that it replies to."""


@dataclass(frozen=True)
class Found:
    """What one search brought, best first."""

    results: Results
    sources: list[Source]
    claims: list[Recalled]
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
        results = self.searcher.find(query, Filters(as_of=as_of, unconfirmed=False), limit=_HITS)
        scores = {hit.message: hit.score / results.hits[0].score for hit in results.hits if hit.message and hit.score}
        present = sorted(messages.by_id(self.home, scores), key=lambda each: -scores[each.id])
        chosen = {each.id: each for each in present if self._may_show(each, as_of)}
        leading = list(chosen.values())[:_LEADING_HITS]

        exchanges: dict[int, list[str]] = {}
        for hit in leading:
            before, after = (self._next_to(hit, as_of, later=later) for later in (False, True))
            for question, reply in ((before, hit), (hit, after)):
                if question and reply and _ASKS.search(question.text):
                    for one, other in ((question, reply), (reply, question)):
                        chosen[one.id] = one
                        scores[one.id] = max(scores.get(one.id, 0), _SHARE_OF_A_NEIGHBOUR * scores[hit.id])
                        exchanges.setdefault(one.id, []).append(other.ref)
        said = self._claims(leading, as_of)
        said += [claims.get(self.home, hit.claim) for hit in results.hits if hit.claim and not hit.message]
        behind = messages.by_id(self.home, {row for claim in said if (row := claim.message or claim.anchor)})
        shown = {message.id: message for message in behind if self._may_show(message, as_of)}
        chosen |= shown

        overruled = overruled_quotes(self.home, list(chosen), as_of)
        least, strangers = min(scores.values(), default=1), self._from_strangers(list(chosen.values()))
        corrections = {each.id: each for each in said if self._is_correction_to_show(each, shown)}
        sources = [Source([self._correction(each)], 1) for each in corrections.values()]
        for row, message in chosen.items():
            parts = self._sections(message, as_of, overruled, results, is_stranger=row in strangers)
            sources.append(Source(list(parts), scores.get(row, least), tuple(exchanges.get(row, ()))))
        return Found(
            results=results,
            sources=[source for source in sources if source.sections],
            claims=[_recalled(each, said, shown) for each in said if each.message in shown.keys() - overruled.keys()],
            row_ids={message.ref: row for row, message in chosen.items()},
            withheld={each.ref for each in present if each.state == "present" and each.id not in chosen},
        )

    def _may_show(self, message: StoredMessage, as_of: datetime | None) -> bool:
        in_time = as_of is None or message.at <= as_of
        return message.state == "present" and in_time and self.routing.may_see(self.judge, message)

    def _is_correction_to_show(self, claim: Claim, shown: dict[int, StoredMessage]) -> bool:
        """A correction may repeat the message that it corrects, or be about someone who is withheld."""
        is_safe = claim.anchor in shown if claim.anchor else not claim.page.startswith("people/")
        return claim.is_correction and (self.judge == "builtin" or is_safe)

    def _from_strangers(self, found: list[StoredMessage]) -> set[int]:
        known, identities = known_parties(self.home), load_owner(self.home).identities
        return {
            each.id
            for each in found
            if not each.own
            and (each.dmarc_failed or not (each.sender in known or is_colleague(each.sender, identities)))
        }

    def _next_to(self, message: StoredMessage, as_of: datetime | None, *, later: bool) -> StoredMessage | None:
        """The message before or after this one in its conversation, if someone else wrote it."""
        run = messages.around(self.home, message, before=int(not later), after=int(later))
        return next((each for each in run if each.sender != message.sender and self._may_show(each, as_of)), None)

    def _claims(self, hits: list[StoredMessage], as_of: datetime | None) -> list[Claim]:
        """The last few under each key. A stranger's contradiction is left to be found as the message that it is."""
        by_key: dict[tuple[str, str], list[Claim]] = {}
        for claim in claims.around_messages(self.home, [hit.id for hit in hits], as_of=as_of):
            if claim.text and claim.state != "unverified":
                by_key.setdefault((claim.page, claim.key), []).append(claim)
        return [claim for history in by_key.values() for claim in history[-_CLAIMS_OF_A_KEY:]]

    def _sections(
        self,
        message: StoredMessage,
        as_of: datetime | None,
        overruled: dict[int, list[str]],
        results: Results,
        *,
        is_stranger: bool,
    ) -> Iterator[Passage]:
        is_mail, own_quotes = message.venue == "mail", overruled.get(message.id, [])
        all_quotes = [quote for quotes in overruled.values() for quote in quotes]
        sent = Passage(
            ref=message.ref,
            text=message.text,
            at=message.at,
            writer=(best_name(self.home, message.sender, message.sender_name) or message.sender)[:MAX_NAME],
            by_owner=message.own,
            to=self._recipients(message),
            subject=without(message.subject, own_quotes)[:_LONGEST_SUBJECT],
            thread=hash(message.conversation if is_mail else message.parent or message.ref),
            is_chat=not is_mail,
            asked=without(self._question_before(message, as_of), all_quotes),
            trust="stranger" if is_stranger else None,
        )
        # A forward may hold the words of someone who is withheld from the model, and need not name them.
        may_forward = self.judge == "builtin" or not self.routing.withheld.names
        history = may_forward and not index.quotes_a_stored_message(self.home.db, message)
        parts = sections(message, sent, history=history)
        quoted = next((each for each in parts if each.part == "quoted"), None)
        if quoted and not sent.asked and parts[0].part == "text" and len(sent.text) <= WINDOW:
            parts[0] = parts[0].model_copy(update={"asked": without(_last_question(quoted.text), all_quotes)})
        for section in parts:
            if may_forward or section.part == "text":
                text = without(section.text, all_quotes if section.via else own_quotes)
                yield section.model_copy(update={"text": text})
        for file, start, stop in files.best_passages(self.home, message.id, results.rarity):
            if may_forward or not file.forwarded:
                attached = {
                    "part": "attached",
                    "text": without(file.text[start:stop].strip(), all_quotes),
                    "file": file.place(start),
                    "subject": f"{file.name}, with {sent.subject}"[:_LONGEST_SUBJECT],
                    "asked": "",
                }
                yield sent.model_copy(update=attached)
        if is_mail and sent.subject.strip():
            yield sent.model_copy(update={"part": "subject", "text": sent.subject, "asked": ""})
        if is_mail and message.sender:
            yield sent.model_copy(update={"part": "header", "text": f"{sent.writer} <{message.sender}>", "asked": ""})

    def _question_before(self, message: StoredMessage, as_of: datetime | None) -> str:
        """A short reply leans on the question for its topic."""
        before = self._next_to(message, as_of, later=False) if len(message.text) <= WINDOW else None
        return _last_question(before.text) if before else ""

    def _recipients(self, message: StoredMessage) -> str:
        """Only the owner's own mail keeps whom it addressed."""
        if message.own:
            names = [
                best_name(self.home, each.id, each.name)[:MAX_NAME] for each in message.addressees[:_MOST_RECIPIENTS]
            ]
            others = len(message.addressees) - len(names)
        else:
            names = [self.owner.name] if message.addressing == "direct" else []
            others = message.recipients - len(names)
        return ", ".join([*names, *([f"{others} more" if names else f"{others} people"] if others > 0 else [])])

    def _correction(self, correction: Claim) -> Passage:
        """Or a note. A page's name, a key and the corrected words may come from any message, so a model sees none."""
        is_builtin, is_adopted = self.judge == "builtin", correction.author != OWNER
        is_a_note = is_adopted or correction.kind == claims.PAGE_NOTE
        about = f"{correction.page.rpartition('/')[2]} {claim_text.topic_of(correction)}".replace("-", " ")
        # A correction may be a bare name, which means something only as the reply to the line that it replaces.
        replaced = claims.select(self.home, "replaced_by = ? AND claims.value != ''", (correction.id,))
        asked = replaced[-1].quote.replace(replaced[-1].value, "").strip() if replaced and is_builtin else ""
        return Passage(
            ref=f"claim:{correction.id}",
            text=correction.text,
            at=correction.said_at,
            writer=correction.author[:MAX_NAME] if is_adopted else self.owner.name,
            by_owner=not is_adopted,
            subject=about if is_builtin else "note" if is_a_note else "correction to memory",
            thread=-correction.id,
            asked=asked[-WINDOW // 2 :] if correction.kind == "role" else "",
            trust=None if is_a_note else "correction",
        )


def _last_question(text: str) -> str:
    asked = [each for each in sentences(text[-4 * WINDOW :]) if _ASKS.search(each)]
    return " ".join(asked[-1].split())[-WINDOW // 2 :] if asked else ""


def _recalled(claim: Claim, said: list[Claim], shown: dict[int, StoredMessage]) -> Recalled:
    """When a claim was replaced is derived from its successor, so that is told only if the successor is shown."""
    replaced = any(each.id == claim.replaced_by and (each.message or each.anchor) in shown for each in said)
    return Recalled(
        text=f"{claim.topic}: {'planned for ' * (claim.planned and claim.kind == 'date')}{claim.value}".rstrip(": "),
        ref=claim.ref or "",
        since=claim.said_at.date(),
        until=claim.valid_until.date() if claim.valid_until and replaced else None,
    )

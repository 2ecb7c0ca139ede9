"""The model judge of memory. Whatever the model answers, only claims that quote their message are proposed."""

import json
import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

from steward_agent import inference
from steward_agent.link import Unanswerable
from steward_agent.memory import signatures
from steward_protocol.language.dates import find_dates
from steward_protocol.memory import MAX_CLAIMS, MAX_TOPIC, MemoryBatch, MemoryProposal, MemoryVerdict, ProposedClaim
from steward_protocol.messages import BatchMessage
from steward_protocol.quotes import holds_quote

_INSTRUCTIONS = Path(__file__).with_name("instructions.md")
_FEWEST_WORDS = 3
_SHORTEST_CUT = 500
_LONGEST_OVERLAP = 200


class Noted(BaseModel):
    message: int
    kind: str
    topic: str
    quote: str
    value: str | None = None
    project: int | None = None
    planned: bool = False
    revises: bool = False
    about_sender: bool = False


class MemoryReply(BaseModel):
    claims: list[Noted]


def propose(batch: MemoryBatch) -> MemoryProposal:
    pending = [message for message in batch.messages if message.pending]
    worth_asking = any(len(each.text.split()) >= _FEWEST_WORDS or not each.text.isascii() for each in pending)
    claims = {each.ref: _contact_details(each, batch) for each in pending}
    answered = _ask(batch, pending) if worth_asking else []
    if answered and not any(holds_quote(message.quotable, noted.quote) for message, noted in answered):
        raise Unanswerable("The model quoted only words that are not in the messages.")
    for message, noted in answered:
        if (claim := _checked(batch, message, noted)) and claim not in claims[message.ref]:
            claims[message.ref].append(claim)
    return MemoryProposal(verdicts=[MemoryVerdict(ref=ref, claims=found[:MAX_CLAIMS]) for ref, found in claims.items()])


def _contact_details(message: BatchMessage, batch: MemoryBatch) -> list[ProposedClaim]:
    """Rules read a signature well, so the model is not asked to."""
    return [claim for claim in signatures.claims_in(message, batch) if claim.kind == "contact"]


def _ask(batch: MemoryBatch, messages: list[BatchMessage]) -> list[tuple[BatchMessage, Noted]]:
    try:
        answer = inference.complete(_INSTRUCTIONS.read_text(encoding="utf-8"), _content(batch, messages), MemoryReply)
    except inference.TooLong:
        if half := len(messages) // 2:
            return _ask(batch, messages[:half]) + _ask(batch, messages[half:])
        if len(text := messages[0].text) <= _SHORTEST_CUT:
            raise
        # The halves overlap, so that the sentence in the middle is whole in one of them.
        middle, overlap = len(text) // 2, min(len(text) // 8, _LONGEST_OVERLAP)
        parts = (text[: middle + overlap], text[middle - overlap :])
        return [found for part in parts for found in _ask(batch, [messages[0].model_copy(update={"text": part})])]
    return [(messages[noted.message - 1], noted) for noted in answer.claims if 1 <= noted.message <= len(messages)]


def _content(batch: MemoryBatch, messages: list[BatchMessage]) -> str:
    """JSON, so that no message can pose as another or as the instructions."""
    shown = {
        "projects": [project.model_dump(exclude_defaults=True) for project in batch.projects],
        "subject": messages[0].subject,
        "messages": [
            {"n": number, "from": each.sender.name, "on": f"{each.at:%a %Y-%m-%d}", "text": each.text}
            for number, each in enumerate(messages, 1)
        ],
    }
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))


def _checked(batch: MemoryBatch, message: BatchMessage, noted: Noted) -> ProposedClaim | None:
    kind, value = noted.kind.strip().lower(), noted.value or ""
    if kind == "date":
        value = _day_in(noted.quote, message, value)
    elif not holds_quote(noted.quote, value):
        value = ""
    place = {"project": next((each.id for each in batch.projects if each.id == noted.project), None)}
    if noted.about_sender and kind == "role":
        place = {"person": next((each.id for each in batch.people if each.party == message.sender.id), None)}
    if not holds_quote(message.quotable, noted.quote) or place == {"person": None}:
        return None
    told = noted.model_dump(include={"quote", "planned", "revises"})
    try:
        return ProposedClaim.model_validate(
            {"kind": kind, "topic": noted.topic.strip()[:MAX_TOPIC], "value": value, **told, **place}
        )
    except ValidationError:
        return None


def _day_in(quote: str, message: BatchMessage, said: str) -> str:
    """The day that the model said if the quote bears it out, or else the only day that the quote names."""
    ahead, behind = find_dates(quote, message.at, "future"), find_dates(quote, message.at, "past")
    if any(str(each.first) <= said <= str(each.last) or said == str(each.alternative) for each in ahead + behind):
        return said
    if len(ahead) == 1 and ahead[0].first == ahead[0].last and not ahead[0].ambiguous:
        return str(ahead[0].first)
    # The rules read only English, so in another language the day's number has to do.
    return said if not ahead and said[-2:].lstrip("0") in re.findall(r"[1-9]\d*", quote) else ""

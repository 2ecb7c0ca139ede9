"""The model's summary of a subject. A sentence is proposed only if its quotes are in their messages."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from steward_agent import inference
from steward_agent.link import Unanswerable
from steward_protocol.about import MAX_CITATIONS, MAX_LINES, AboutBatch, AboutProposal, ProposedLine
from steward_protocol.quotes import holds_quote

_INSTRUCTIONS = Path(__file__).with_name("instructions.txt")


class Quoted(BaseModel):
    n: int
    quote: str


class Written(BaseModel):
    part: str
    text: str
    quotes: list[Quoted]


class Summary(BaseModel):
    lines: list[Written]


def propose(batch: AboutBatch) -> AboutProposal:
    shown = {
        "subject": batch.subject,
        "today": f"{batch.today:%a %Y-%m-%d}",
        "messages": [
            {
                "n": number,
                "from": "the owner" if each.sender.is_owner else each.sender.name,
                "on": f"{each.at:%a %Y-%m-%d}",
                "subject": each.subject,
                "text": each.text,
            }
            for number, each in enumerate(batch.messages, 1)
        ],
    }
    content = json.dumps(shown, ensure_ascii=False, separators=(",", ":"))
    summary = inference.complete(_INSTRUCTIONS.read_text(encoding="utf-8"), content, Summary)
    lines = [line for written in summary.lines if (line := _checked(written, batch))]
    if not lines:
        raise Unanswerable("The model quoted only words that are not in the messages.")
    return AboutProposal(lines=lines[:MAX_LINES])


def _checked(written: Written, batch: AboutBatch) -> ProposedLine | None:
    numbered = dict(enumerate(batch.messages, 1))
    if not all(each.n in numbered and holds_quote(numbered[each.n].quotable, each.quote) for each in written.quotes):
        return None
    citations = [{"ref": numbered[each.n].ref, "quote": each.quote} for each in written.quotes[:MAX_CITATIONS]]
    try:
        return ProposedLine.model_validate({"part": written.part.lower(), "text": written.text, "citations": citations})
    except ValidationError:
        return None

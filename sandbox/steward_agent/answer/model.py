"""The model judge's answer: every message is shown with its date, and what the model cites is checked first."""

import textwrap
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from steward_agent import inference
from steward_agent.link import Unanswerable
from steward_protocol.answers import (
    CUT,
    MAX_ANSWER,
    MAX_CITATIONS,
    MAX_QUESTION,
    AnswerBatch,
    AnswerProposal,
    Passage,
    Search,
)
from steward_protocol.base import Citation
from steward_protocol.quotes import holds_quote

INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text(encoding="utf-8")
_LONGEST_QUOTE = 600
_MARKED_PARTS = {"forwarded": "forwarded", "quoted": "quoted", "signature": "signature", "attached": "file"}


class Source(BaseModel):
    n: int
    quote: str


class Wanted(BaseModel):
    query: str
    until: str | None = None


class Reply(BaseModel):
    answer: str | None
    abstain: bool
    sources: list[Source]
    searches: list[Wanted] = []


def propose(batch: AnswerBatch) -> AnswerProposal:
    reply = inference.complete(INSTRUCTIONS, _prompt(batch), Reply)
    citations = [each for source in reply.sources if (each := _citation(source, batch.excerpts))]
    searches = [_search(each) for each in reply.searches if each.query.strip()][: batch.searches_left]
    text = textwrap.shorten(reply.answer or "", MAX_ANSWER, placeholder="…")
    # One invented quote spoils the answer: there is no telling which part of it rested there.
    grounded = bool(text and citations) and len(citations) == len(reply.sources)
    if not (grounded or reply.abstain or (searches and not reply.sources)):
        raise Unanswerable
    return AnswerProposal(
        abstained=reply.abstain or not grounded,
        text=text if grounded else "",
        citations=citations[:MAX_CITATIONS],
        searches=searches,
    )


def _prompt(batch: AnswerBatch) -> str:
    numbers = {excerpt.ref: number for number, excerpt in enumerate(batch.excerpts, 1)}
    lines = [f"Owner: {batch.owner.name}", f"Today: {batch.today:%a %Y-%m-%d}", "", "Messages:"]
    lines += [_line(number, excerpt) for number, excerpt in enumerate(batch.excerpts, 1)]
    if batch.claims:
        lines += ["", "Memory:"]
    for claim in batch.claims:
        fate = f"until {claim.until}" if claim.until else "latest"
        lines.append(f"- {claim.text} [{numbers[claim.ref]}], from {claim.since}, {fate}")
    lines += ["", *(f"Searched{', nothing new' * (query in batch.fruitless)}: {query}" for query in batch.searched)]
    lines += [f"Searches left: {batch.searches_left}", f"Question: {batch.question}"]
    # Each on a line of its own, so that no message can pose as another or as the question.
    return "\n".join(" ".join(line.split()) for line in lines)


def _line(number: int, excerpt: Passage) -> str:
    # The marks come before any name, which a sender chooses.
    marks = (excerpt.trust or ("owner" if excerpt.by_owner else ""), _MARKED_PARTS.get(excerpt.part, ""))
    people = "".join(f"({mark}) " for mark in marks if mark) + (excerpt.writer.lstrip("( ") or "unnamed")
    people += f" to {excerpt.to}" * bool(excerpt.to) + f", via {excerpt.via}" * bool(excerpt.via)
    subject = excerpt.subject or ("chat" if excerpt.is_chat else "mail")
    return f"[{number}] {excerpt.at:%a %Y-%m-%d} {people} | {subject} | {excerpt.text}"


def _citation(source: Source, excerpts: list[Passage]) -> Citation | None:
    quote = source.quote.replace(CUT, " ").strip(' \n"“”….')
    if 1 <= source.n <= len(excerpts) and len(quote) <= _LONGEST_QUOTE:
        excerpt = excerpts[source.n - 1]
        if holds_quote(excerpt.text, quote) or holds_quote(excerpt.subject, quote):
            return Citation(ref=excerpt.ref, quote=quote)
    return None


def _search(wanted: Wanted) -> Search:
    try:
        until = date.fromisoformat(wanted.until or "")
    except ValueError:
        until = None
    return Search(query=wanted.query.strip()[:MAX_QUESTION], until=until)

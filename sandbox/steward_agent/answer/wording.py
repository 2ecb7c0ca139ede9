"""Putting an answer into words: the value, then the words that it rests on, with who wrote them and when."""

from collections.abc import Sequence

from steward_agent.answer.ranking import Candidate
from steward_agent.answer.statements import Statement
from steward_agent.answer.values import Value, show_day
from steward_protocol.answers import MAX_ANSWER, MAX_CITATIONS, AnswerProposal
from steward_protocol.base import Citation

_LONGEST_NAME = 40
_LONGEST_QUOTE = 400


def proposal(text: str, cited: Sequence[Candidate], *, abstained: bool = False) -> AnswerProposal:
    statements = [each for candidate in cited for each in (candidate.statement, _prompt(candidate)) if each]
    citations = [
        Citation(ref=each.message.ref, quote=_clip(each.text, 0, _LONGEST_QUOTE).strip("…")) for each in statements
    ]
    return AnswerProposal(abstained=abstained, text=_clip(text, 0, MAX_ANSWER), citations=citations[:MAX_CITATIONS])


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def show_value(value: Value, fullest: Value | None) -> str:
    """An update such as "we are at 12" counts whatever the fullest statement counted."""
    if fullest and fullest.unit and value.kind == "quantity" and value.unit != fullest.unit:
        return " ".join([value.text.split()[0], *fullest.text.split()[1:]])
    return show_day(value.day) if value.day else value.text


def _writer(statement: Statement) -> str:
    sender = statement.message.sender
    marks = {"stranger": ", a stranger", "correction": ", correcting memory", None: ""}
    return _clip(sender.name or sender.id, 0, _LONGEST_NAME) + marks[statement.trust]


def quoted(passage: Sequence[Candidate], room: int, *, writer_first: bool = False) -> str:
    """Statements of one message, in their order, with their writer and day, in at most `room` characters."""
    best = passage[0]
    source = f" ({_writer(best.statement)}, {show_day(best.statement.day)})"
    room -= len(source) + 2
    kept = [best.statement]
    for other in passage[1:]:
        if sum(len(each.text) + 3 for each in (*kept, other.statement)) <= room:
            kept.append(other.statement)
    text, place = "", None
    for statement in sorted(kept, key=lambda each: each.place):
        joint = "" if place is None else ": " if place < 0 else " " if statement.place == place + 1 else " … "
        text, place = text + joint + " ".join(statement.text.split()), statement.place
    text = f"“{_clip(text, _focus(best), room)}”"
    text = f"{source[2:-1]}: {text}" if writer_first else text + source
    if (prompt := _prompt(best)) and len(text) + len(prompt.text) + 16 <= room + len(source):
        text += f", in reply to “{' '.join(prompt.text.split())}”"
    return text


def _prompt(candidate: Candidate) -> Statement | None:
    """The question that a statement answers, when the statement leans on it for its topic."""
    statement = candidate.statement
    if statement.replies_to and (statement.replies_to.own_terms - statement.own_terms) & candidate.fit.levels.keys():
        return statement.replies_to
    return None


def _focus(candidate: Candidate) -> int:
    if candidate.values:
        return candidate.values[0].start
    return next((token.start for token in candidate.statement.tokens if token.term in candidate.fit.levels), 0)


def _clip(text: str, focus: int, room: int) -> str:
    """At most `room` characters around `focus`, cut between words."""
    if len(text) <= room:
        return text
    room = max(room - 2, 1)
    start = max(0, min(focus - room // 2, len(text) - room))
    piece = text[start : start + room]
    if start:
        piece = "…" + piece.split(None, 1)[-1]
    return piece.rsplit(None, 1)[0] + "…" if start + room < len(text) else piece

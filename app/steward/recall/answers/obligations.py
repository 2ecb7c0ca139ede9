"""Questions about who owes what to whom. The ledger answers them, with no judge."""

import json
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from steward.base.text import count
from steward.boundary.proposals.progress import count_pending
from steward.evidence import identity_links, messages
from steward.evidence.window import triage_since
from steward.ledger import rows
from steward.ledger.listing import Item, list_items
from steward.ledger.obligation import Kind
from steward.memory.claim_text import day
from steward.recall.answers.answer import Answer, Cited
from steward.store.home import Home
from steward_protocol.answers import MAX_ANSWER
from steward_protocol.language.spans import Span, find_span
from steward_protocol.language.words import folded_words

_MAYBES_NAMED = 2
_LATEST_MESSAGES = 20
_MINE: tuple[Kind, ...] = ("ask", "promise")
_ALL: tuple[Kind, ...] = (*_MINE, "waiting")
_DUE = r"(?:(?:coming|falling) )?\b(?:overdue|due|deadlines)\b"
_STILL = r"(?: still| currently)?"
_WHO = r"(?P<who>[^?]{1,80}?)"
_FORMS: tuple[tuple[tuple[Kind, ...], str], ...] = (
    (_MINE, rf"(?:what|whom?)(?: else)? (?:do )?i{_STILL} owe\b|do i{_STILL} owe\b"),
    (_MINE, rf"what(?: else)? do i{_STILL} (?:need|have) to (?:do|send|get|give|answer)\b"),
    (_MINE, rf"whom? do i{_STILL} (?:need|have) to (?:reply|respond|get back|answer)\b"),
    (_MINE, rf"(?:who(?: is|'s)|is anyone){_STILL} waiting (?:on|for) me\b|what(?: is|'s) on my (?:plate|list)\b"),
    (_MINE, rf"what(?: is|'s) {_WHO}{_STILL} waiting (?:on|for)(?: from)? me\b"),
    (("ask",), rf"what (?:does|has|did) {_WHO}{_STILL} (?:need|want|ask(?:ed)?)(?: for)?(?: from| of)? me\b"),
    (("promise",), r"what (?:did|have) i (?:promised?|commit(?:ted)?)\b|what promises\b"),
    (("waiting",), rf"(?:what |whom? )?am i{_STILL} waiting\b|who{_STILL} owes me\b"),
    (("waiting",), rf"(?:what )?does {_WHO}{_STILL} owe me\b"),
    (_ALL, rf"(?:what(?: else)?(?: is|'s| was| do i have)|(?:is |is there |do i have )?anything){_STILL} (?={_DUE})"),
    (_ALL, rf"(?:what(?: else)?(?: is|'s| do i have)|(?:is |is there )?anything){_STILL} (?:open|outstanding) with\b"),
    (_ALL, r"(?:(?:what|which)(?: are my)?|do i have any|any) (?=deadlines\b)"),
    (_ALL, r"what are my (?:open )?(?:obligations|tasks|to-?dos|commitments|action items)\b"),
)
_PATTERNS = [
    (kinds, re.compile(rf"(?:(?:so|ok|and|please|remind me|tell me),? )*(?:{form})")) for kinds, form in _FORMS
]
_FILLER = frozenset(
    folded_words(
        "a about an answer any anything are at back currently do due for from hear i is it me moment now on reply "
        "response right something still that the this to what with anyone anybody people else overdue by s in "
        "coming falling deadlines have there fall during"
    )
)


@dataclass(frozen=True)
class LedgerQuestion:
    kinds: tuple[Kind, ...]
    about: tuple[str, ...]
    """The words left over: a name, a topic, or both."""
    due: Span | None = None
    raised: Span | None = None

    def admits(self, item: Item) -> bool:
        is_due = self.due is None or (item.due is not None and item.due in self.due)
        was_raised = self.raised is None or item.raised_at.astimezone().date() in self.raised
        return item.kind in self.kinds and is_due and was_raised


def read_ledger_question(question: str, now: datetime) -> LedgerQuestion | None:
    text = question.casefold().replace("’", "'")
    for kinds, pattern in _PATTERNS:
        if found := pattern.match(text):
            rest = f"{found.groupdict().get('who', '')} {text[found.end() :]}"
            is_past = re.search(r"\b(?:did|was|has|have i)\b", found[0]) is not None
            # In "What did I promise on Monday?" the day is that of the promise, and in "…by Monday?" its deadline.
            is_of_raising = is_past and not re.search(rf"{_DUE}|\b(?:by|next|tomorrow)\b", rest)
            span = find_span(rest, now, "past" if is_of_raising or " was" in found[0] else "future")
            words = folded_words(rest.replace(span.text, " ") if span else rest)
            about = tuple(each for each in words if each not in _FILLER)
            if is_of_raising:
                return LedgerQuestion(kinds, about, raised=span)
            return LedgerQuestion(kinds, about, due=_due(rest, span, now.date()))
    return None


def answer_from_ledger(home: Home, question: str, as_of: datetime | None) -> Answer | None:
    """None when the question is not about obligations, or is about something that the ledger does not hold."""
    asked = read_ledger_question(question, (as_of or home.now()).astimezone())
    if asked is None:
        return None
    person, parties = _person_named(home, asked.about)
    matching = [item for item in _standing(home, as_of) if asked.admits(item) and _is_about(item, asked, parties)]
    items = [item for item in matching if not item.maybe]
    if as_of is None:
        items = [item for item in items if item.status != "lapsed"] or items
    if not items and asked.about and not person:
        return None
    pending = count_pending(home, "triage", since=triage_since(home))
    unjudged = f"`steward run` has yet to judge {count(pending, 'message')}."
    if not items and (doubt := unjudged if pending else _reason_to_doubt(home, matching, parties)):
        return Answer(f"I cannot tell yet: {doubt}", abstained=True, answered_by="ledger", outcome="unsure")
    if not items:
        nothing = f"Nothing like that is open{f' with {person}' * bool(person)}."
        return Answer(nothing, answered_by="ledger", outcome="answered")
    citations = tuple(
        Cited(message.ref, message.at, message.sender_name or message.sender, item.quote)
        for item in items
        for ref in item.sources[:1]
        if (message := messages.find(home, ref))
    )
    return Answer(
        _summary(items, person),
        sources=tuple(dict.fromkeys(citation.ref for citation in citations)),
        citations=citations,
        answered_by="ledger",
        outcome="answered",
        notices=(f"There may be more: {unjudged}",) if pending else (),
    )


def _reason_to_doubt(home: Home, maybes: list[Item], parties: frozenset[str]) -> str:
    """Why an empty list may not mean that nothing is owed. Empty if there is no such reason."""
    if maybes:
        lines = "; ".join(_line(item, with_party=not parties) for item in maybes[:_MAYBES_NAMED])
        return f"nothing is on your list, but the maybe pile holds {count(len(maybes), 'item')}: {lines}."
    concerned = home.db.execute(
        "SELECT progress.state, reason FROM messages LEFT JOIN progress ON message = id AND job = 'triage' "
        "WHERE messages.state = 'present' AND NOT bulk AND (?1 = '[]' OR sender IN (SELECT value FROM json_each(?1)) "
        "OR id IN (SELECT message FROM sent_to WHERE party IN (SELECT value FROM json_each(?1)))) "
        "ORDER BY at DESC LIMIT ?2",
        (json.dumps(sorted(parties)), _LATEST_MESSAGES),
    ).fetchall()
    if not home.db.execute("SELECT 1 FROM messages").fetchone():
        return "there are no messages."
    if unread := sum(bool(each["reason"]) or each["state"] == "set_aside" for each in concerned):
        return f"{count(unread, 'message')} could not be judged in full. `steward today` names recent ones."
    if concerned and concerned[0]["state"] is None:
        return f"the latest message is over {count(home.settings.triage_days, 'day')} old, and was never judged."
    return ""


def _due(text: str, span: Span | None, today: date) -> Span | None:
    """The due dates that are asked about. What is overdue is still to be done today."""
    if span:
        return replace(span, first=date.min) if today in span else span
    if "overdue" in text:
        return Span("overdue", date.min, today - timedelta(days=1))
    return Span("due", date.min, date.max) if re.search(_DUE, text) else None


def _standing(home: Home, as_of: datetime | None) -> list[Item]:
    """What is still owed, in rank order. Going quiet or being snoozed settles nothing."""
    items = list_items(home, everything=True)
    if as_of is None:
        return [item for item in items if item.status in {"open", "snoozed", "lapsed"}]
    closers = {str(each.id): each.state.closed_by for each in rows.load(home, everything=True)}
    late = {each.id for each in messages.by_id(home, filter(None, closers.values())) if each.at > as_of}
    raised = [item for item in items if item.raised_at <= as_of and item.status != "ignored"]
    return [item for item in raised if item.status != "done" or closers.get(item.id) in late]


def _person_named(home: Home, about: tuple[str, ...]) -> tuple[str | None, frozenset[str]]:
    """The name that these words make up, if they are all of a known name or address, and every identity under it."""
    everyone = home.db.execute("SELECT name, id FROM parties").fetchall() if about else []
    by_name = [party for name, party in everyone if set(about) <= set(folded_words(name))]
    parties = by_name or [party for _, party in everyone if list(about) == folded_words(party)]
    if not parties:
        return None, frozenset()
    groups = identity_links.linked(home)
    identities = frozenset(each for party in parties for each in groups.get(party, [party]))
    return " ".join(about).title() if by_name else parties[0], identities


def _is_about(item: Item, asked: LedgerQuestion, parties: frozenset[str]) -> bool:
    party = f"{item.counterparty_name} {item.counterparty or ''}"
    words = folded_words(party if parties else f"{party} {item.title} {item.quote}")
    return item.counterparty in parties or set(asked.about) <= set(words)


def _summary(items: list[Item], person: str | None) -> str:
    lines = [_line(item, with_party=not person) for item in items]
    waiting = {item.kind == "waiting" for item in items}
    things = count(len(items), "thing")
    if waiting == {False}:
        lead = f"You owe {person} {things}: " if person else f"You owe {things}: "
    else:
        lead = f"You {'are waiting for' if waiting == {True} else 'have'} {things}{f' from {person}' * bool(person)}: "
    for shown in range(min(len(lines), 10), 0, -1):
        more = f"; and {len(lines) - shown} more in `steward list --all`" * (shown < len(lines))
        if len(text := f"{lead}{'; '.join(lines[:shown])}{more}.") <= MAX_ANSWER:
            return text
    return f"{lead}see `steward list --all`."


def _line(item: Item, *, with_party: bool) -> str:
    notes = [
        with_party and (item.counterparty_name or item.counterparty),
        item.due and f"due {day(item.due)}",
        item.status in {"snoozed", "lapsed"} and item.status,
    ]
    return f"{item.title.rstrip('.')} ({', '.join([f'#{item.id}', *(str(note) for note in notes if note)])})"

"""Questions about who owes what to whom. The ledger answers them, with no judge."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from steward.base.text import count
from steward.evidence import messages
from steward.ledger import rows
from steward.ledger.listing import Item, list_items
from steward.ledger.obligation import Kind
from steward.memory.claim_text import day
from steward.recall.answers.answer import Answer, Cited
from steward.store.home import Home
from steward_protocol.answers import MAX_ANSWER
from steward_protocol.language.words import folded_words

_MINE: tuple[Kind, ...] = ("ask", "promise")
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
    ((*_MINE, "waiting"), rf"(?:what(?: is|'s| do i have)|(?:is )?anything){_STILL} (?=overdue|due\b)"),
    ((*_MINE, "waiting"), r"what are my (?:open )?(?:obligations|tasks|to-?dos|commitments|action items)\b"),
)
_PATTERNS = [
    (kinds, re.compile(rf"(?:(?:so|ok|and|please|remind me|tell me),? )*(?:{form})")) for kinds, form in _FORMS
]
_FILLER = frozenset(
    folded_words(
        "a about an answer any anything are at back currently do due for from hear i is it me moment now on reply "
        "response right something still that the this to what with anyone anybody people else next week today "
        "tomorrow overdue by s"
    )
)


@dataclass(frozen=True)
class LedgerQuestion:
    kinds: tuple[Kind, ...]
    about: tuple[str, ...]
    """The words left over: a name, a topic, or both."""
    due_by: date | None


def read_ledger_question(question: str, today: date) -> LedgerQuestion | None:
    text = question.casefold().replace("’", "'")
    for kinds, pattern in _PATTERNS:
        if found := pattern.match(text):
            rest = f"{found.groupdict().get('who', '')} {text[found.end() :]}"
            return LedgerQuestion(
                kinds, tuple(each for each in folded_words(rest) if each not in _FILLER), _due_by(rest, today)
            )
    return None


def answer_from_ledger(home: Home, question: str, as_of: datetime | None) -> Answer | None:
    """None when the question is not about obligations, or is about something that the ledger does not hold."""
    asked = read_ledger_question(question, (as_of or home.now()).date())
    if asked is None:
        return None
    items = [item for item in _standing(home, as_of) if item.kind in asked.kinds]
    if asked.due_by:
        items = [item for item in items if item.due and item.due <= asked.due_by]
    person = _person_named(home, asked.about)
    items = [item for item in items if set(asked.about) <= _words_of(item, about_a_person=bool(person))]
    if as_of is None:
        items = [item for item in items if item.status != "lapsed"] or items
    if not items and asked.about and not person:
        return None
    if not items:
        return Answer(f"Nothing like that is open{f' with {person}' * bool(person)}.", answered_by="ledger")
    citations = tuple(
        Cited(message.ref, message.at, message.sender_name or message.sender, item.quote)
        for item in items
        for ref in item.sources[:1]
        if (message := messages.find(home, ref))
    )
    sources = tuple(dict.fromkeys(citation.ref for citation in citations))
    return Answer(_summary(items, person), sources=sources, citations=citations, answered_by="ledger")


def _due_by(text: str, today: date) -> date | None:
    sunday = 6 - today.weekday()
    ahead = {"overdue": -1, "today": 0, "tomorrow": 1, "this week": sunday, "next week": sunday + 7}
    if when := next((when for when in ahead if when in text), None):
        return today + timedelta(ahead[when])
    return date.max if "due" in folded_words(text) else None


def _standing(home: Home, as_of: datetime | None) -> list[Item]:
    """What is still owed, in rank order. Going quiet or being snoozed settles nothing."""
    items = [item for item in list_items(home, everything=True) if not item.maybe]
    if as_of is None:
        return [item for item in items if item.status in {"open", "snoozed", "lapsed"}]
    closers = {str(each.id): each.state.closed_by for each in rows.load(home, everything=True)}
    late = {each.id for each in messages.by_id(home, filter(None, closers.values())) if each.at > as_of}
    raised = [item for item in items if item.raised_at <= as_of and item.status != "ignored"]
    return [item for item in raised if item.status != "done" or closers.get(item.id) in late]


def _person_named(home: Home, about: tuple[str, ...]) -> str | None:
    """The name that these words make up, if they are all of one known person's name or address."""
    parties = home.db.execute("SELECT name, id FROM parties").fetchall() if about else []
    for name, party in parties:
        if set(about) <= set(folded_words(name)) or list(about) == folded_words(party):
            return " ".join(about).title() if set(about) <= set(folded_words(name)) else str(party)
    return None


def _words_of(item: Item, *, about_a_person: bool) -> set[str]:
    party = f"{item.counterparty_name} {item.counterparty or ''}"
    return set(folded_words(party if about_a_person else f"{party} {item.title} {item.quote}"))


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

"""A triage batch as the model reads it: JSON lines, which no message can break out of, with short aliases."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import pairwise

from steward_protocol.language.sentences import sentence_spans
from steward_protocol.language.words import shortened
from steward_protocol.messages import BatchMessage, Party
from steward_protocol.quotes import holds_quote
from steward_protocol.standing import may_follow_up_elsewhere
from steward_protocol.triage import ItemElsewhere, OpenItem, TriageBatch

_CONTEXT_CHARACTERS = 500
_SENTENCE_CHARACTERS = 400
_LINE_CHARACTERS = 200
_MOST_PRIORITIES = 20
_MOST_BACKGROUND = 4
_MOST_ADDRESSEES = 6
_MOST_SPARE_ITEMS = 4
_MOST_FILES = 5
_EARLIER_MAIL_CHARACTERS = 1200
_ANSWERED_CHARACTERS = 1500
_LEAST_WORDS_IN_A_WRAPPED_LINE = 4
_FINISHED = re.compile(r"[.?!:…。？！][\"'”’)\]*_]*$")


class View:
    """A `spare` view has no background, and of earlier messages only the last few open items."""

    def __init__(self, batch: TriageBatch, new: list[BatchMessage], items: list[OpenItem], *, spare: bool) -> None:
        self._batch = batch
        self._new = {message.ref: message for message in new}
        self._items = items[-_MOST_SPARE_ITEMS:] if spare else items
        self._spare = spare
        wanted = {*self._new, *(item.anchor.ref for item in self._items)}
        shown = [message for message in batch.messages if not spare or message.ref in wanted]
        self.messages = {f"m{number}": message for number, message in enumerate(shown, 1)}
        self._aliases = {message.ref: alias for alias, message in self.messages.items()}
        others = {party.id: None for each in shown for party in (each.sender, *each.addressees) if not party.is_owner}
        self.parties = {f"p{number}": party for number, party in enumerate(others, 1)}
        self._party_aliases = {party: alias for alias, party in self.parties.items()}
        reachable = [each for each in batch.items_elsewhere if any(may_follow_up_elsewhere(one, each) for one in new)]
        self.elsewhere = {f"e{number}": item for number, item in enumerate(reachable, 1)}
        self._answered = _answered(batch.messages, new)
        self.priorities = {
            each.id: shortened(each.text, _LINE_CHARACTERS) for each in batch.priorities[:_MOST_PRIORITIES]
        }
        self.text = "\n".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) for line in self._lines())

    def is_new(self, message: BatchMessage) -> bool:
        return message.ref in self._new

    def sentences(self, message: BatchMessage) -> list[str]:
        """Those that the model is shown, numbered from 1."""
        if self.is_new(message):
            return _short_sentences(self._new[message.ref].text)
        most = _ANSWERED_CHARACTERS if message.ref in self._answered else _CONTEXT_CHARACTERS
        return [] if self._spare else _abridged(message.text, most)

    def quote(self, message: BatchMessage, untrusted_number: int | None) -> str | None:
        """The words for a sentence's number. 0 is a mail's subject, which also stands in for a missing text."""
        shown = self.sentences(message)
        subject = _short_sentences(message.subject) if message.venue == "mail" else []
        numbered = dict(enumerate(shown or subject, 1)) | dict(enumerate((subject or shown)[:1]))
        quote = None if untrusted_number is None else numbered.get(untrusted_number)
        return quote if quote and holds_quote(message.quotable, quote) else None

    def _lines(self) -> Iterator[dict[str, object]]:
        """What changes least comes first, so that a server's prompt cache covers it too."""
        batch = self._batch
        yield {"owner": batch.owner.name} | ({"priorities": self.priorities} if self.priorities else {})
        if batch.background and not self._spare:
            yield {"background": [shortened(line, _LINE_CHARACTERS) for line in batch.background[:_MOST_BACKGROUND]]}
        heading = None
        for alias, message in self.messages.items():
            if heading != (heading := (message.venue, shortened(message.subject, _LINE_CHARACTERS))):
                yield {"venue": heading[0]} | ({"subject": heading[1]} if message.subject else {})
            yield self._message_line(alias, message)
        for item in self._items:
            yield _item_line(self._aliases[item.anchor.ref], item)
        for alias, other in self.elsewhere.items():
            yield _item_line(alias, other) | self._origin(other)

    def _origin(self, item: ItemElsewhere) -> dict[str, object]:
        """What the line of its message would say, were it in this conversation."""
        other = self._name(item.counterparty)
        sender, addressee = (other, "owner") if item.anchor.kind == "ask" else ("owner", other)
        quoting = [self._aliases[ref] for ref in item.quoted_by if ref in self._aliases]
        line = {
            "date": f"{item.at:%a %Y-%m-%d}",
            "from": sender,
            "to": addressee,
            "subject": shortened(item.subject, _LINE_CHARACTERS),
        }
        return _filled(line | {"quoted_by": quoting})

    def _message_line(self, alias: str, message: BatchMessage) -> dict[str, object]:
        line: dict[str, object] = {"id": alias, "date": f"{message.at:%a %Y-%m-%d}", "from": self._name(message.sender)}
        if not message.sender.is_owner:
            line["to"] = _reach(message)
        elif message.addressees:
            line["to"] = [self._name(party) for party in message.addressees[:_MOST_ADDRESSEES]]
        if message.parent in self._aliases:
            line["replies_to" if message.venue == "mail" else "thread"] = self._aliases[message.parent]
        line |= _filled({"files": [shortened(name, 80) for name in message.attachments[:_MOST_FILES]]})
        text = " ".join(f"[{number}] {each}" for number, each in enumerate(self.sentences(message), 1))
        if not self.is_new(message):
            return line | _filled({"text": text})
        most = _LINE_CHARACTERS if self._spare else _EARLIER_MAIL_CHARACTERS
        earlier = {"forwards": _earlier_mail(message.forwarded, most), "quotes": _earlier_mail(message.quoted, most)}
        return line | {"new": True, "text": text} | _filled(earlier)

    def _name(self, party: Party) -> str:
        """The alias leads, so that a sender who calls themself "owner" is still someone else."""
        return "owner" if party.is_owner else f"{self._party_aliases[party.id]} {shortened(party.name or party.id, 60)}"


def _item_line(raised_by: str, item: OpenItem | ItemElsewhere) -> dict[str, object]:
    kind = "promise" if item.anchor.kind == "promise" else "request"
    said = shortened(item.quote, _SENTENCE_CHARACTERS)
    return _filled(
        {"open": kind, "raised_by": raised_by, "title": item.title, "said": said, "due": str(item.due or "")}
    )


def _filled(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def _reach(message: BatchMessage) -> str:
    """How someone else's message came to the owner."""
    crowd = f" ({message.recipients} recipients)" if message.recipients > 1 else ""
    mentioned = "cc" if message.venue == "mail" else "names owner"
    return {"direct": "owner", "mentioned": mentioned, "broadcast": "room"}[message.addressing] + crowd


def _answered(messages: list[BatchMessage], new: list[BatchMessage]) -> set[str | None]:
    """The refs of what the new messages reply to: a parent, or else the message before."""
    before = {later.ref: earlier.ref for earlier, later in pairwise(messages)}
    return {message.parent or before.get(message.ref) for message in new}


def _short_sentences(text: str) -> list[str]:
    """One that is too long to quote counts as several."""
    return [
        part
        for start, end in _unwrapped_spans(text)
        for part in textwrap.wrap(" ".join(text[start:end].split()), _SENTENCE_CHARACTERS, break_on_hyphens=False)
    ]


def _unwrapped_spans(text: str) -> list[tuple[int, int]]:
    """A model reads past two lines joined in error, so an unfinished sentence runs on however its lines were cut."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and _runs_on(text[slice(*spans[-1])], text[spans[-1][1] : start], text[start:end]):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _runs_on(sentence: str, gap: str, following: str) -> bool:
    if gap.strip() or _FINISHED.search(sentence[-10:]):
        return False
    is_long = len(sentence.split(maxsplit=_LEAST_WORDS_IN_A_WRAPPED_LINE)) >= _LEAST_WORDS_IN_A_WRAPPED_LINE
    return following[0].islower() or (is_long and gap.count("\n") == 1)


def _abridged(text: str, most: int) -> list[str]:
    """Sentences of about `most` characters in all: its questions, which a reply may answer, and then its opening."""
    whole = _short_sentences(text)
    kept = []
    for place in sorted(range(len(whole)), key=lambda place: "?" not in whole[place]):
        if most > 0:
            kept.append(place)
            most -= len(whole[place])
    return [whole[place] for place in sorted(kept)]


def _earlier_mail(text: str, most: int) -> str:
    """Its sentences have no numbers, as they are not the sender's to be quoted for."""
    author, _, body = text.partition("\n\n") if text.startswith("From: ") else ("", "", text)
    said = " ".join(_abridged(body, most))
    return f"({shortened(author, 80)}) {said}" if author else said

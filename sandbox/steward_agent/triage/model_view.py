"""A triage batch as the model reads it: JSON lines, which no message can break out of, with short aliases."""

import json
import textwrap
from collections.abc import Iterator

from steward_protocol.language.sentences import sentences
from steward_protocol.messages import BatchMessage, Party
from steward_protocol.quotes import holds_quote
from steward_protocol.triage import OpenItem, TriageBatch

_CONTEXT_CHARACTERS = 500
_SENTENCE_CHARACTERS = 400
_LINE_CHARACTERS = 200
_MOST_PRIORITIES = 20
_MOST_BACKGROUND = 4
_MOST_ADDRESSEES = 6
_MOST_SPARE_ITEMS = 4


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
        self.priorities = {each.id: _clip(each.text) for each in batch.priorities[:_MOST_PRIORITIES]}
        self.text = "\n".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) for line in self._lines())

    def is_new(self, message: BatchMessage) -> bool:
        return message.ref in self._new

    def sentences(self, message: BatchMessage) -> list[str]:
        """Those that the model is shown, numbered from 1."""
        if self.is_new(message):
            return _short_sentences(self._new[message.ref].text)
        return [] if self._spare else _short_sentences(_opening(message.text))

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
            yield {"background": [_clip(line) for line in batch.background[:_MOST_BACKGROUND]]}
        heading = None
        for alias, message in self.messages.items():
            if heading != (heading := (message.venue, _clip(message.subject))):
                yield {"venue": heading[0]} | ({"subject": heading[1]} if message.subject else {})
            yield self._message_line(alias, message)
        for item in self._items:
            due = {"due": str(item.due)} if item.due else {}
            kind = "promise" if item.anchor.kind == "promise" else "request"
            yield {"open": kind, "raised_by": self._aliases[item.anchor.ref], "title": item.title, **due}

    def _message_line(self, alias: str, message: BatchMessage) -> dict[str, object]:
        line: dict[str, object] = {"id": alias, "date": f"{message.at:%a %Y-%m-%d}", "from": self._name(message.sender)}
        if not message.sender.is_owner:
            line["to"] = {"direct": "owner", "mentioned": "names owner", "broadcast": "room"}[message.addressing]
        elif message.addressees:
            line["to"] = [self._name(party) for party in message.addressees[:_MOST_ADDRESSEES]]
        if message.venue != "mail" and message.parent in self._aliases:
            line["thread"] = self._aliases[message.parent]
        text = " ".join(f"[{number}] {each}" for number, each in enumerate(self.sentences(message), 1))
        if self.is_new(message):
            return line | {"new": True, "text": text}
        return line | {"text": text} if text else line

    def _name(self, party: Party) -> str:
        """The alias leads, so that a sender who calls themself "owner" is still someone else."""
        return "owner" if party.is_owner else f"{self._party_aliases[party.id]} {_clip(party.name or party.id, 60)}"


def _short_sentences(text: str) -> list[str]:
    """One that is too long to quote counts as several."""
    return [
        part
        for sentence in sentences(text)
        for part in textwrap.wrap(" ".join(sentence.split()), _SENTENCE_CHARACTERS, break_on_hyphens=False)
    ]


def _opening(text: str) -> str:
    """It ends with a whole word, so that its last sentence can be quoted."""
    clipped = _clip(text, _CONTEXT_CHARACTERS + 1)
    return clipped if len(clipped) <= _CONTEXT_CHARACTERS else clipped.rpartition(" ")[0] or clipped


def _clip(text: str, most: int = _LINE_CHARACTERS) -> str:
    return " ".join(text.split())[:most]

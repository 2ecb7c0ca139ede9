"""A triage batch as the model reads it: JSON lines, which no message can break out of, with short aliases."""

import json
from collections.abc import Iterator

from steward_protocol.messages import BatchMessage, Party
from steward_protocol.triage import OpenItem, TriageBatch

_CONTEXT_CHARACTERS = 500
_LINE_CHARACTERS = 200
_MOST_PRIORITIES = 20
_MOST_BACKGROUND = 6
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
        self.text = "\n".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) for line in self._lines())

    def is_new(self, message: BatchMessage) -> bool:
        return message.ref in self._new

    def _lines(self) -> Iterator[dict[str, object]]:
        """What changes least comes first, so that a server's prompt cache covers it too."""
        batch = self._batch
        priorities = {each.id: _clip(each.text) for each in batch.priorities[:_MOST_PRIORITIES]}
        yield {"owner": batch.owner.name} | ({"priorities": priorities} if priorities else {})
        if batch.background and not self._spare:
            yield {"background": [_clip(line) for line in batch.background[:_MOST_BACKGROUND]]}
        heading = None
        for alias, message in self.messages.items():
            if heading != (heading := (message.venue, _clip(message.subject))):
                yield {"venue": heading[0]} | ({"subject": heading[1]} if message.subject else {})
            yield self._message_line(alias, message)
        for item in self._items:
            due = {"due": str(item.due)} if item.due else {}
            yield {"open": item.anchor.kind, "raised_by": self._aliases[item.anchor.ref], "title": item.title, **due}

    def _message_line(self, alias: str, message: BatchMessage) -> dict[str, object]:
        line: dict[str, object] = {"id": alias, "date": f"{message.at:%a %Y-%m-%d}", "from": self._name(message.sender)}
        if not message.sender.is_owner:
            line["to"] = {"direct": "owner", "mentioned": "names owner", "broadcast": "room"}[message.addressing]
        elif message.addressees:
            line["to"] = [self._name(party) for party in message.addressees[:_MOST_ADDRESSEES]]
        if message.venue != "mail" and message.parent in self._aliases:
            line["thread"] = self._aliases[message.parent]
        if self.is_new(message):
            return line | {"new": True, "text": " ".join(self._new[message.ref].text.split())}
        return line if self._spare else line | {"text": _clip(message.text, _CONTEXT_CHARACTERS)}

    def _name(self, party: Party) -> str:
        """The alias leads, so that a sender who calls themself "owner" is still someone else."""
        return "owner" if party.is_owner else f"{self._party_aliases[party.id]} {_clip(party.name or party.id, 60)}"


def _clip(text: str, most: int = _LINE_CHARACTERS) -> str:
    return " ".join(text.split())[:most]

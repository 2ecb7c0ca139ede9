"""A batch's messages, each read once, and the exchange to which each belongs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import zip_longest

from steward_agent.triage.acts import Act
from steward_agent.triage.clauses import Sentence, read_sentences
from steward_agent.triage.names import Roll, answers_to, names_of
from steward_agent.triage.offers import find_acceptance
from steward_agent.triage.promises import find_promise
from steward_agent.triage.questions import find_question
from steward_agent.triage.requests import find_request
from steward_agent.triage.vocabulary.asking import CHASING
from steward_protocol.messages import BatchMessage, Party
from steward_protocol.quotes import holds_quote
from steward_protocol.triage import TriageBatch

LOOK_BACK = 8
"""How many earlier messages a judgement may rest on. A batch brings at least this many as context."""
LULL = timedelta(hours=4)
"""A longer silence in chat starts a new exchange."""
_IS_A_REPLY = re.compile(r"\s*[A-Za-z]{2,3} ?:")


@dataclass(frozen=True)
class Turn:
    """A message in its place."""

    message: BatchMessage
    exchange: tuple["Turn", ...]
    """The turns just before it in the same thread or run of chat, oldest first."""
    roll: Roll
    owner: Party

    @cached_property
    def sentences(self) -> list[Sentence]:
        """A mail with nothing in its body says it all in the subject."""
        message = self.message
        return read_sentences(message.text if message.text.strip() else message.quotable, self.roll)

    @cached_property
    def places(self) -> dict[Sentence, int]:
        """Where each of its sentences first stands."""
        return {sentence: place for place, sentence in reversed(list(enumerate(self.sentences)))}

    @cached_property
    def paragraphs(self) -> list[str]:
        return re.split(r"\n\s*\n", self.message.text)

    @cached_property
    def subject(self) -> list[Sentence]:
        """The subject of a mail that starts a thread and has a body too."""
        message = self.message
        is_new = message.venue == "mail" and not message.parent and not _IS_A_REPLY.match(message.subject)
        return read_sentences(message.subject[:300], self.roll)[:1] if is_new and message.text.strip() else []

    @cached_property
    def askings(self) -> list[Act]:
        pairs = zip_longest(self.sentences, self.sentences[1:])
        acts = [act for each, following in pairs if (act := find_request(each) or find_question(each, following))]
        return acts or [act for each in self.sentences[:2] if (act := find_acceptance(each, self._heard()))]

    def _heard(self) -> Iterator[Act]:
        """What the message before asked, which is not read until someone wants to know."""
        for turn in self.exchange[-1:]:
            if turn.sender != self.sender:
                yield from turn.askings

    @cached_property
    def promises(self) -> list[Act]:
        return [act for sentence in self.sentences if (act := find_promise(sentence))]

    @cached_property
    def nudges(self) -> list[Sentence]:
        """The sentences that press for something, down to a lone question mark."""
        return [each for each in self.sentences if CHASING.search(each.text) or set(each.text) == {"?"}]

    @property
    def sender(self) -> Party:
        return self.message.sender

    @property
    def is_a_circular(self) -> bool:
        """A mail to a list or a crowd."""
        return self.message.venue == "mail" and self.message.addressing == "broadcast" and not self.sender.is_owner

    def follows(self, earlier: BatchMessage) -> bool:
        """Whether it is in the same mail thread, Slack thread or run of chat as `earlier`."""
        message = self.message
        if message.venue == "mail" or (message.parent and message.parent in {earlier.ref, earlier.parent}):
            return True
        return any(turn.message.ref == earlier.ref for turn in self.exchange)

    def can_cite(self, sentence: Sentence) -> bool:
        return holds_quote(self.message.quotable, sentence.quote)


class Conversation:
    def __init__(self, batch: TriageBatch) -> None:
        self.owner = batch.owner
        self.turns: list[Turn] = []
        everyone = (party for message in batch.messages for party in (message.sender, *message.addressees))
        own_ids = {batch.owner.id, *(message.sender.id for message in batch.messages if message.sender.is_owner)}
        self.others = {party.id: party for party in everyone if not party.is_owner and party.id not in own_ids}
        for message in batch.messages:
            recent = self.turns[-LOOK_BACK:]
            people = [batch.owner, *message.addressees, *(turn.sender for turn in recent)]
            roll = Roll.of(people, chat=message.venue != "mail")
            self.turns.append(Turn(message, self._exchange(message, recent), roll, batch.owner))

    def named(self, name: str, among: list[Party]) -> Party | None:
        """Whoever is called `name`: for choice one of `among`, and one whose very name it is."""
        people = [party for party in (*among, *self.others.values()) if party.id in self.others]
        exact = (party for party in people if name in names_of(party))
        return next(exact, None) or next((party for party in people if answers_to(party, name)), None)

    def _exchange(self, message: BatchMessage, recent: list[Turn]) -> tuple[Turn, ...]:
        if message.venue == "mail":
            return tuple(recent)
        if message.parent:
            root = [turn for turn in self.turns if turn.message.ref == message.parent]
            return (*root, *(turn for turn in recent if turn.message.parent == message.parent))
        run: list[Turn] = []
        latest = message.at
        for turn in reversed(recent):
            if turn.message.parent:
                continue
            if latest - turn.message.at > LULL:
                break
            run.insert(0, turn)
            latest = turn.message.at
        return tuple(run)

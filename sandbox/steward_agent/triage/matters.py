"""An open obligation as the judge follows it through a conversation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.conversation import Turn
from steward_agent.triage.names import answers_to
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary.asking import ASKS_TO_BE_TOLD, AWAITS_AN_EVENT, ENDS_IN_A_QUESTION, LET_ME_KNOW
from steward_agent.triage.vocabulary.verbs import REPLY_VERBS
from steward_protocol.messages import Party
from steward_protocol.quotes import holds_quote
from steward_protocol.standing import may_follow_up
from steward_protocol.triage import Anchor


@dataclass(frozen=True, eq=False)
class Matter:
    anchor: Anchor
    raiser: Turn
    quote: str
    counterparty: str | None
    is_new: bool
    """It was raised in this proposal, so later context has not been read against it yet."""

    @cached_property
    def act(self) -> Act | None:
        """None when another judge raised it from words in which this one sees nothing."""
        acts = self.raiser.promises if self.anchor.kind == "promise" else self.raiser.askings
        quotes = ((act, act.sentence.quote) for act in acts)
        return next(
            (act for act, said in quotes if holds_quote(said, self.quote) or holds_quote(self.quote, said)), None
        )

    @property
    def task(self) -> str:
        return self.act.words if self.act else self.quote

    @property
    def verb(self) -> str:
        return first_word(self.task)

    @cached_property
    def things(self) -> frozenset[str]:
        """What it concerns. When its own words name nothing, the rest of its message does."""
        own = things(self.task) - self.raiser.roll.known
        return own or things(self.raiser.message.text) - self.raiser.roll.known

    @cached_property
    def wants_only_words(self) -> bool:
        """A reply is all that it takes, rather than a piece of work."""
        if self.act is None or self.anchor.kind == "promise" or AWAITS_AN_EVENT.match(self.act.words):
            return False
        asks_to_be_told = LET_ME_KNOW.match(self.act.words) or ASKS_TO_BE_TOLD.match(self.act.words)
        asks_to_be_told = asks_to_be_told or ENDS_IN_A_QUESTION.search(self.act.words)
        return self.act.form == "question" or self.verb in REPLY_VERBS | {"don't"} or bool(asks_to_be_told)

    @property
    def invites_a_yes(self) -> bool:
        """A bare yes answers it: it is a question that can be answered so, or an invitation."""
        is_open_ended = self.verb in {"how", "what", "when", "where", "which", "who", "why"}
        return (self.wants_only_words and not is_open_ended) or self.verb in {"be", "being"}

    def is_owed_by(self, party: Party) -> bool:
        if self.anchor.kind != "waiting" or party.is_owner:
            return self.anchor.kind != "waiting" and party.is_owner
        called = self.act.called if self.act else ()
        if any(answers_to(party, name) for name in called) or party.id == self.counterparty:
            return True
        if self.counterparty is None:
            return self.act is None or not self.act.names
        return self.raiser.message.venue == "mail"

    def is_owed_to(self, party: Party) -> bool:
        return party.is_owner if self.anchor.kind == "waiting" else party.id == self.counterparty

    def admits(self, action: Literal["chase", "close"], turn: Turn) -> bool:
        """Whether the message has standing, and has not been read against this matter in an earlier batch."""
        is_unread = turn.message.pending or self.is_new
        return is_unread and may_follow_up(action, turn.message, self.raiser.message, self.counterparty)

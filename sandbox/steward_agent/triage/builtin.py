"""The built-in judge: English rules and thread structure, with no model.

Messages are taken oldest first, and each is judged from what came before it and what is open at that moment. So the
result is the same whether a conversation arrives at once or a message at a time.
"""

from steward_agent.triage.acts import Act
from steward_agent.triage.audience import Listener, is_put_to_the_owner, listener
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.following import Heard, OpenMatters
from steward_agent.triage.items import item_for
from steward_agent.triage.topics import things
from steward_protocol.triage import Kind, Raised, TriageBatch, TriageProposal, Verdict


def propose(batch: TriageBatch) -> TriageProposal:
    return _Hearing(batch).proposal()


class _Hearing:
    """One pass through a batch."""

    def __init__(self, batch: TriageBatch) -> None:
        self.batch = batch
        self.conversation = Conversation(batch)
        self.matters = OpenMatters(batch)

    def proposal(self) -> TriageProposal:
        verdicts = []
        for turn in self.conversation.turns:
            self.matters.close(turn)
            kinds: tuple[Kind, ...] = ("waiting", "promise") if turn.sender.is_owner else ("ask",)
            is_read = turn.message.pending or self.matters.has_new
            raises = [raised for kind in kinds if is_read and (raised := self._judge(turn, kind))]
            if turn.message.pending:
                verdicts.append(Verdict(ref=turn.message.ref, raises=raises))
            self.matters.add(turn, raises)
        return TriageProposal(verdicts=verdicts, follow_ups=self.matters.follow_ups)

    def _judge(self, turn: Turn, kind: Kind) -> Raised | None:
        """Chase what the message repeats, and raise the most forceful of whatever else it asks or promises."""
        heard = self.matters.chase(turn, kind, self._acts(turn, kind))
        if not heard or not turn.message.pending:
            return None
        act, other = max(heard, key=lambda each: _weight(each[0]))
        return item_for(kind, act, other, turn, self.batch.priorities)

    def _acts(self, turn: Turn, kind: Kind) -> Heard:
        """The message's acts that concern the owner, each with the other party."""
        acts = [act for act in (turn.promises if kind == "promise" else turn.askings) if turn.can_cite(act.sentence)]
        if kind == "ask":
            return [(act, Listener(turn.sender)) for act in acts if is_put_to_the_owner(act, turn, self.conversation)]
        heard = [(act, listener(act, turn, self.conversation)) for act in acts if not turn.message.bulk]
        needs_an_addressee = kind == "waiting" and turn.message.venue == "mail"  # A note to self waits on nobody.
        return [(act, other) for act, other in heard if other.party or not needs_an_addressee]


def _weight(act: Act) -> tuple[int, bool]:
    """Naming something counts for as much as one step of force."""
    names_something = bool(things(act.words.partition(" ")[2]))
    return act.force + names_something, names_something

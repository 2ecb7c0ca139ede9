"""The built-in judge: rules find candidates, and a small learned model scores them.

Messages are taken oldest first, and each is judged from what came before it and what is open at that moment. So the
result is the same whether a conversation arrives at once or a message at a time.
"""

from steward_agent.triage import scorer
from steward_agent.triage.audience import Listener, listener
from steward_agent.triage.candidates import kinds_of
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.following import OpenMatters
from steward_agent.triage.items import item_for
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
            is_read = turn.message.pending or self.matters.has_new
            raises = [raised for kind in kinds_of(turn) if is_read and (raised := self._judge(turn, kind))]
            if turn.message.pending:
                verdicts.append(Verdict(ref=turn.message.ref, raises=raises))
            self.matters.add(turn, raises)
        return TriageProposal(verdicts=verdicts, follow_ups=self.matters.follow_ups)

    def _judge(self, turn: Turn, kind: Kind) -> Raised | None:
        """Chase what the message repeats, and raise the likeliest of whatever else it asks or promises."""
        scored = scorer.score(turn, kind, self.conversation)
        heard = {each.act: self._other_party(each, turn) for each in scorer.plausible(scored)}
        new = dict(self.matters.chase(turn, kind, list(heard.items())))
        scored = [each for each in scored if each.act in new or each.act not in heard]
        confidence = scorer.probability(scored)
        if not new or not turn.message.pending or confidence < scorer.MAYBE:
            return None
        best = scorer.best([each for each in scored if each.act in new])
        item = item_for(kind, best.act, new[best.act], turn, self.batch.priorities)
        judgement = {"maybe": confidence < scorer.LISTED, "confidence": round(confidence, 2), "signals": best.signals}
        return item.model_copy(update=judgement)

    def _other_party(self, scored: scorer.Scored, turn: Turn) -> Listener:
        return listener(scored.act, turn, self.conversation) if turn.sender.is_owner else Listener(turn.sender)

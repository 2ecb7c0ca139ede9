"""The built-in judge: English rules and thread structure, with no model.

Messages are taken oldest first, and each is judged from what came before it and what is open at that moment. So the
result is the same whether a conversation arrives at once or a message at a time.
"""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from steward_agent.triage.acts import Act, Force
from steward_agent.triage.audience import Listener, is_put_to_the_owner, listener
from steward_agent.triage.chasing import chases, is_new_business
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.closing import closures
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.deadlines import sets_a_deadline
from steward_agent.triage.due import due_of
from steward_agent.triage.matters import Matter
from steward_agent.triage.titles import short_name, title
from steward_agent.triage.topics import matching_priority, things
from steward_protocol.base import Citation
from steward_protocol.language.words import words
from steward_protocol.triage import Anchor, FollowUp, Kind, Raised, TriageBatch, TriageProposal, Verdict

MOST_FOLLOW_UPS = 200


def propose(batch: TriageBatch) -> TriageProposal:
    return _Hearing(batch).proposal()


class _Hearing:
    """One pass through a batch, keeping track of what is open."""

    def __init__(self, batch: TriageBatch) -> None:
        self.batch = batch
        self.conversation = Conversation(batch)
        self.open: list[Matter] = []
        self.follow_ups: list[FollowUp] = []

    def proposal(self) -> TriageProposal:
        verdicts = []
        previous = None
        for turn in self.conversation.turns:
            closed = closures(turn, self.open, previous)
            for matter, sentence in closed:
                self._follow_up("close", matter, turn, sentence)
                self.open.remove(matter)
            kinds: tuple[Kind, ...] = ("waiting", "promise") if turn.sender.is_owner else ("ask",)
            if turn.message.pending or any(matter.is_new for matter in self.open):
                answers = [sentence for matter, sentence in closed if matter.wants_only_words]
                raises = [raised for kind in kinds if (raised := self._judge(turn, kind, answers))]
                if turn.message.pending:
                    verdicts.append(Verdict(ref=turn.message.ref, raises=raises))
            self._take_up_items_raised_by(turn)
            previous = turn
        return TriageProposal(verdicts=verdicts, follow_ups=self.follow_ups[:MOST_FOLLOW_UPS])

    def _take_up_items_raised_by(self, turn: Turn) -> None:
        for item in self.batch.open_items:
            if item.anchor.ref == turn.message.ref:
                counterparty = item.counterparty.id if item.counterparty else None
                self.open.append(Matter(item.anchor, turn, item.quote, counterparty, is_new=False))

    def _judge(self, turn: Turn, kind: Kind, answers: list[Sentence]) -> Raised | None:
        """Chase what the message repeats, and raise the most forceful of whatever else it asks or promises."""
        heard = [(act, other) for act, other in self._acts(turn, kind) if not _is_advice(act, answers)]
        chasable = [matter for matter in self.open if matter.anchor.kind == kind and matter.admits("chase", turn)]
        chased = chases(turn, heard, chasable)
        for matter, sentence in chased.items():
            deadline = due_of(sentence.text, sentence, turn, kind)
            self._follow_up("chase", matter, turn, sentence, deadline.day if deadline else None)
        if chased:
            heard = [(act, other) for act, other in heard if is_new_business(act, other, turn, chasable)]
        if not heard or not turn.message.pending:
            return None
        act, other = max(heard, key=lambda each: _weight(each[0]))
        return self._raise(kind, act, other, turn)

    def _acts(self, turn: Turn, kind: Kind) -> Sequence[tuple[Act, Listener]]:
        """The message's acts that concern the owner, each with the other party."""
        acts = [act for act in (turn.promises if kind == "promise" else turn.askings) if turn.can_cite(act.sentence)]
        if kind == "ask":
            return [(act, Listener(turn.sender)) for act in acts if is_put_to_the_owner(act, turn, self.conversation)]
        heard = [(act, listener(act, turn, self.conversation)) for act in acts if not turn.message.bulk]
        needs_an_addressee = kind == "waiting" and turn.message.venue == "mail"  # A note to self waits on nobody.
        return [(act, other) for act, other in heard if other.party or not needs_an_addressee]

    def _raise(self, kind: Kind, act: Act, other: Listener, turn: Turn) -> Raised:
        deadline = due_of(act.words, act.sentence, turn, kind)
        counterparty = next((party.id for party in (other.party, *turn.message.addressees) if party), None)
        surroundings = [
            act.sentence.text,
            turn.message.quotable,
            *(each.message.quotable for each in turn.exchange[:1]),
        ]
        anchor = Anchor(ref=turn.message.ref, kind=kind)
        self.open.append(Matter(anchor, turn, act.sentence.quote, counterparty, is_new=True))
        return Raised(
            kind=kind,
            title=title(kind, act, turn, short_name(other.party) if other.party else other.name, deadline),
            quote=act.sentence.quote,
            due=deadline.day if deadline else None,
            counterparty=counterparty,
            priority=matching_priority(surroundings, self.batch.priorities),
        )

    def _follow_up(
        self, action: Literal["chase", "close"], matter: Matter, turn: Turn, sentence: Sentence, due: date | None = None
    ) -> None:
        if turn.can_cite(sentence):
            citation = Citation(ref=turn.message.ref, quote=sentence.quote)
            self.follow_ups.append(FollowUp(item=matter.anchor, action=action, citation=citation, due=due))


def _is_advice(act: Act, answers: list[Sentence]) -> bool:
    """An order given as the answer to "what should I do?" is owed to nobody."""
    is_for_the_writer = {"i", "me", "us"}.intersection(words(act.sentence.text)) or sets_a_deadline(act.words)
    is_for_the_writer = is_for_the_writer or act.words.endswith((" over", " across"))
    is_a_bare_order = act.form == "request" and act.force < Force.EXPLICIT and not act.words.startswith("make sure")
    return act.sentence in answers and is_a_bare_order and not is_for_the_writer


def _weight(act: Act) -> tuple[int, bool]:
    """Naming something counts for as much as one step of force."""
    names_something = bool(things(act.words.partition(" ")[2]))
    return act.force + names_something, names_something

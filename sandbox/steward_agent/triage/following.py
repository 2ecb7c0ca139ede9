"""Following what is open through a batch: which messages close an item, and which chase it."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from steward_agent.triage import other_threads
from steward_agent.triage.acts import Act, Force
from steward_agent.triage.chasing import Heard, chases, is_new_business
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.closing import closures
from steward_agent.triage.conversation import Turn
from steward_agent.triage.deadlines import sets_a_deadline
from steward_agent.triage.due import due_of
from steward_agent.triage.matters import Matter
from steward_protocol.base import Citation
from steward_protocol.language.words import words
from steward_protocol.standing import may_follow_up_elsewhere, may_suggest_elsewhere
from steward_protocol.triage import Anchor, FollowUp, ItemElsewhere, Kind, Raised, TriageBatch

__all__ = ["Heard", "OpenMatters"]

MOST_FOLLOW_UPS = 200


class OpenMatters:
    """For each message, oldest first: call `close`, then `chase` for each kind, then `add`."""

    def __init__(self, batch: TriageBatch) -> None:
        self._batch = batch
        self._open: list[Matter] = []
        self._elsewhere = {other_threads.as_matter(item, batch): item for item in batch.items_elsewhere}
        self._follow_ups: list[FollowUp] = []
        self._previous: Turn | None = None
        self._answers: list[Sentence] = []

    @property
    def follow_ups(self) -> list[FollowUp]:
        return self._follow_ups[:MOST_FOLLOW_UPS]

    @property
    def has_new(self) -> bool:
        """Whether this batch raised something, which even a message that was judged before may chase."""
        return any(matter.is_new for matter in self._open)

    def close(self, turn: Turn) -> None:
        """Close whatever the message settles."""
        endings = closures(turn, self._open, self._previous)
        endings |= other_threads.closures(turn, self._within_reach(turn))
        passed_on = [matter for matter, item in self._elsewhere.items() if may_suggest_elsewhere(turn.message, item)]
        endings = other_threads.passings_on(turn, passed_on) | endings
        for matter, (sentence, sure) in endings.items():
            self._follow_up("close", matter, turn, sentence, sure=sure)
            if sure:
                self._elsewhere.pop(matter, None)
                self._open = [each for each in self._open if each is not matter]
        self._answers = [each.sentence for matter, each in endings.items() if each.sure and matter.wants_only_words]

    def chase(self, turn: Turn, kind: Kind, heard: Heard) -> Heard:
        """Chase whatever the message repeats. Returns the rest of `heard`, which may raise something new."""
        heard = [(act, other) for act, other in heard if not _is_advice(act, self._answers)]
        chasable = [matter for matter in self._open if matter.anchor.kind == kind and matter.admits("chase", turn)]
        if chased := chases(turn, heard, chasable):
            heard = [(act, other) for act, other in heard if is_new_business(act, other, turn, chasable)]
        else:
            alike = {matter: item for matter, item in self._within_reach(turn).items() if item.anchor.kind == kind}
            chased, heard = other_threads.reminders(turn, heard, alike)
        for matter, sentence in chased.items():
            deadline = due_of(sentence.text, sentence, turn, kind)
            self._follow_up("chase", matter, turn, sentence, due=deadline.day if deadline else None)
        return heard

    def add(self, turn: Turn, raises: Sequence[Raised]) -> None:
        """Follow from here on what the message raises now, and what it raised in an earlier batch."""
        for raised in raises:
            anchor = Anchor(ref=turn.message.ref, kind=raised.kind)
            self._open.append(Matter(anchor, turn, raised.quote, raised.counterparty, is_new=True))
        for item in self._batch.open_items:
            if item.anchor.ref == turn.message.ref:
                counterparty = item.counterparty.id if item.counterparty else None
                self._open.append(Matter(item.anchor, turn, item.quote, counterparty, is_new=False))
        self._previous = turn

    def _within_reach(self, turn: Turn) -> dict[Matter, ItemElsewhere]:
        """The items of other conversations that this message may chase or close."""
        return {matter: item for matter, item in self._elsewhere.items() if may_follow_up_elsewhere(turn.message, item)}

    def _follow_up(
        self,
        action: Literal["chase", "close"],
        matter: Matter,
        turn: Turn,
        sentence: Sentence,
        *,
        due: date | None = None,
        sure: bool = True,
    ) -> None:
        if turn.can_cite(sentence):
            citation = Citation(ref=turn.message.ref, quote=sentence.quote)
            self._follow_ups.append(FollowUp(item=matter.anchor, action=action, citation=citation, due=due, sure=sure))


def _is_advice(act: Act, answers: list[Sentence]) -> bool:
    """An order given as the answer to "what should I do?" is owed to nobody."""
    is_for_the_writer = {"i", "me", "us"}.intersection(words(act.sentence.text)) or sets_a_deadline(act.words)
    is_for_the_writer = is_for_the_writer or act.words.endswith((" over", " across"))
    is_a_bare_order = act.form == "request" and act.force < Force.EXPLICIT and not act.words.startswith("make sure")
    return act.sentence in answers and is_a_bare_order and not is_for_the_writer

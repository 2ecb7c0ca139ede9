"""The item that an act raises: its title, its dates, its other party and its priority."""

from collections.abc import Sequence

from steward_agent.triage.acts import Act
from steward_agent.triage.audience import Listener
from steward_agent.triage.conversation import Turn
from steward_agent.triage.due import due_of
from steward_agent.triage.occasions import last_useful_day
from steward_agent.triage.titles import title
from steward_agent.triage.topics import matching_priority
from steward_protocol.triage import Kind, Raised, StatedPriority


def item_for(kind: Kind, act: Act, other: Listener, turn: Turn, priorities: Sequence[StatedPriority]) -> Raised:
    deadline = due_of(act.words, act.sentence, turn, kind)
    due = deadline.day if deadline else None
    surroundings = [act.sentence.text, turn.message.quotable, *(each.message.quotable for each in turn.exchange[:1])]
    return Raised(
        kind=kind,
        title=title(kind, act, turn, other, deadline),
        quote=act.sentence.quote,
        due=due,
        occasion=last_useful_day(kind, act, turn, due),
        counterparty=next((party.id for party in (other.party, *turn.message.addressees) if party), None),
        priority=matching_priority(surroundings, priorities),
    )

"""The order of triage: the messages from and to one person are judged oldest first, whatever their conversations.

So are the mails with one subject. An item then exists by the time that its delivery or reminder in another thread is
judged. But this leaves the newest mail to the last, so a long backlog is judged in two passes: first the conversations
of the last few days, then the rest, which is treated like any old mail that comes late.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import takewhile
from typing import NamedTuple

from steward.base.clock import DAY
from steward.boundary.proposals.backlog import Backlog
from steward.boundary.proposals.progress import PENDING, mark_pending
from steward.boundary.proposals.routing import Routing
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.jobs.triage.elsewhere import PER_MESSAGE, REACH, likeness, mail_topic, parties_of
from steward.store.home import Home
from steward_protocol.proposals import Judge

LONG_BACKLOG = {"builtin": 1000, "model": 100}
"""More messages than each judge gets through in a minute or so."""
_LATEST = 3 * DAY
_LEAST_LIKENESS = 2
_JUDGED = "FROM messages CROSS JOIN progress ON message = id AND job = 'triage' AND progress.state = 'done'"
_JUDGED_LATER = f"""
    SELECT messages.* {_JUDGED}
    WHERE at > :at AND at <= :until AND conversation != :conversation AND messages.state = 'present'
        AND iif(own, instr(addressees, json_quote(:party)), sender = :party)
    ORDER BY at LIMIT 40"""
_RAISED = """
    SELECT title, quote, counterparty, iif(venue = 'mail', subject, '') AS subject
    FROM obligations o JOIN messages m ON m.id = message WHERE message = ? AND o.id > ? AND counterparty IS NOT NULL"""


class _Place(NamedTuple):
    """A pending message, as it sorts."""

    at: float
    id: int
    conversation: str


def _queues_of(message: StoredMessage) -> list[str]:
    """Its parties, and its subject in quotation marks, so that no address can equal it."""
    topic = mail_topic(message)
    return [*parties_of(message), *([f"“{topic}”"] if topic else [])]


class TriageBacklog(Backlog):
    """When a conversation's turn comes, it gives the turn to any older message with the same person."""

    def __init__(self, home: Home, judge: Judge, routing: Routing, *, since: float, only_latest: bool = False) -> None:
        self._only_latest = only_latest
        super().__init__(home, "triage", judge, routing, since=since)
        self._places: dict[int, tuple[_Place, list[str]]] = {}
        self._by_party: dict[str, deque[_Place]] = defaultdict(deque)
        queued = {(each, conversation) for conversation, queue in self._queues.items() for each in queue}
        for row in home.db.execute(f"SELECT messages.* {PENDING} ORDER BY at, id", {"job": "triage", "since": since}):
            if (row["id"], row["conversation"]) in queued:  # Another process may have stored more since.
                self._note(messages.from_row(row))
        newest = home.db.execute(f"SELECT at {_JUDGED} ORDER BY at DESC LIMIT 1").fetchone()
        self._judged_through = newest["at"] if newest else float("-inf")
        (self._last_old_item,) = home.db.execute("SELECT coalesce(max(id), 0) FROM obligations").fetchone()

    def next_stretch(self, leased: frozenset[Hashable]) -> list[StoredMessage]:
        for _ in range(len(self._order)):
            if self._head(self._order[0]) is None:
                self._order.popleft()
                continue
            conversation = self._unblocked(self._order[0])
            if conversation not in leased and (stretch := self._stretch(self._queues[conversation])):
                if conversation != self._order[0]:
                    self._order.rotate(-1)
                return list(takewhile(lambda message: self._blocker(message.id) is None, stretch))
            self._order.rotate(-1)
        return []

    def finish(self, stretch: Sequence[StoredMessage]) -> None:
        super().finish(stretch)
        for message in stretch:
            if message.at.timestamp() < self._judged_through:
                self._look_again_after(message)

    def _load(self, since: float) -> dict[str, deque[int]]:
        queues = super()._load(since)
        if not self._only_latest:
            return queues
        db, now = self._home.db, self._home.now().timestamp()
        (newest,) = db.execute("SELECT coalesce(max(at), ?1) FROM messages WHERE at <= ?1", (now,)).fetchone()
        rows = db.execute(f"SELECT conversation {PENDING} AND NOT bulk", {"job": "triage", "since": newest - _LATEST})
        latest = {conversation for (conversation,) in rows}
        return {conversation: queue for conversation, queue in queues.items() if conversation in latest}

    def _note(self, message: StoredMessage) -> None:
        if self._routing.judge_for(message) == self._judge:
            place, parties = _Place(message.at.timestamp(), message.id, message.conversation), _queues_of(message)
            self._places[message.id] = place, parties
            for party in parties:
                self._by_party[party].append(place)

    def _is_pending(self, message_id: int) -> bool:
        values = {"job": "triage", "since": float("-inf"), "id": message_id}
        is_ours = message_id in self._places
        return is_ours and self._home.db.execute(f"SELECT 1 {PENDING} AND id = :id", values).fetchone() is not None

    def _head(self, conversation: str) -> int | None:
        """The oldest pending message of a conversation."""
        queue = self._queues.get(conversation, deque())
        while queue and not self._is_pending(queue[0]):
            queue.popleft()
        return queue[0] if queue else None

    def _blocker(self, message_id: int) -> _Place | None:
        """An older pending message of another conversation, from or to one of the same people."""
        if message_id not in self._places:
            return None
        place, parties = self._places[message_id]
        for party in parties:
            queue = self._by_party[party]
            while queue and not self._is_pending(queue[0].id):
                queue.popleft()
            for other in takewhile(lambda other: other < place, queue):
                if other.conversation != place.conversation and self._is_pending(other.id):
                    return other
        return None

    def _unblocked(self, conversation: str) -> str:
        """The conversation that must go first. Each step is to an older message, so it ends."""
        while (head := self._head(conversation)) is not None and (blocker := self._blocker(head)):
            conversation = blocker.conversation
        return conversation

    def _look_again_after(self, message: StoredMessage) -> None:
        """When old mail comes late and raises an item, judge again the few later messages that are most like it."""
        db, at = self._home.db, message.at.timestamp()
        for item in db.execute(_RAISED, (message.id, self._last_old_item)).fetchall():
            values = {"at": at, "until": min(at + REACH, self._judged_through), "party": item["counterparty"]}
            rows = db.execute(_JUDGED_LATER, values | {"conversation": message.conversation})
            later = [each for each in map(messages.from_row, rows) if item["counterparty"] in parties_of(each)]
            alike = [each for each in later if likeness(item, each) >= _LEAST_LIKENESS]
            for each in sorted(alike, key=lambda each: -likeness(item, each))[:PER_MESSAGE]:
                mark_pending(self._home, "triage", [each.id])
                self._requeue(each)

    def _requeue(self, message: StoredMessage) -> None:
        self._second_looks.add(message.id)
        self._note(message)
        for party in _queues_of(message):
            self._by_party[party] = deque(sorted(set(self._by_party[party])))
        queued = {message.id, *self._queues.get(message.conversation, ())}.intersection(self._places)
        self._queues[message.conversation] = deque(sorted(queued, key=self._places.__getitem__))
        self._order.append(message.conversation)

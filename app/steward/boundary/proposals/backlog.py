"""Messages that a job has still to judge, handed out a conversation at a time."""

from collections import deque
from collections.abc import Hashable, Sequence

from steward.base.fair_share import taking_turns
from steward.boundary.proposals.progress import PENDING
from steward.boundary.proposals.routing import Routing
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.store import audit, turns
from steward.store.home import Home
from steward_protocol.messages import MAX_TEXT
from steward_protocol.proposals import Judge

MAX_TRIES = 3
_MOST_MESSAGES = {"builtin": 40, "model": 12}
_MOST_CHARACTERS = {"builtin": 120_000, "model": 8000}


class Backlog:
    """Newest conversation first, round-robin by sender so that none is starved; within one, oldest first."""

    def __init__(self, home: Home, job: str, judge: Judge, routing: Routing, *, since: float = 0) -> None:
        self._home, self._job, self._judge, self._routing = home, job, judge, routing
        self._queues = self._load(since)
        self._order = deque(self._queues)
        self._second_looks: set[int] = set()

    def next_stretch(self, leased: frozenset[Hashable]) -> list[StoredMessage]:
        """Pending messages of one conversation that is not leased, oldest first. Empty when none is left."""
        for _ in range(len(self._order)):
            conversation = self._order[0]
            if conversation in leased:
                self._order.rotate(-1)
            elif stretch := self._stretch(self._queues[conversation]):
                return stretch
            else:
                self._order.popleft()
        return []

    def count_new(self, stretch: Sequence[StoredMessage]) -> int:
        """How many of them the owner is told of. A second look at a message is not counted."""
        return sum(message.id not in self._second_looks for message in stretch)

    def finish(self, stretch: Sequence[StoredMessage]) -> None:
        """Mark a stretch judged, in the transaction that applies its proposal. One edited meanwhile stays pending."""
        self._home.db.executemany(
            "INSERT OR REPLACE INTO progress (job, message, state) SELECT ?, id, 'done' FROM messages "
            "WHERE id = ? AND text = ?",
            [(self._job, message.id, message.text) for message in stretch],
        )
        turns.count_done(self.count_new(stretch))
        if self._order and self._order[0] == stretch[0].conversation:
            self._order.rotate(-1)

    def fail(self, stretch: Sequence[StoredMessage], reason: str) -> None:
        for message in stretch:
            (tries,) = self._home.db.execute(
                "INSERT INTO progress VALUES (:job, :id, 'retry', 1, :reason) ON CONFLICT DO UPDATE SET "
                "tries = tries + 1, reason = :reason, state = iif(tries + 1 >= :most, 'set_aside', 'retry') "
                "RETURNING tries",
                {"job": self._job, "id": message.id, "reason": reason, "most": MAX_TRIES},
            ).fetchone()
            if tries >= MAX_TRIES:
                audit.record(self._home, "message_set_aside", job=self._job, message=message.id, reason=reason)

    def _load(self, since: float) -> dict[str, deque[int]]:
        queues: dict[str, deque[int]] = {}
        last_sender: dict[str, str] = {}
        rows = self._home.db.execute(
            f"SELECT id, conversation, sender {PENDING} ORDER BY at DESC, id DESC", {"job": self._job, "since": since}
        )
        for row_id, conversation, sender in rows:
            if conversation not in queues:
                queues[conversation] = deque()
                last_sender[conversation] = sender
            queues[conversation].appendleft(row_id)
        return {each: queues[each] for each in taking_turns(queues, last_sender.__getitem__, places=1)}

    def _stretch(self, queue: deque[int]) -> list[StoredMessage]:
        stretch: list[StoredMessage] = []
        characters = 0
        while len(stretch) < min(len(queue), _MOST_MESSAGES[self._judge]):
            row = self._home.db.execute(
                f"SELECT messages.*, tries {PENDING} AND id = :id",
                {"job": self._job, "since": float("-inf"), "id": queue[len(stretch)]},
            ).fetchone()
            if row is None or self._routing.judge_for(message := messages.from_row(row)) != self._judge:
                del queue[len(stretch)]
                continue
            # A message whose batch failed is retried alone, so that a bad one cannot fail the others again.
            if row["tries"]:
                return stretch or [message]
            characters += min(len(message.text), MAX_TEXT)
            if stretch and characters > _MOST_CHARACTERS[self._judge]:
                break
            stretch.append(message)
        return stretch

"""Which mails make one thread.

Two mails are linked when they share a Message-ID, as their own or an ancestor's. A reply with no such headers is
linked to the mails of the month before that have its subject and its correspondent. Copies of one mail, which some
exports give an id for each folder, are linked by their people, subject, time and opening. A thread is whatever these
links connect, and has the key of its oldest mail, so the order of arrival changes nothing.
"""

import re
import sqlite3

from steward.base.clock import DAY
from steward.evidence.bounds import fingerprint
from steward.evidence.message import Message
from steward.evidence.phrases import key_of
from steward.store import bindings

REPLY_WINDOW = 30 * DAY
_OPENING = 200
_REPLY = "re|aw|sv|vs|antw|odp|res|rif|r|ynt|回复|答复|回覆|ответ"
_FORWARD = "fwd?|wg|tr|rv|enc|vb|转发"
_PREFIXES = re.compile(rf"(?:(?:{_REPLY}|{_FORWARD}) ?(?:\[\d+\])? ?[:：] ?|\[(?:ext|external)\]:? ?)*")
_REPLY_PREFIX = re.compile(rf"\b(?:{_REPLY})\b")
_FORWARD_PREFIX = re.compile(rf"(?:\[\w+\]:? ?)?(?:{_FORWARD}) ?[:：]")
_HOLDERS = "SELECT conversation FROM thread_keys AS k JOIN messages ON id = message WHERE key = ?1"


def thread_key(root_ref: str) -> str:
    return f"thread:{fingerprint(root_ref)}"


def topic_of(subject: str) -> str:
    """A subject in lower case, without the marks of replies and forwards."""
    return _PREFIXES.sub("", subject.casefold(), count=1)


def is_reply(subject: str) -> bool:
    prefixes = subject.casefold().removesuffix(topic_of(subject))
    return bool(_REPLY_PREFIX.search(prefixes)) and not is_forward(subject)


def without_prefixes(subject: str) -> str:
    """A subject as it was written, less its "Re:" and "Fwd:"."""
    return re.sub(f"^{_PREFIXES.pattern}", "", " ".join(subject.split()), flags=re.IGNORECASE)


def is_forward(subject: str) -> bool:
    return bool(_FORWARD_PREFIX.match(subject.casefold()))


class Links:
    """One mail's links to others."""

    def __init__(self, message: Message) -> None:
        self._message, self._at = message, message.at.timestamp()
        self.has_company = False
        """Whether `join` found other mails in its thread."""
        self._ids = {key_of(ref) for ref in (message.ref, *message.service_ids, *message.ancestors)}
        subject, topic = message.subject.casefold(), topic_of(message.subject)
        self._is_bare_reply = not message.ancestors and bool(_REPLY_PREFIX.search(subject.removesuffix(topic)))
        # Only the sender counts for incoming mail: anyone can put a name in Cc.
        people = [each.id for each in message.addressees] if message.own else [message.sender]
        trusted = topic and not (message.dmarc_failed or message.bulk)
        # Each key has a twin, its complement, that only replies without headers hold.
        self._topics = {key_of(topic, person) for person in people if person and trusted}
        if not message.dmarc_failed:
            same = (message.sender, subject, str(self._at), message.parent or "", message.text[:_OPENING])
            self._ids.add(key_of(*same, *sorted(people)))

    def join(self, db: sqlite3.Connection) -> str:
        """Merge the threads that this mail connects, and give the key of the result."""
        found = {row[0] for query in self._queries() for row in db.execute(*query)}
        self.has_company = bool(found)
        if found <= {self._message.conversation}:
            return self._message.conversation
        oldest = "SELECT min(at), conversation FROM messages WHERE conversation = ?"
        starts = [tuple(db.execute(oldest, (each,)).fetchone()) for each in found]
        winner: str = min([(self._at, self._message.conversation), *starts])[1]
        for loser in found - {winner}:
            moved = [row[0] for row in db.execute("SELECT id FROM messages WHERE conversation = ?", (loser,))]
            with bindings.changing(db, "messages", moved, "rethreaded"):
                db.execute("UPDATE messages SET conversation = ? WHERE conversation = ?", (winner, loser))
        return winner

    def record(self, db: sqlite3.Connection, row_id: int) -> None:
        keys = [*self._ids, *self._topics, *(~key for key in self._topics if self._is_bare_reply)]
        db.executemany("INSERT OR IGNORE INTO thread_keys VALUES (?, ?, ?)", [(key, self._at, row_id) for key in keys])

    def _queries(self) -> list[tuple[str, tuple[float, ...]]]:
        queries: list[tuple[str, tuple[float, ...]]] = [(f"{_HOLDERS} LIMIT 1", (key,)) for key in self._ids]
        for key in self._topics:
            # The next bare reply has gathered those after it, and the last one those before it.
            next_reply = f"{_HOLDERS} AND k.at BETWEEN ?2 AND ?3 ORDER BY k.at LIMIT 1"
            queries.append((next_reply, (~key, self._at, self._at + REPLY_WINDOW)))
            if self._is_bare_reply:
                last_reply = "SELECT coalesce(max(at), ?2) FROM thread_keys WHERE key = ~?1 AND at BETWEEN ?2 AND ?3"
                since_then = f"{_HOLDERS} AND k.at BETWEEN ({last_reply}) AND ?3"
                queries.append((since_then, (key, self._at - REPLY_WINDOW, self._at)))
        return queries

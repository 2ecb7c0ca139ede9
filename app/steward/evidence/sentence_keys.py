"""The keys of each message's sentences, so that forgetting finds a repetition without reading all the mail.

What a reply quotes of its own thread is not listed again: erasing a mail sweeps its whole thread anyway.
"""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Literal

from steward.evidence.phrases import key_of, phrases
from steward.evidence.threads import topic_of
from steward.store import turns
from steward.store.database import let_writers_in
from steward.store.home import Home

_BATCH = 500
_WAITING = """
    SELECT id, venue, conversation, parent, subject, text, rest FROM messages WHERE id IN (
        SELECT message FROM sentence_keys WHERE said IS NULL
        UNION ALL SELECT * FROM (
            SELECT id FROM messages WHERE id > (SELECT coalesce(max(message), 0) FROM sentence_keys)
            ORDER BY id LIMIT :most
        )
    ) ORDER BY id LIMIT :most"""


def catch_up(home: Home, *, may_pause: bool = False) -> None:
    while home.db.execute(_WAITING, {"most": 1}).fetchone() and not (may_pause and turns.should_pause()):
        with home.transaction() as db:
            rows = db.execute(_WAITING, {"most": _BATCH}).fetchall()
            own = {row["id"]: phrases(row["text"]) for row in rows}
            said: defaultdict[str, set[int]] = defaultdict(set)
            for row in rows:
                if row["venue"] == "mail":
                    if row["conversation"] not in said:
                        said[row["conversation"]] = _stored_for(db, row["conversation"])
                    said[row["conversation"]].update(own[row["id"]])
            db.executemany(
                "INSERT OR REPLACE INTO sentence_keys VALUES (?, ?, ?)",
                [
                    (row["id"], _packed(own[row["id"]]), _packed(_repeated(row, said[row["conversation"]])))
                    for row in rows
                ],
            )
        if len(rows) == _BATCH:
            turns.advance()
            let_writers_in()


def holding(home: Home, column: Literal["said", "repeated"], keys: set[int]) -> Iterator[int]:
    """The messages that have any of these keys."""
    catch_up(home)
    for message, packed in home.db.execute(f"SELECT message, {column} FROM sentence_keys WHERE length({column})"):
        if not keys.isdisjoint(array("q", packed)):
            yield message


def erased_keys(home: Home, erased: list[int]) -> set[int]:
    query = "SELECT key FROM erased_phrases WHERE message IN (SELECT value FROM json_each(?))"
    return {key for (key,) in home.db.execute(query, (json.dumps(erased),))}


def _stored_for(db: sqlite3.Connection, conversation: str) -> set[int]:
    rows = db.execute(
        "SELECT said FROM messages JOIN sentence_keys ON message = id WHERE conversation = ? AND said IS NOT NULL",
        (conversation,),
    )
    return {key for (packed,) in rows for key in array("q", packed)}


def _repeated(row: sqlite3.Row, said_in_thread: set[int]) -> set[int]:
    keys = phrases(row["rest"]).keys() - said_in_thread
    if row["venue"] == "mail" and row["parent"]:
        keys.add(key_of("parent", row["parent"]))
    elif row["venue"] == "mail" and (topic := topic_of(row["subject"])) != row["subject"].casefold():
        keys.add(key_of("subject", topic))
    return keys


def _packed(keys: Collection[int]) -> bytes:
    return array("q", keys).tobytes()

"""The word index. Triggers queue what is stored and drop what is erased; this module does the rest."""

import json
import re
import sqlite3
from collections.abc import Callable, Container, Iterable, Iterator
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from steward.base.meter import StatusLine
from steward.base.report import Report
from steward.evidence import messages
from steward.evidence.attachments import stored
from steward.evidence.message import StoredMessage
from steward.evidence.parts import UNNAMED
from steward.memory import claims
from steward.memory.claims import Claim
from steward.recall import shards
from steward.recall.words import PASSAGE_CHARACTERS, PLAIN_MARKS, index_words, key_words, passage_spans
from steward.store import turns
from steward.store.database import let_writers_in
from steward.store.home import Home

DERIVED_PREFIX = "search_"
"""Starts the name of every table of the index. An export leaves them out, and a restore calls `rebuild`."""

_BATCH = 500
_TELL_EVERY_SECONDS = 2
_MOST_VECTORS = 8
_MAIL_PASSAGES_EMBEDDED = (0, 3, 6)
_OLDEST_BULK_EMBEDDED = timedelta(days=90)
_SHORT_MAIL = 400
_KEY_WORDS, _KEY_WORDS_OF_BULK = 64, 16
_MAX_REST_CHARACTERS = 40_000
_LONGEST_READ_IN_PLACE = 20_000  # SQLite reads the whole text for each of its passages.
_NOT_PLAIN = re.compile(f"[^\\x00-\\x7f{PLAIN_MARKS}]")
_QUESTION = re.compile(r"\?(?!\w)|[？؟]")  # Not the one in a URL.
_FORWARD = re.compile(r"\s*fwd?\s*:", re.IGNORECASE)
_WORD_IN_A_NAME = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")  # As in Q3BoardPack.
_MATCHING = " UNION ALL ".join(f"SELECT group_concat(rowid) FROM {table}(?1)" for table in shards.TABLES)

Part = Literal["text", "rest", "claim", "names", "file"]


class Passage(NamedTuple):
    message: int | None
    claim: int | None
    part: Part
    start: int
    stop: int
    at: float
    wants_vector: bool
    heading: str
    words: str
    asks: bool = False
    attachment: int | None = None
    in_message: bool = False
    """Its words are read from the message, and `words` is empty."""


def run(home: Home) -> Report:
    """The `words` job. A search would do the same, but would have to wait for it."""
    turns.expect(home.db.execute("SELECT count(*) FROM search_pending").fetchone()[0])
    return Report(counts={"indexed": catch_up(home)})


def catch_up_before_searching(home: Home) -> None:
    """After a large import that takes a while, so it says what the wait is for."""
    (waiting,) = home.db.execute("SELECT count(*) FROM search_pending").fetchone()
    with StatusLine(log_every_seconds=_TELL_EVERY_SECONDS) as line:
        catch_up(home, lambda done: line.show(f"Indexing new messages for search: {done:,} of {max(done, waiting):,}"))


def catch_up(home: Home, on_progress: Callable[[int], object] = lambda _: None) -> int:
    """Index every message and claim that is waiting, in short transactions. Returns how many there were."""
    indexed = 0
    while home.db.execute("SELECT 1 FROM search_pending").fetchone() and not turns.should_pause():
        if indexed:
            on_progress(indexed)
            let_writers_in()
        with home.transaction() as db:
            message_ids, claim_ids = _take(db, "message"), _take(db, "claim")
            among = "claims.id IN (SELECT value FROM json_each(?))"
            for_claims = claims.select(home, among, [json.dumps(claim_ids)], wall=None)
            passages = _not_yet_indexed(home, message_ids)
            _insert(db, [*passages, *(each for claim in for_claims for each in _of_claim(claim))])
        indexed += len(message_ids) + len(claim_ids)
        turns.count_done(len(message_ids) + len(claim_ids))
        turns.advance()
    return indexed


def purge(home: Home) -> None:
    """Rewrite the shards that hold words of erased text, which FTS5 otherwise only marks as deleted."""
    if home.db.execute("SELECT holds_erased FROM search_state").fetchone()[0]:
        with home.transaction() as db:
            (bits,) = db.execute("SELECT holds_erased FROM search_state").fetchone()
            for number, table in enumerate(shards.TABLES):
                if bits & (1 << number):
                    db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
            db.execute("UPDATE search_state SET holds_erased = 0")


def rebuild(home: Home) -> None:
    """Drop the index and queue everything. The next search or `index` job fills it again."""
    with home.transaction() as db:
        db.execute("DELETE FROM search_passages")
        for table in shards.TABLES:
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
        db.execute("INSERT OR IGNORE INTO search_pending SELECT 'message', id FROM messages")
        db.execute("INSERT OR IGNORE INTO search_pending SELECT 'claim', id FROM claims")
        db.execute("UPDATE search_state SET revision = revision + 1, holds_erased = 0")


def matching(home: Home, phrases: Iterable[str]) -> str:
    """The ids, joined by commas and in no order, of the passages that hold any of these runs of `words`."""
    return ",".join(ids for (ids,) in home.db.execute(_MATCHING, (shards.any_of(phrases),)) if ids)


def words_of(home: Home, passages: list[int]) -> list[str]:
    """The words of these passages as they were written, without case or accents."""
    query = "SELECT heading || ' ' || words FROM search_words WHERE id IN (SELECT value FROM json_each(?))"
    return [word for row in home.db.execute(query, (json.dumps(passages),)) for word in index_words(row[0])]


def passage_text(home: Home, passage: int) -> tuple[str, str] | None:
    """A passage's subject (of mail only) and text as they were written. None once it has been erased."""
    row = home.db.execute(
        "SELECT iif(venue = 'mail', subject, ''), start, stop, "
        "CASE part WHEN 'text' THEN messages.text WHEN 'rest' THEN rest WHEN 'file' THEN files.text "
        "WHEN 'names' THEN attachments ELSE claims.text END, part "
        "FROM search_passages AS passages LEFT JOIN messages ON messages.id = passages.message "
        "LEFT JOIN attachments AS files ON files.id = attachment "
        "LEFT JOIN claims ON claims.id = passages.claim WHERE passages.id = ?",
        (passage,),
    ).fetchone()
    if row and row["part"] == "names":
        return row[0], f"Attached: {', '.join(json.loads(row[3]))}"
    return (row[0], row[3][row[1] : row[2]]) if row else None


def text_to_embed(home: Home, passage: int) -> str | None:
    """A long mail is embedded by its key words from this passage on, which is as good to search by and far cheaper."""
    row = home.db.execute(
        "SELECT subject, text, start, bulk FROM search_passages AS passages JOIN messages ON messages.id = message "
        "WHERE passages.id = ? AND part = 'text' AND venue = 'mail' AND length(text) > ?",
        (passage, _SHORT_MAIL),
    ).fetchone()
    if row is None:
        written = passage_text(home, passage)
        return written and "\n".join(written)
    most = _KEY_WORDS_OF_BULK if row["bulk"] else _KEY_WORDS
    return f"{row['subject']}\n{' '.join(key_words(row['text'][row['start'] :], most))}"


def _take(db: sqlite3.Connection, kind: str) -> list[int]:
    taken = db.execute(
        "DELETE FROM search_pending WHERE kind = ?1 "
        "AND id IN (SELECT id FROM search_pending WHERE kind = ?1 ORDER BY id LIMIT ?2) RETURNING id",
        (kind, _BATCH),
    )
    return [row[0] for row in taken]


def _not_yet_indexed(home: Home, message_ids: list[int]) -> list[Passage]:
    """A message is queued again when one of its files has been read, and only that file is then new."""
    rows = home.db.execute(
        "SELECT message, attachment FROM search_passages "
        "WHERE message IN (SELECT value FROM json_each(?)) AND claim IS NULL",
        (json.dumps(message_ids),),
    )
    indexed = set(map(tuple, rows))
    passages = (each for message in messages.by_id(home, message_ids) for each in _of_message(home, message))
    return [each for each in passages if (each.message, each.attachment) not in indexed]


def _of_message(home: Home, message: StoredMessage) -> Iterator[Passage]:
    if message.state != "present":
        return
    at = message.at.timestamp()
    heading = _spaced(f"{message.subject} {message.sender_name} {message.sender}")
    with_vectors = _passages_to_embed(message, home.now())
    for number, (start, stop) in enumerate(passage_spans(message.text)):
        wants_vector = number in with_vectors and bool(
            (message.venue == "mail" and message.subject) or index_words(message.text[start:stop])
        )
        asks = _QUESTION.search(message.text, start, stop) is not None
        passage = Passage(message.id, None, "text", start, stop, at, wants_vector, "" if number else heading, "", asks)
        yield _with_words(passage, message.text)
    if message.rest and not quotes_a_stored_message(home.db, message):
        # A few words above a long forward: what the message is about is in the forward.
        is_cover_note = len(message.text) < PASSAGE_CHARACTERS / 2 < len(message.rest)
        for number, (start, stop) in enumerate(passage_spans(message.rest[:_MAX_REST_CHARACTERS])):
            passage = Passage(message.id, None, "rest", start, stop, at, is_cover_note and not number, "", "")
            yield _with_words(passage, message.rest)
    if message.attachments:
        yield from _of_files(home, message)


def _passages_to_embed(message: StoredMessage, now: datetime) -> Container[int]:
    """By their numbers. Old newsletters are much of a large import, and are found by their words alone."""
    if message.bulk:
        return (0,) if now - message.at <= _OLDEST_BULK_EMBEDDED else ()
    return _MAIL_PASSAGES_EMBEDDED if message.venue == "mail" else range(_MOST_VECTORS)


def _with_words(passage: Passage, text: str) -> Passage:
    """A copy of the words is kept only where SQLite would not find the same ones in the message's text."""
    is_readable = len(text) <= _LONGEST_READ_IN_PLACE and "\0" not in text
    if is_readable and not _NOT_PLAIN.search(text, passage.start, passage.stop):
        return passage._replace(in_message=True)
    return passage._replace(words=_spaced(text[passage.start : passage.stop]))


def _of_files(home: Home, message: StoredMessage) -> Iterator[Passage]:
    """The names, and then the text. No passage runs over the end of a page, so each can be cited by one."""
    at = message.at.timestamp()
    if message.attachments != (UNNAMED,):
        names = " ".join(message.attachments)
        spaced = _spaced(f"{names} {_WORD_IN_A_NAME.sub(' ', names)}")
        yield Passage(message.id, None, "names", 0, 0, at, False, "", spaced)
    vectors_left = 0 if message.bulk else _MOST_VECTORS
    for file in stored.of_message(home, message.id):
        offset, heading = 0, _spaced(file.name)
        for page in file.text.split(stored.PAGE_END):
            for start, stop in passage_spans(page) if page else ():
                span, said = (offset + start, offset + stop), _spaced(page[start:stop])
                yield Passage(message.id, None, "file", *span, at, vectors_left > 0, heading, said, False, file.id)
                vectors_left, heading = vectors_left - 1, ""
            offset += len(page) + 1


def quotes_a_stored_message(db: sqlite3.Connection, message: StoredMessage) -> bool:
    if message.venue != "mail" or _FORWARD.match(message.subject):
        return False
    return db.execute("SELECT 1 FROM messages WHERE ref = ?", (message.parent,)).fetchone() is not None


def _of_claim(claim: Claim) -> Iterator[Passage]:
    if claim.text and claim.state != "retracted":
        at, heading = claim.said_at.timestamp(), _spaced(claim.topic)
        is_from_a_signature = claim.kind == "contact" and claim.message is not None
        for number, (start, stop) in enumerate(passage_spans(claim.text)):
            said = _spaced(claim.text[start:stop])
            wants_vector = number < _MOST_VECTORS and not is_from_a_signature
            yield Passage(claim.message, claim.id, "claim", start, stop, at, wants_vector, heading, said)


def _spaced(text: str) -> str:
    return " ".join(index_words(text))


def _insert(db: sqlite3.Connection, passages: list[Passage]) -> None:
    # Many rows to a statement, because FTS5 writes a segment for each statement.
    row = f"({', '.join('?' * len(Passage._fields))})"
    for first in range(0, len(passages), _BATCH):
        batch = passages[first : first + _BATCH]
        db.execute(
            f"INSERT INTO search_passages ({', '.join(Passage._fields)}) VALUES {', '.join([row] * len(batch))}",
            [value for passage in batch for value in passage],
        )

"""How far each job has got: what is pending, and what was set aside."""

from dataclasses import dataclass

from steward.store.home import Home

PENDING = """
    FROM pending JOIN messages USING (id, at) LEFT JOIN progress ON message = id AND progress.job = :job
    WHERE pending.job = :job AND at >= :since AND +messages.state = 'present'"""


@dataclass(frozen=True)
class SetAside:
    ref: str
    job: str
    reason: str


def count_pending(home: Home, job: str, *, since: float = 0) -> int:
    return int(home.db.execute(f"SELECT count(*) {PENDING}", {"job": job, "since": since}).fetchone()[0])


def set_aside(home: Home) -> list[SetAside]:
    rows = home.db.execute(
        "SELECT ref, job, reason FROM progress JOIN messages ON id = message "
        "WHERE progress.state != 'done' AND progress.state = 'set_aside' AND messages.state = 'present' ORDER BY at"
    )
    return [SetAside(*row) for row in rows]


def retry_set_aside(home: Home) -> int:
    with home.transaction() as db:
        return db.execute("UPDATE progress SET state = 'retry', tries = 1 WHERE state = 'set_aside'").rowcount


def skip_bulk(home: Home, job: str) -> None:
    """Mark other people's bulk mail done for a job that does not read it."""
    home.db.execute(
        "INSERT OR IGNORE INTO progress (job, message, state) SELECT job, id, 'done' "
        "FROM pending JOIN messages USING (id) WHERE job = ? AND bulk AND NOT own",
        (job,),
    )


def note_unread(home: Home, job: str, message_id: int, reason: str) -> None:
    """Record why a message that is done with could not be read in full."""
    home.db.execute(
        "UPDATE progress SET reason = ? WHERE job = ? AND message = ? AND state = 'done'", (reason, job, message_id)
    )


def mark_pending(home: Home, job: str, message_ids: list[int]) -> None:
    """Have a job read these messages again."""
    home.db.executemany("DELETE FROM progress WHERE job = ? AND message = ?", [(job, each) for each in message_ids])

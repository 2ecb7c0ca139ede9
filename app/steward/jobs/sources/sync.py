"""What a step works with while it takes a page."""

import functools

from steward.base.clock import DAY
from steward.boundary import optional_reads
from steward.evidence import intake, messages
from steward.evidence.calendar.events import Intake
from steward.evidence.calendar.version import Version
from steward.evidence.exclusions import load_exclusions
from steward.evidence.message import Message, StoredMessage
from steward.evidence.owner.identity import load_owner
from steward.jobs.sources import reach, receipts
from steward.jobs.sources.cursors import Cursors
from steward.jobs.sources.freshness import source_states
from steward.jobs.sources.queue import MAX_TRIES, Queue
from steward.jobs.sources.steps import Step
from steward.store.home import Home
from steward_protocol.pins import Pin


class Sync:
    """One run of one source."""

    def __init__(self, home: Home, pin: Pin, *, may_resume: bool = False) -> None:
        self.home, self.pin = home, pin
        self.queue, self.cursors = Queue(home, pin.source), Cursors(home, pin.source)
        owner = load_owner(home)
        self.owner_name = owner.name
        self.identities = owner.identities | ({pin.identity.user} if pin.source == "slack" else set())
        self.exclusions = load_exclusions(home)
        last = self.cursors.get("run", "")
        self.now = _believed_clock(home, last.get("at", 0))
        synced_at = next(each.synced_at for each in source_states(home) if each.name == pin.source)
        self.unread_since = int(min(self.now, synced_at.timestamp()) if synced_at else self.now)
        self.floor = max(0, min(int(self.now) - home.settings.backfill_days * DAY, self.unread_since))
        """How far back a folder or conversation is read when it is first seen."""
        recent = last.get("pin") == pin.digest and 0 <= self.now - last["at"] < home.settings.intake_minutes * 60
        self.resumes = may_resume and recent
        """Whether this only goes on with the last run's reads."""
        self._run: int = last["number"] if self.resumes else self.queue.begin_run()
        self._began_at: float = last["at"] if self.resumes else self.now
        self.cursors.update("run", "", number=self._run, at=self._began_at, pin=pin.digest)
        self.planning_for = self._run
        """The run that the page in hand was planned for. What follows from the page belongs to it too."""
        self.changes: list[tuple[int, receipts.Change]] = []
        """What the page in hand has done to the evidence."""
        self.new_events: list[int] = []
        """The rows of events that it has added."""
        self.unread_events = 0
        self.added_folders: list[str] = []
        """Those that are read for the first time, in a mailbox that has been in sync before."""
        self.was_synced = synced_at is not None

    @functools.cached_property
    def threads_since(self) -> int:
        """How far back Slack is read again. It counts from a time that Slack gave, in case the clock is ahead."""
        newest = self.home.db.execute(
            "SELECT at FROM messages WHERE collected AND venue != 'mail' ORDER BY at DESC LIMIT 1"
        ).fetchone()
        since = min(self.unread_since, int(newest[0])) if newest else self.unread_since
        return max(0, since - self.home.settings.slack_thread_days * DAY)

    @functools.cached_property
    def reads_attachments(self) -> bool:
        return optional_reads.is_allowed(self.home, "attachments")

    @functools.cached_property
    def reads_all_folders(self) -> bool:
        return not reach.is_narrow(self.home)

    def plan(self, step: Step) -> None:
        # Graph limits a mailbox as a whole, and Slack each method by itself.
        lane = step.target().partition("?")[0] if self.pin.source == "slack" else "mailbox"
        what = step.what()
        self.queue.add(
            key=step.key(), stage=step.stage(), lane=lane, run=self.planning_for, step=step.dump(), what=what
        )

    def catch_up(self, step: Step) -> None:
        """Pages that were begun in an earlier run may lack what has come since, so `step` follows their last."""
        if self.planning_for < self._run:
            self.planning_for = self._run
            self.plan(step)

    def finish(self) -> None:
        waiting = [(each, Step.load(each.step)) for each in self.queue.waiting()]
        owed = [
            each for each, step in waiting if step.finds_messages or (each.tries < MAX_TRIES and not step.in_background)
        ]
        self.queue.end_run(self._began_at, min((each.run for each in owed), default=None))

    def store(self, message: Message) -> int | None:
        """The message's row id, or None when it is excluded."""
        before = self._held(message)
        if intake.add(self.home, message, self.exclusions) == "excluded" or not (after := self._held(message)):
            return None
        if before is None:
            self.changes.append((after.id, "arrived"))
        elif (before.text, before.rest, before.state) != (after.text, after.rest, after.state):
            self.changes.append((after.id, "edited"))
        elif after.state == "present" and not receipts.has_arrived(self.home, after.id):
            self.changes.append((after.id, "confirmed"))
        if before and message.service_ids:
            self.link(message, after.id)
        return after.id

    def store_events(self, source: str, version: Version, mail: StoredMessage | None = None) -> list[int]:
        """The rows that now hold it."""
        stored = Intake(self.home, self.identities, self.exclusions).put(
            source, [version], message=mail, collected=True
        )
        self.new_events += stored.added
        return stored.added + stored.unchanged

    def link(self, message: Message, message_id: int) -> None:
        """Thread a mail that is already held by what this copy says of its conversation."""
        if self.home.db.execute(
            "SELECT 1 FROM messages WHERE id = ? AND state IN ('present', 'cleared')", (message_id,)
        ).fetchone():
            intake.link_again(self.home, message, message_id)

    def restore(self, message: Message) -> None:
        """For a mail that a fresh read has found outside Deleted Items again."""
        if intake.revive(self.home, message) and (held := self._held(message)):
            self.changes.append((held.id, "restored"))

    def erase(self, message_id: int) -> None:
        if intake.erase(self.home, [message_id], "deleted"):
            self.changes.append((message_id, "deleted"))

    def _held(self, message: Message) -> StoredMessage | None:
        ref = intake.ref_of(self.home, message)
        return messages.find(self.home, ref) if ref else None


def _believed_clock(home: Home, last_run_at: float) -> float:
    """A clock that is behind both the last run and a collected message would read back further than was allowed."""
    now = home.now().timestamp()
    if now >= last_run_at:
        return now
    (newest,) = home.db.execute("SELECT max(at) FROM messages WHERE collected AND at > ?", (now,)).fetchone()
    return min(newest or now, last_run_at)

"""Importing files. Each batch is its own transaction, so an import can be stopped and run again."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from steward.base.clock import DAY, instant
from steward.base.errors import BadInput
from steward.evidence import intake, messages, parties
from steward.evidence.attachments import storing
from steward.evidence.bounds import Unreadable
from steward.evidence.calendar.events import Intake
from steward.evidence.calendar.parts import file_events, mail_events
from steward.evidence.calendar.version import Events
from steward.evidence.discovery import FORMATS, Discovery
from steward.evidence.exclusions import load_exclusions
from steward.evidence.findings import Calendar, Failure, Finding, Skipped, WithParts
from steward.evidence.message import Message
from steward.evidence.owner.identity import Owner, load_owner
from steward.evidence.parts import Part
from steward.evidence.slack.workspace import Workspace
from steward.store import audit
from steward.store.home import Home
from steward.store.job_requests import request_judging

_BATCH_MESSAGES = 500
_BATCH_CHARACTERS = 2_000_000
_BATCH_PART_BYTES = 32_000_000
_MOST_FAILURES_NAMED = 1000


@dataclass(frozen=True)
class Imported:
    added: int
    duplicate: int
    excluded: int
    skipped: int
    failed: list[Failure]
    hints: list[str]
    events: int = 0
    """How many of those added are events from calendars."""

    @property
    def read(self) -> int:
        return self.added + self.duplicate + self.excluded + self.skipped


def import_paths(home: Home, paths: Sequence[Path], progress: Callable[[int], object] = lambda _: None) -> Imported:
    """`progress` is told now and then how many messages have been read."""
    if missing := [path for path in paths if not os.path.lexists(path)]:
        raise BadInput(f"There is no file or folder {missing[0]}. Check the path. Nothing has been imported.")
    home.check_store_daily()
    with closing(Discovery(load_owner(home))) as discovery:
        return import_findings(home, (each for path in paths for each in _findings(discovery, path)), progress)


def _findings(discovery: Discovery, path: Path) -> Iterator[Finding]:
    is_empty = True
    for finding in discovery.read(path):
        is_empty = is_empty and isinstance(finding, Workspace)
        yield finding
    if is_empty:
        yield Failure(str(path), f"It holds no messages. {FORMATS}")


def import_findings(home: Home, findings: Iterable[Finding], progress: Callable[[int], object]) -> Imported:
    """When `progress` is called, all that has been found so far is stored."""
    run = _Run(home, load_owner(home), progress)
    for finding in findings:
        run.take(finding)
    run.store()
    counts = {name: run.counts[name] for name in ("added", "duplicate", "excluded", "skipped")}
    if counts["added"] or run.failures:
        audit.record(home, "files_imported", failed=run.failures, **counts)
    if counts["added"]:
        request_judging(home)
    if unnamed := run.failures - len(run.failed):
        run.failed.append(Failure(f"{unnamed:,} more", f"Only the first {_MOST_FAILURES_NAMED:,} are named."))
    return Imported(**counts, failed=run.failed, hints=run.hints(), events=run.events)


class _Run:
    def __init__(self, home: Home, owner: Owner, progress: Callable[[int], object]) -> None:
        self._home, self._owner, self._progress = home, owner, progress
        self._disowned = 0
        self._exclusions = load_exclusions(home)
        self._events = Intake(home, owner.identities, self._exclusions)
        self._batch: list[tuple[Message, tuple[Part, ...]]] = []
        self._characters = self._part_bytes = 0
        self._newest = 0.0
        self._has_own: dict[str, bool] = {}
        self.counts: Counter[str] = Counter()
        self.failed: list[Failure] = []
        self.failures = self.events = 0

    def take(self, finding: Finding) -> None:
        if isinstance(finding, Message):
            self._queue(finding, ())
        elif isinstance(finding, WithParts):
            self._queue(finding.message, finding.parts)
        elif isinstance(finding, Calendar):
            self._take_calendar(finding)
        elif isinstance(finding, Skipped):
            self.counts["skipped"] += 1
        elif isinstance(finding, Failure):
            self.failures += 1
            if self.failures <= _MOST_FAILURES_NAMED:
                self.failed.append(finding)
        else:
            parties.record_slack_users(self._home, finding)

    def _take_calendar(self, calendar: Calendar) -> None:
        try:
            events = file_events(calendar.part)
        except Unreadable as error:
            return self.take(Failure(calendar.where, str(error)))
        with self._home.transaction():
            stored = self._events.put(str(Path(calendar.where).absolute()), events.versions)
        self.events += len(stored.added)
        self.counts.update(added=len(stored.added), duplicate=len(stored.unchanged), excluded=stored.excluded)
        if not (events.versions or events.faults):
            self.take(Failure(calendar.where, "It is a calendar with no events. Tasks and journals are not read."))
        return self._name_faults(calendar.where, events)

    def _take_invitations(self, ref: str, parts: Sequence[Part]) -> None:
        events = mail_events(parts)
        if (events.versions or events.faults) and (mail := messages.get(self._home, ref)).state == "present":
            self._events.put(ref, events.versions, message=mail)
            self._name_faults(f"{mail.origin}, {ref}", events)

    def _name_faults(self, where: str, events: Events) -> None:
        for name, reason in events.faults:
            self.take(Failure(f"{where}, {name}", reason))

    def _queue(self, message: Message, parts: tuple[Part, ...]) -> None:
        self._batch.append((message, parts))
        self._characters += len(message.text) + len(message.rest)
        self._part_bytes += sum(part.held_bytes for part in parts)
        if (
            len(self._batch) >= _BATCH_MESSAGES
            or self._characters >= _BATCH_CHARACTERS
            or self._part_bytes >= _BATCH_PART_BYTES
        ):
            self.store()

    def store(self) -> None:
        """The write lock is held only here, and is free while the next batch is parsed."""
        with self._home.transaction():
            for message, parts in self._batch:
                outcome = intake.add(self._home, message, self._exclusions)
                self.counts[outcome] += 1
                if outcome != "excluded":
                    self._newest = max(self._newest, 0 if message.undated else message.at.timestamp())
                    self._disowned += message.sender in self._owner.identities and not message.own
                    service = "mail" if message.venue == "mail" else "slack"
                    self._has_own[service] = message.own or self._has_own.get(service, False)
                    if parts and (ref := intake.ref_of(self._home, message)):
                        self._take_invitations(ref, parts)
                        storing.take_parts(self._home, ref, message, parts)
        self._batch, self._characters, self._part_bytes = [], 0, 0
        self._progress(self.counts.total())

    def hints(self) -> list[str]:
        hints = []
        days, age = self._home.settings.triage_days, (self._home.now().timestamp() - self._newest) / DAY
        if self._newest and days < age:
            hints.append(
                f"Nothing here is newer than {days} days (the latest is from {instant(self._newest):%Y-%m-%d}), so it "
                f"can be searched but will not reach your list. To widen that: STEWARD_TRIAGE_DAYS={int(age) + 30} "
                f"steward run, or set triage_days in {self._home.path / 'config.toml'}."
            )
        for service, what, identity in (("mail", "mails", "ADDRESS"), ("slack", "Slack messages", "SLACK_MEMBER_ID")):
            if self._has_own.get(service) is False and not self._held_own(service):
                hints.append(
                    f"None of these {what} is yours, so Steward cannot see what you promised or answered. If some "
                    f"should be, say who you are on the Set up page or by `steward init --me {identity}`, "
                    "and import again."
                )
        if self._disowned:
            hints.append(
                f"Mail from your address that lay in an inbox or failed DMARC ({self._disowned:,} here) is not counted "
                "as yours, since anyone can write that From line. Import your sent folder too."
            )
        return hints

    def _held_own(self, service: str) -> bool:
        """Whether an earlier import found the owner there. If so, a day on which they wrote nothing is no mistake."""
        query = "SELECT 1 FROM messages WHERE own AND (venue = 'mail') = ? LIMIT 1"
        return self._home.db.execute(query, (service == "mail",)).fetchone() is not None

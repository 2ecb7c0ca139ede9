"""One source's part in a run: which read is due, and what each answer or fault leads to."""

import json
import re
import secrets
from collections import Counter
from dataclasses import replace
from typing import Any

from steward.boundary.proposals.work import Offer
from steward.jobs.sources import receipts
from steward.jobs.sources.outlook import folders
from steward.jobs.sources.pacing import Pacing
from steward.jobs.sources.pages import FORGERIES, check_page
from steward.jobs.sources.queue import Queued
from steward.jobs.sources.registry import Connection
from steward.jobs.sources.slack import conversations
from steward.jobs.sources.steps import Reply, Step, Unread, mark_of
from steward.jobs.sources.sync import Sync
from steward.store.home import Home
from steward_protocol.collect import CollectBatch, CollectProposal, Page
from steward_protocol.reads import MAX_TARGET, Read

MAX_READS_IN_A_RUN = 10_000
MAX_PAGES_WITH_NOTHING_NEW = 100
"""In a row. A few empty pages are normal, so the series keeps its place for the next run."""
_MAX_SAME_READS = 5
_MAX_OVERSIZED = 10  # Each may have taken a whole timeout.
_BEGIN = {"outlook": folders.begin, "slack": conversations.begin}
_PAGE_SIZE = {"outlook": 50, "slack": 200}
_SLACK_STATUS = {"ratelimited": 429, "service_unavailable": 503, "internal_error": 500, "fatal_error": 500}
_HOST_OF_LINK = re.compile(r"\w+://(?:[^/?#]*@)?([\w.:-]{1,100})", re.ASCII)


class Reading:
    def __init__(self, home: Home, connection: Connection, policy: str) -> None:
        self.source = connection.pin.source
        self.pacing = Pacing(home, self.source)
        self.reads = self.pages_taken = 0
        self.changes: Counter[str] = Counter()
        self.halted: str | None = None
        """`refused`, `unreachable`, or one of FORGERIES."""
        self.restarts: list[Queued] = []
        """The reads that were given up for a fresh start, each with its reason."""
        self._home, self._policy, self._sequence = home, policy, connection.last_sequence
        self._page_size = _PAGE_SIZE[self.source]
        self._oversized = 0
        self._put_off: set[int] = set()
        self._suspects: list[tuple[Queued, str]] = []
        self._answered: Counter[str] = Counter()
        self._pages_seen: set[str] = set()
        self._nothing_new: Counter[str] = Counter()
        with home.transaction():
            # Slack takes a read for each conversation. Were all planned anew after every wait, they might never end.
            self.sync = Sync(home, connection.pin, may_resume=self.source == "slack" and self.pacing.was_throttled)
            for queued in self.sync.queue.waiting():
                if not Step.load(queued.step).is_wanted(self.sync):
                    self.sync.queue.remove(queued)
            if not self.sync.resumes:
                _BEGIN[self.source](self.sync)

    def due(self) -> Queued | None:
        """The read that can be made soonest, unless that is too long to wait."""
        if self.halted or self.reads >= MAX_READS_IN_A_RUN:
            return None
        due = [each for each in self.sync.queue.due(self._put_off) if self.pacing.is_worth_waiting(each.lane)]
        return min(due, key=lambda each: self.pacing.seconds_left(each.lane), default=None)

    def offer(self, queued: Queued) -> Offer:
        read = Read(
            source=self.source,
            target=Step.load(queued.step).target()[:MAX_TARGET],
            page_size=self._page_size,
            pin=self.sync.pin.digest,
            challenge=secrets.token_hex(16),
        )
        return Offer(
            key=self.source,
            batch=CollectBatch(read=read),
            messages=(),
            apply=lambda untrusted: self._apply(queued, read, CollectProposal.model_validate(untrusted)),
            failed=lambda reason: self._failed(queued, reason),
        )

    def finish(self) -> None:
        """A server's error is a read's own fault only if other reads went well. Otherwise it is an outage."""
        with self._home.transaction():
            for queued, reason in self._suspects if self.pages_taken else ():
                if queued.tries:  # It has failed in an earlier run too, so its link may be what the server chokes on.
                    self._start_afresh(queued, reason)
                self.sync.queue.count_try(self._in_place_of(queued), reason)
            self.sync.finish()
            receipts.drop_passing(self._home)
        if self._suspects and not self.pages_taken:
            self.halted = self.halted or "unreachable"

    def _apply(self, queued: Queued, read: Read, untrusted: CollectProposal) -> None:
        self.reads += 1
        if untrusted.page:
            self._take_page(queued, read, untrusted.page)
        elif untrusted.fault in ("refused", "unreachable"):
            self.halted = untrusted.fault
        elif untrusted.fault == "rate_limited":
            self.pacing.hold(queued.lane, untrusted.retry_after)
        elif untrusted.fault in ("too_large", "too_slow"):
            self._ask_for_less(queued, "the answer is too large or too slow")
        elif untrusted.fault == "redirected":
            self._recover(queued, "the answer was a redirect, which is never followed")
        elif link := _HOST_OF_LINK.match(read.target):
            self._recover(queued, f"the broker does not allow its link to {link[1]}")
        else:
            self._recover(queued, "the broker does not allow this read")

    def _take_page(self, queued: Queued, read: Read, untrusted_page: Page) -> None:
        sync = self.sync
        receipt = check_page(untrusted_page, due=read, pin=sync.pin, policy=self._policy, last_sequence=self._sequence)
        reply = Reply(receipt.status, _object_in(untrusted_page.body))
        status = _SLACK_STATUS.get(str(reply.data.get("error")), reply.status)
        sync.changes, sync.new_events = [], []
        if status in (429, 503):
            self.pacing.hold(queued.lane, receipt.retry_after)
        elif status == 504:
            self._ask_for_less(queued, "the service timed out")
        elif status >= 500:
            self._suspect(queued, f"the service answered with an error ({status})")
        else:
            self.pacing.release(queued.lane)
            self._take_reply(queued, read, reply)
        receipts.keep(self._home, receipt, untrusted_page.receipt, sync.changes, sync.new_events)
        self._sequence = receipt.sequence
        self.changes.update(change for _, change in sync.changes)
        self.changes.update("events" for _ in sync.new_events)

    def _take_reply(self, queued: Queued, read: Read, reply: Reply) -> None:
        self._answered[read.target] += 1
        if self._answered[read.target] > _MAX_SAME_READS:
            return self._recover(queued, "its pages go round in a circle")
        if self._count_pages_with_nothing_new(queued, reply) > MAX_PAGES_WITH_NOTHING_NEW:
            return self._count_try(queued, f"{MAX_PAGES_WITH_NOTHING_NEW} pages in a row held nothing new")
        try:
            with self._home.transaction():
                self.sync.queue.remove(queued)
                self.sync.planning_for = queued.run
                Step.load(queued.step).take(self.sync, reply)
        except Unread as unread:
            self.sync.changes, self.sync.new_events = [], []
            return self._recover(queued, str(unread))
        self.pages_taken += 1
        return None

    def _count_pages_with_nothing_new(self, queued: Queued, reply: Reply) -> int:
        series = queued.key if self.source == "outlook" else queued.what  # Slack's keys change with each page.
        mark = mark_of([series, *(each for each in reply.data.values() if isinstance(each, list))])
        self._nothing_new[series] = self._nothing_new[series] + 1 if mark in self._pages_seen else 0
        self._pages_seen.add(mark)
        return self._nothing_new[series]

    def _recover(self, queued: Queued, reason: str) -> None:
        if not self._start_afresh(queued, reason):
            self._count_try(queued, reason)

    def _start_afresh(self, queued: Queued, reason: str, *, oversized: bool = False) -> bool:
        """Once in a run for each series. It only reads again, so an unsigned fault may cause it."""
        step = Step.load(queued.step).afresh(oversized=oversized)
        if step is None or any(each.key == queued.key for each in self.restarts):
            return False
        self.restarts.append(replace(queued, reason=reason))
        self.sync.queue.remove(queued)
        self.sync.planning_for = queued.run
        step.begin(self.sync)
        return True

    def _in_place_of(self, queued: Queued) -> Queued:
        return next(each for each in [*self.sync.queue.waiting(queued.key), queued] if each.key == queued.key)

    def _failed(self, queued: Queued, reason: str) -> None:
        if reason in FORGERIES:
            self.halted = reason
        else:
            self._suspect(queued, f"the collector failed on it ({reason})")

    def _ask_for_less(self, queued: Queued, reason: str) -> None:
        self._oversized += 1
        if self._oversized > _MAX_OVERSIZED:
            self.halted = "unreachable"
        elif self._page_size == 1 or not Step.load(queued.step).is_paged:
            self._page_size = _PAGE_SIZE[self.source]
            if not self._start_afresh(queued, reason, oversized=True):
                self._suspect(queued, reason)
        else:
            self._page_size = max(1, self._page_size // 5)

    def _suspect(self, queued: Queued, reason: str) -> None:
        self._put_off.add(queued.turn)
        self._suspects.append((queued, reason))

    def _count_try(self, queued: Queued, reason: str) -> None:
        """One try a run: the next is likelier to go well after a while."""
        self._put_off.add(queued.turn)
        self.sync.queue.count_try(queued, reason)


def _object_in(body: str) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}

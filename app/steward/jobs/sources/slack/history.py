"""Reading a conversation and its threads.

Slack has no feed of changes, and a reply does not bring its parent forward. So recent history is read again each time,
for edits and for threads whose `latest_reply` has moved.
"""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from steward.base.clock import DAY
from steward.evidence import messages
from steward.evidence.bounds import Unreadable
from steward.evidence.message import Venue
from steward.evidence.slack.fields import slack_message, slack_ref
from steward.evidence.slack.workspace import Channel, text_in
from steward.jobs.sources.slack import answers, people
from steward.jobs.sources.steps import Reply, Reread, Step, Unread, mark_of
from steward.jobs.sources.sync import Sync

_TS = re.compile(r"\d{1,10}\.\d{1,9}", re.ASCII)
# Slack pages from the newest end only when `latest` is sent. The time of day will not do, as the clock may be behind.
_NO_END = "9999999999"


def follow(sync: Sync, channel: Channel) -> None:
    """Plan the next look at a conversation."""
    place = (channel.id, channel.name, channel.venue, "".join(channel.members[:1]))
    cursor = sync.cursors.get("conversation", channel.id)
    lookback = sync.threads_since
    if cursor and "newest_first" not in cursor:  # It was paged from the oldest end, which could leave gaps.
        sync.queue.drop(f"history:{channel.id}:")
        sync.cursors.update("conversation", channel.id, newest_first=True)
        sync.plan(History(*place, oldest=str(min(cursor["floor"], lookback))))
    unfinished = [Step.load(each.step) for each in sync.queue.waiting(f"history:{channel.id}:")]
    if "floor" not in cursor or sync.floor < cursor["floor"]:  # New, or the owner has widened backfill_days.
        newest = cursor.get("newest", str(sync.floor))
        sync.cursors.update("conversation", channel.id, floor=sync.floor, newest=newest, newest_first=True)
        sync.plan(History(*place, oldest=str(min(sync.floor, lookback))))
    elif not unfinished:
        sync.plan(History(*place, oldest=min(cursor["newest"], str(lookback), key=Decimal)))
    elif all(isinstance(each, History) and (each.cursor or each.latest) for each in unfinished):
        sync.plan(History(*place, oldest=cursor["newest"]))  # What is new does not wait for a backfill.
    for root, thread in sync.cursors.all(f"thread:{channel.id}").items():
        if Decimal(thread["latest"]) < lookback:
            sync.cursors.drop(f"thread:{channel.id}", root)
        elif Decimal(root) <= lookback:  # Still going, though history no longer reaches its root.
            sync.plan(Thread(*place, root=root))


def stop_following(sync: Sync, channel: str) -> None:
    """Its place is dropped with its reads, so that if it comes back, an unfinished backfill is made again."""
    sync.queue.drop(f"history:{channel}:")
    sync.queue.drop(f"thread:{channel}:")
    sync.cursors.drop("conversation", channel)
    for root in sync.cursors.all(f"thread:{channel}"):
        sync.cursors.drop(f"thread:{channel}", root)


@dataclass(frozen=True)
class _InConversation(Step):
    channel: str
    name: str
    venue: Venue
    partner: str
    oldest: str = ""
    cursor: str = ""
    reached: str = ""
    """The furthest `ts` so far, from which to go on if the cursor expires."""

    def is_wanted(self, sync: Sync) -> bool:
        chosen = self.venue != "channel" or self.channel in sync.pin.channels
        return chosen and not sync.exclusions.covers_channel(self.channel, self.name)

    def what(self) -> str:
        return f"#{self.name}" if self.venue == "channel" else f"the conversation {self.channel}"

    def _store(self, sync: Sync, entries: list[Any]) -> bool:
        """False, with nothing stored, when the page must wait for somebody's name."""
        directory = people.Directory(sync)
        workspace = people.workspace(sync, directory)
        channel = Channel(self.channel, self.name, self.venue, (self.partner,) if self.partner else ())
        readable = []
        for entry in entries:
            try:
                raw = entry if isinstance(entry, dict) else {}
                readable.append((raw, slack_message(raw, channel, workspace, origin="slack", collected=True)))
            except Unreadable:
                sync.plan(Reread(self.target(), self.what(), mark_of(entry)))
        if directory.strangers:
            for user in sorted(directory.strangers):
                people.look_up(sync, user)
            sync.plan(self)
            return False
        for raw, message in readable:
            if message:
                sync.store(message)
            elif raw.get("subtype") == "tombstone" and (
                held := messages.find(sync.home, slack_ref(self.channel, _ts(raw)))
            ):
                sync.erase(held.id)
        return True


@dataclass(frozen=True)
class History(_InConversation):
    finds_messages = True

    latest: str = ""

    def key(self) -> str:
        return f"history:{self.channel}:{self.oldest}:{self.latest}:{self.cursor}"

    def target(self) -> str:
        span = {"oldest": self.oldest, "latest": self.latest or _NO_END, "cursor": self.cursor}
        return answers.call("conversations.history", channel=self.channel, **span)

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) == "invalid_cursor":
            return sync.plan(replace(self, latest=self.reached, cursor=""))
        if answers.error_of(reply) == "channel_not_found":
            if self.venue == "channel":
                raise Unread("it is gone, or you have left it: run `steward connect slack --keep-token`")
            return None  # Slack lists some direct conversations, with people who have left, that it will not open.
        entries = answers.listed(reply, "messages")
        place = sync.cursors.get("conversation", self.channel)
        if not self._store(sync, [each for each in entries if not _ts(each) or Decimal(_ts(each)) >= place["floor"]]):
            return None
        for entry in filter(_ts, entries):
            self._follow_thread(sync, entry, place["floor"])
        seen = sorted(filter(None, map(_ts, entries)), key=Decimal)
        sync.cursors.update("conversation", self.channel, newest=max([place["newest"], *seen], key=Decimal))
        if cursor := answers.next_cursor(reply):
            sync.plan(replace(self, cursor=cursor, reached=seen[0] if seen else self.reached))
        elif reply.data.get("has_more") and seen:
            sync.plan(replace(self, latest=seen[0], cursor="", reached=seen[0]))
        return None

    def _follow_thread(self, sync: Sync, entry: dict[str, Any], floor: int) -> None:
        """`entry` may be a root, or a reply that was also sent to the channel and may have a far older root."""
        root = _ts(entry, "thread_ts") or _ts(entry)
        latest = _ts(entry, "latest_reply") if root == _ts(entry) else _ts(entry)
        if not latest or Decimal(latest) < floor:
            return
        known = sync.cursors.get(f"thread:{self.channel}", root).get("latest", "0")
        # An edit to a reply shows nowhere in history. Most come soon after it is written.
        if Decimal(latest) > min(Decimal(known), Decimal(sync.now - DAY)):
            sync.plan(Thread(self.channel, self.name, self.venue, self.partner, root=root))


@dataclass(frozen=True, kw_only=True)
class Thread(_InConversation):
    root: str

    def key(self) -> str:
        return f"thread:{self.channel}:{self.root}"

    def what(self) -> str:
        return f"the thread {slack_ref(self.channel, self.root)}"

    def target(self) -> str:
        span = {"oldest": self.oldest, "latest": self.oldest and _NO_END, "cursor": self.cursor}
        return answers.call("conversations.replies", channel=self.channel, ts=self.root, **span)

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) == "invalid_cursor":
            return sync.plan(replace(self, oldest=self.reached, cursor=""))
        if answers.error_of(reply) in ("thread_not_found", "channel_not_found"):
            return sync.cursors.drop(f"thread:{self.channel}", self.root)
        entries = answers.listed(reply, "messages")
        if not self._store(sync, entries):
            return None
        reached = max(filter(None, [self.root, self.reached, *map(_ts, entries)]), key=Decimal)
        if cursor := answers.next_cursor(reply):
            return sync.plan(replace(self, cursor=cursor, reached=reached))
        return sync.cursors.update(f"thread:{self.channel}", self.root, latest=reached)


def _ts(entry: object, name: str = "ts") -> str:
    """Kept as text: as a float, it would lose its last digits."""
    text = text_in(entry, name) if isinstance(entry, dict) else ""
    return text if _TS.fullmatch(text) else ""

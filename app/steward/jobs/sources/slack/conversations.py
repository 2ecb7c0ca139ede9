"""Which Slack conversations are read: every direct one, and the channels that the owner chose."""

from collections.abc import Sequence
from dataclasses import dataclass

from steward.evidence.slack.workspace import Channel, read_channel
from steward.jobs.sources.slack import answers, history, people
from steward.jobs.sources.steps import Reply, Step
from steward.jobs.sources.sync import Sync


def begin(sync: Sync) -> None:
    people.begin(sync)
    sync.plan(DirectConversations())
    for channel, name in sync.pin.channels.items():
        _follow(sync, Channel(channel, name, "channel"))


@dataclass(frozen=True)
class DirectConversations(Step):
    finds_messages = True

    cursor: str = ""
    listed: Sequence[str] = ()
    """The conversations on earlier pages."""

    def key(self) -> str:
        return "conversations"

    def what(self) -> str:
        return "the list of your direct messages"

    def target(self) -> str:
        return answers.call("users.conversations", types="im,mpim", cursor=self.cursor)

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) == "invalid_cursor":
            return sync.plan(DirectConversations())
        listed = [*self.listed]
        for raw in answers.listed(reply, "channels"):
            if isinstance(raw, dict) and (channel := read_channel(raw)).id.isalnum():
                listed.append(channel.id)
                _follow(sync, channel)
        if cursor := answers.next_cursor(reply):
            return sync.plan(DirectConversations(cursor, listed))
        for gone in sync.cursors.all("conversation").keys() - {*listed, *sync.pin.channels}:
            history.stop_following(sync, gone)
        return sync.catch_up(DirectConversations()) if self.cursor else None


def _follow(sync: Sync, channel: Channel) -> None:
    if sync.exclusions.covers_channel(channel.id, channel.name):
        history.stop_following(sync, channel.id)
    else:
        history.follow(sync, channel)

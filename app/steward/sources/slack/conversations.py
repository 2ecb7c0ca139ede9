"""Which Slack conversations are read: every direct one, and the channels that the owner chose."""

from dataclasses import dataclass

from steward.evidence.slack.workspace import Channel, read_channel
from steward.sources.slack import answers, history, people
from steward.sources.steps import Reply, Step
from steward.sources.sync import Sync


def begin(sync: Sync) -> None:
    people.begin(sync)
    sync.plan(DirectConversations())
    for channel, name in sync.pin.channels.items():
        _follow(sync, Channel(channel, name, "channel"))


@dataclass(frozen=True)
class DirectConversations(Step):
    cursor: str = ""

    def key(self) -> str:
        return "conversations"

    def what(self) -> str:
        return "the list of your direct messages"

    def target(self) -> str:
        return answers.call("users.conversations", types="im,mpim", cursor=self.cursor)

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) == "invalid_cursor":
            return sync.plan(DirectConversations())
        for raw in answers.listed(reply, "channels"):
            if isinstance(raw, dict) and (channel := read_channel(raw)).id.isalnum():
                _follow(sync, channel)
        if cursor := answers.next_cursor(reply):
            sync.plan(DirectConversations(cursor))
        return None


def _follow(sync: Sync, channel: Channel) -> None:
    if not sync.exclusions.covers_channel(channel.id, channel.name):
        history.follow(sync, channel)

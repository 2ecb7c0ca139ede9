"""A Slack export: listings at its root, and a folder of day files for each conversation."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from unicodedata import normalize

from steward.evidence.bounds import MAX_JSON_BYTES, Unreadable
from steward.evidence.findings import Failure, Finding, Skipped
from steward.evidence.message import Venue
from steward.evidence.slack.fields import slack_message
from steward.evidence.slack.workspace import Channel, Workspace, list_in, read_channel, read_users, text_in
from steward.evidence.tree import File, join, repaired_name
from steward_protocol.language.charsets import decode

_CONVERSATIONS: dict[str, Venue] = {
    "channels.json": "channel",
    "groups.json": "channel",
    "mpims.json": "group",
    "dms.json": "dm",
}
_USERS = ("org_users.json", "users.json")
LISTINGS = frozenset((*_CONVERSATIONS, *_USERS, "usergroups.json"))
DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_DM_ID = re.compile(r"D[A-Z0-9]{2,}")


class Export:
    def __init__(self, identities: frozenset[str]) -> None:
        self._workspace = Workspace(identities, {})
        self._channels: dict[str, Channel] = {}
        self._lost_listing = False

    def read_listings(self, files: Iterable[File]) -> Iterator[Finding]:
        """A Grid export has listings at its root, and more in each workspace's folder."""
        listed: dict[str, list[Mapping[str, Any]]] = {name: [] for name in LISTINGS}
        for file in files:
            try:
                listed[file.parts[-1]] = [
                    each for each in _array(file) if isinstance(each, dict) and text_in(each, "id")
                ]
            except Unreadable as error:
                self._lost_listing |= file.parts[-1] in _CONVERSATIONS
                yield Failure(file.where, str(error))
        channels = [read_channel(raw, venue) for name, venue in _CONVERSATIONS.items() for raw in listed[name]]
        self._channels |= {normalize("NFC", key): each for each in channels for key in (each.id, each.name) if key}
        identities = self._workspace.identities
        groups = [
            group for group in listed["usergroups.json"] if any(me in list_in(group, "users") for me in identities)
        ]
        self._workspace = Workspace(
            identities,
            users={**self._workspace.users, **read_users(raw for name in _USERS for raw in listed[name])},
            owner_groups=self._workspace.owner_groups | {group["id"] for group in groups},
            channel_names={channel.id: channel.name for channel in self._channels.values()},
        )
        yield self._workspace

    def read_day(self, file: File) -> Iterator[Finding]:
        channel = self._channel(normalize("NFC", file.parts[-2]))
        for number, raw in enumerate(_array(file), 1):
            try:
                if not isinstance(raw, dict):
                    raise Unreadable("It is not a JSON object.")
                yield slack_message(raw, channel, self._workspace, origin=file.where) or Skipped()
            except Unreadable as error:
                yield Failure(f"{file.where}, message {number}", str(error))

    def _channel(self, folder: str) -> Channel:
        for name in (folder, normalize("NFC", repaired_name(folder))):
            if name in self._channels:
                return self._channels[name]
        if self._lost_listing:
            # Under a made-up id, its messages would escape exclusion by id, and come in again with the real one.
            raise Unreadable("The listing that gives its channel's id could not be read. Mend that, and import again.")
        if _DM_ID.fullmatch(folder):
            return Channel(folder, "", "dm")
        return Channel(folder, folder, "group" if folder.startswith("mpdm-") else "channel")


def _array(file: File) -> list[Any]:
    try:
        content = json.loads(decode(join(file.blocks(), MAX_JSON_BYTES)), strict=False)
    except RecursionError:
        raise Unreadable("Its JSON is nested too deeply to be Slack's.") from None
    except ValueError as error:
        raise Unreadable(f"It is not valid JSON ({error}). Export it again.") from None
    if not isinstance(content, list):
        raise Unreadable("It is not a JSON array, as the files of a Slack export are. Export it again.")
    return content

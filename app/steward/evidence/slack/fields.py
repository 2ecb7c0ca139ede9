"""From a raw Slack message, whether an export or the API gave it, to a message."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from steward.evidence.bounds import Unreadable
from steward.evidence.message import Addressee, Addressing, Message
from steward.evidence.notifications import calls_on_the_owner
from steward.evidence.slack.markup import words_of
from steward.evidence.slack.workspace import Channel, User, Workspace, object_in, read_user, text_in

_TS = re.compile(r"\d{1,10}(?:\.\d{1,9})?", re.ASCII)
_NOTICE = re.compile(
    r"(?:channel|group)_\w+|bot_(?:add|remove|enable|disable)|(?:un)?pinned_item|tombstone|message_deleted|joiner_\w+"
)


def slack_ref(channel_id: str, ts: str) -> str:
    return f"slack:{channel_id}:{ts}"


def slack_message(
    raw: Mapping[str, Any], channel: Channel, workspace: Workspace, *, origin: str, collected: bool = False
) -> Message | None:
    """None for what nobody wrote: joins and other notices, tombstones, and messages without words."""
    if raw.get("subtype") == "message_changed":
        raw = object_in(raw, "message") or raw
    if _NOTICE.fullmatch(text_in(raw, "subtype")):
        return None
    ts, root = text_in(raw, "ts"), text_in(raw, "thread_ts")
    if not _TS.fullmatch(ts):
        raise Unreadable('It has no `ts` like "1700000000.000100", which is how Slack names a message.')
    sender = _sender(raw, workspace)
    own = sender.id in workspace.identities
    is_person = own or sender.id in workspace.users
    automatic = sender.bot or raw.get("subtype") == "bot_message" or (bool(raw.get("bot_id")) and not is_person)
    words = words_of(raw, workspace, by_app=automatic)
    if not (words.text or words.rest):
        return None
    addressed = [*(channel.members if channel.venue == "dm" else ()), *words.mentions] if own else []
    edited = text_in(object_in(raw, "edited"), "ts")
    addressing = _addressing(channel, words.mentions, workspace)
    is_called_on = addressing == "mentioned" or (
        addressing == "direct"
        and (not workspace.identities.isdisjoint(words.mentions) or calls_on_the_owner(words.text))
    )
    return Message(
        ref=slack_ref(channel.id, ts),
        venue=channel.venue,
        conversation=f"slack:{channel.id}",
        parent=slack_ref(channel.id, root) if root != ts and _TS.fullmatch(root) else None,
        at=datetime.fromtimestamp(float(ts), sender.zone),
        edited_at=float(edited) if _TS.fullmatch(edited) else 0,
        sender=sender.id,
        sender_name=sender.name,
        sender_email=sender.email,
        own=own,
        addressing=addressing,
        addressees=tuple(
            Addressee(each, workspace.name_of(each))
            for each in dict.fromkeys(addressed)
            if each not in workspace.identities and not each.startswith("S")
        ),
        subject=channel.name,
        text=words.text,
        rest=words.rest,
        attachments=words.files,
        bulk=automatic and not is_called_on,
        automatic=automatic,
        origin=origin,
        collected=collected,
    )


def _sender(raw: Mapping[str, Any], workspace: Workspace) -> User:
    sender_id = text_in(raw, "user", "bot_id") or text_in(object_in(raw, "comment"), "user")
    if sender_id in workspace.users:
        return workspace.users[sender_id]
    profile = object_in(raw, "user_profile")
    name = text_in(profile, "name") or text_in(raw, "username") or text_in(object_in(raw, "bot_profile"), "name")
    return read_user({"id": sender_id, "name": name, "profile": profile})


def _addressing(channel: Channel, mentions: tuple[str, ...], workspace: Workspace) -> Addressing:
    # A whole workspace's export holds other people's direct messages too.
    between_others = len(channel.members) > 1 and workspace.identities.isdisjoint(channel.members)
    if channel.venue == "dm":
        return "broadcast" if between_others else "direct"
    named = any(each in workspace.identities or each in workspace.owner_groups for each in mentions)
    return "mentioned" if named else "broadcast"

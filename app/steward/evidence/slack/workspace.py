"""A Slack workspace's people and conversations. Slack's JSON is taken as it comes, so any field may be anything."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from steward.evidence.bounds import MAX_ID, MAX_NAME, identifier, one_line
from steward.evidence.message import Venue

_ZONE_NAME = re.compile(r"[A-Za-z][\w+-]{0,30}(?:/[\w+-]{1,30}){0,2}", re.ASCII)
_NOT_FULL = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_external", "is_invited_user", "deleted")


@dataclass(frozen=True)
class User:
    id: str
    name: str
    email: str = ""
    team: str = ""
    enterprise: str = ""
    zone: tzinfo = UTC
    bot: bool = False
    full: bool = False


@dataclass(frozen=True)
class Channel:
    id: str
    name: str
    venue: Venue
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Workspace:
    identities: frozenset[str]
    """The owner's."""
    users: Mapping[str, User]
    owner_groups: frozenset[str] = frozenset()
    channel_names: Mapping[str, str] = field(default_factory=dict)

    def name_of(self, user_id: str) -> str:
        return self.users[user_id].name if user_id in self.users else user_id

    def is_colleague(self, user: User) -> bool:
        """Whether this user and the owner are both full members here."""
        return user.full and any(
            not user.team or user.team == me.team or (user.enterprise and user.enterprise == me.enterprise)
            for me in self._full_owners
        )

    @cached_property
    def _full_owners(self) -> list[User]:
        return [self.users[each] for each in self.identities if each in self.users and self.users[each].full]


def read_users(raw_users: Iterable[object]) -> dict[str, User]:
    """From `users.json` or `users.list`."""
    users = (read_user(raw) for raw in raw_users if isinstance(raw, dict) and text_in(raw, "id"))
    return {user.id: user for user in users}


def read_user(raw: Mapping[str, Any]) -> User:
    user_id, profile = identifier(text_in(raw, "id"), MAX_ID), object_in(raw, "profile")
    name = text_in(profile, "real_name") or text_in(raw, "real_name") or text_in(profile, "display_name")
    bot = bool(raw.get("is_bot") or raw.get("is_app_user")) or user_id == "USLACKBOT"
    return User(
        id=user_id,
        name=one_line(name or text_in(raw, "name") or user_id, MAX_NAME),
        email=one_line(text_in(profile, "email"), MAX_ID).lower(),
        team=text_in(raw, "team_id"),
        enterprise=text_in(object_in(raw, "enterprise_user"), "enterprise_id"),
        zone=_zone(raw),
        bot=bot,
        full=not (bot or any(map(raw.get, _NOT_FULL))),
    )


def read_channel(raw: Mapping[str, Any], venue: Venue | None = None) -> Channel:
    """From an export's listing, which gives the venue, or from `users.conversations`, whose flags do."""
    members = [*list_in(raw, "members"), raw.get("user")]
    return Channel(
        id=text_in(raw, "id"),
        name=text_in(raw, "name"),
        venue=venue or ("dm" if raw.get("is_im") else "group" if raw.get("is_mpim") else "channel"),
        members=tuple(dict.fromkeys(each for each in members if isinstance(each, str))),
    )


def text_in(raw: Mapping[str, Any], *keys: str) -> str:
    """The first of these fields that holds text."""
    return next((value for key in keys if isinstance(value := raw.get(key), str) and value), "")


def object_in(raw: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return value if isinstance(value := raw.get(key), dict) else {}


def list_in(raw: Mapping[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := raw.get(key), list) else []


def objects_in(raw: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    return [each for each in list_in(raw, key) if isinstance(each, dict)]


def _zone(raw: Mapping[str, Any]) -> tzinfo:
    if _ZONE_NAME.fullmatch(name := text_in(raw, "tz")):
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            pass
    offset = raw.get("tz_offset")
    return timezone(timedelta(seconds=offset)) if isinstance(offset, int) and abs(offset) <= 15 * 3600 else UTC

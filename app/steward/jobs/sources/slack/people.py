"""The workspace's people, and the user groups that the owner is in. Both are read again once a day."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from steward.base.clock import DAY
from steward.evidence import parties
from steward.evidence.exclusions import Exclusions, load_exclusions
from steward.evidence.slack.workspace import User, Workspace, object_in, read_user, read_users, text_in
from steward.jobs.sources.cursors import Cursors
from steward.jobs.sources.slack import answers
from steward.jobs.sources.steps import MESSAGES_STAGE, Reply, Step
from steward.jobs.sources.sync import Sync
from steward.store.home import Home

_PROFILE_FIELDS = ("real_name", "display_name", "email")


class Directory(Mapping[str, User]):
    """People are looked up one at a time, as a workspace may have a great many."""

    def __init__(self, sync: Sync) -> None:
        self._cursors = sync.cursors
        self.strangers: set[str] = set()
        """User ids that were asked for and are not known."""

    def __getitem__(self, user_id: str) -> User:
        if user_id.isascii() and user_id.isalnum() and user_id[0] in "UW" and len(user_id) < 30:
            if raw := self._cursors.get("user", user_id):
                if raw.keys() != {"id"}:
                    return read_user(raw)
            else:
                self.strangers.add(user_id)
        raise KeyError(user_id)

    def __iter__(self) -> Iterator[str]:
        return (name for name, raw in self._cursors.all("user").items() if raw.keys() != {"id"})

    def __len__(self) -> int:
        return sum(1 for _ in self)


def workspace(sync: Sync, directory: Directory) -> Workspace:
    groups = frozenset(group for group, cursor in sync.cursors.all("group").items() if cursor["member"])
    return Workspace(sync.identities, directory, groups, sync.pin.channels)


def begin(sync: Sync) -> None:
    """The first time, the groups come before any message. Later they take their turn with the rest."""
    read_at = sync.cursors.get("directory", "").get("read_at")
    if read_at is None or not 0 <= sync.now - read_at < DAY:
        first = read_at is None
        sync.cursors.update("directory", "", read_at=sync.now)
        sync.plan(Person(sync.pin.identity.user))
        sync.plan(People(first))
        if "usergroups:read" in sync.pin.identity.scopes:
            sync.plan(Groups(first))


def drop_profiles(home: Home) -> None:
    """Reduce the entries of people who have been forgotten or excluded since they were read."""
    cursors, exclusions = Cursors(home, "slack"), load_exclusions(home)
    for user_id, raw in cursors.all("user").items():
        if least := _least_entry(home, exclusions, raw):
            cursors.drop("user", user_id)
            cursors.update("user", user_id, **least)


def look_up(sync: Sync, user_id: str) -> None:
    """Someone from another workspace, or who joined today. The bare entry makes sure that they are asked for once."""
    sync.cursors.update("user", user_id, id=user_id)
    sync.plan(Person(user_id))


@dataclass(frozen=True)
class Person(Step):
    user: str

    def stage(self) -> int:
        return 0

    def key(self) -> str:
        return f"person:{self.user}"

    def what(self) -> str:
        return f"the profile of {self.user}"

    def target(self) -> str:
        return answers.call("users.info", user=self.user)

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) not in ("user_not_found", "user_not_visible"):
            _remember(sync, [answers.field(reply, "user")])


@dataclass(frozen=True)
class _Listing(Step):
    first: bool

    def stage(self) -> int:
        return 1 if self.first else MESSAGES_STAGE


@dataclass(frozen=True)
class People(_Listing):
    """A large workspace's list takes many minutes. Meanwhile, whoever a message names is looked up singly."""

    in_background = True

    cursor: str = ""

    def stage(self) -> int:
        return MESSAGES_STAGE

    def key(self) -> str:
        return "people"

    def what(self) -> str:
        return "the list of people"

    def target(self) -> str:
        return answers.call("users.list", cursor=self.cursor)

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) == "invalid_cursor":
            return sync.plan(People(first=False))
        _remember(sync, answers.listed(reply, "members"))
        if cursor := answers.next_cursor(reply):
            sync.plan(replace(self, cursor=cursor))
        return None


@dataclass(frozen=True)
class Groups(_Listing):
    def key(self) -> str:
        return "groups"

    def what(self) -> str:
        return "the list of user groups"

    def target(self) -> str:
        return answers.call("usergroups.list", include_users="true")

    def take(self, sync: Sync, reply: Reply) -> None:
        if answers.error_of(reply) in ("plan_upgrade_required", "paid_teams_only"):
            return
        groups = {text_in(each, "id"): each for each in answers.listed(reply, "usergroups") if isinstance(each, dict)}
        for group in sync.cursors.all("group").keys() - groups.keys():
            sync.cursors.drop("group", group)
        for group in filter(str.isalnum, groups):
            if isinstance(members := groups[group].get("users"), list):
                sync.cursors.update("group", group, member=sync.pin.identity.user in members)
            else:
                sync.plan(Members(self.first, group))


@dataclass(frozen=True)
class Members(_Listing):
    group: str

    def key(self) -> str:
        return f"members:{self.group}"

    def what(self) -> str:
        return f"the members of the user group {self.group}"

    def target(self) -> str:
        return answers.call("usergroups.users.list", usergroup=self.group)

    def take(self, sync: Sync, reply: Reply) -> None:
        sync.cursors.update("group", self.group, member=sync.pin.identity.user in answers.listed(reply, "users"))


def _least_entry(home: Home, exclusions: Exclusions, raw: dict[str, Any]) -> dict[str, Any] | None:
    """All that is kept of someone excluded or forgotten. A rule about an address needs it to know their messages."""
    user_id, email = text_in(raw, "id"), text_in(object_in(raw, "profile"), "email")
    if exclusions.covers_party(email):
        return {"id": user_id, "profile": {"email": email}}
    return {"id": user_id} if exclusions.covers_party(user_id) or parties.is_forgotten(home, user_id) else None


def _remember(sync: Sync, raw_users: list[Any]) -> None:
    raw_users = [each for each in raw_users if isinstance(each, dict) and text_in(each, "id").isalnum()]
    for raw in raw_users:
        # Not the rest of a profile: telephone numbers, titles, statuses and pictures.
        profile = {name: text_in(object_in(raw, "profile"), name) for name in _PROFILE_FIELDS}
        enterprise = {"enterprise_id": text_in(object_in(raw, "enterprise_user"), "enterprise_id")}
        if least := _least_entry(sync.home, sync.exclusions, raw):
            sync.cursors.drop("user", raw["id"])
        sync.cursors.update("user", raw["id"], **least or raw | {"profile": profile, "enterprise_user": enterprise})
    owner = sync.cursors.get("user", sync.pin.identity.user)
    parties.record_slack_users(sync.home, Workspace(sync.identities, read_users([owner, *raw_users])))

"""A step is one read, with what to do about its answer. It is stored as data, so a sync resumes where it stopped."""

import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from steward.evidence.bounds import fingerprint

if TYPE_CHECKING:
    from steward.jobs.sources.sync import Sync

MESSAGES_STAGE = 2
"""Earlier stages find out what the messages need: folders, and people's names."""


class Unread(Exception):
    """The answer is of no use. The step stays, and this costs it a try. The text says why, for the owner."""


@dataclass(frozen=True)
class Reply:
    status: int
    data: dict[str, Any]


@dataclass(frozen=True)
class Step(ABC):
    finds_messages: ClassVar[bool] = False
    """While such a step is set aside, any amount may be missing, so its source is not in sync."""
    in_background: ClassVar[bool] = False
    """No message depends on such a step, so its source is in sync without it."""
    is_paged: ClassVar[bool] = True
    """Whether asking for a smaller page can help."""
    _kinds: ClassVar[dict[str, type["Step"]]] = {}

    def __init_subclass__(cls) -> None:
        Step._kinds[cls.__name__] = cls

    @staticmethod
    def load(stored: str) -> "Step":
        fields = json.loads(stored)
        return Step._kinds[fields.pop("kind")](**fields)

    def dump(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}

    def stage(self) -> int:
        return MESSAGES_STAGE

    def is_wanted(self, sync: "Sync") -> bool:
        return True

    def afresh(self, *, oversized: bool) -> "Step | None":
        """Another way to do this work when this read keeps failing, if there is one."""
        return None

    def begin(self, sync: "Sync") -> None:
        """Plan this step as the first of its series."""
        sync.plan(self)

    @abstractmethod
    def key(self) -> str:
        """Steps with one key do the same work, so only one of them is queued."""

    @abstractmethod
    def what(self) -> str:
        """For the owner. Never a message's words."""

    @abstractmethod
    def target(self) -> str: ...

    @abstractmethod
    def take(self, sync: "Sync", reply: Reply) -> None:
        """Store what the answer holds and plan what follows from it. All of this commits together or not at all."""


def mark_of(entry: object) -> str:
    return fingerprint(json.dumps(entry, sort_keys=True))


@dataclass(frozen=True)
class Reread(Step):
    """An entry that has no id cannot be asked for by itself, so its page is read again to see if it has mended."""

    page: str
    place: str
    mark: str

    def key(self) -> str:
        return f"reread:{self.mark}"

    def what(self) -> str:
        return f"an entry in {self.place}"

    def target(self) -> str:
        return self.page

    def take(self, sync: "Sync", reply: Reply) -> None:
        lists = [each for each in reply.data.values() if isinstance(each, list)]
        if not lists:
            raise Unread("its page can no longer be read")
        if any(mark_of(entry) == self.mark for entries in lists for entry in entries):
            raise Unread("it is malformed")

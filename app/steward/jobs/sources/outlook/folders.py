"""Finding the folders to read, and the ones in which a mail counts as deleted. Every run walks them afresh."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from steward.evidence.bounds import one_line
from steward.jobs.sources.outlook import attachments, calendar, delta, graph
from steward.jobs.sources.steps import Reply, Step
from steward.jobs.sources.sync import Sync

Role = Literal["received", "sent", "bin", "skipped"]

_SELECT = "$select=id,displayName,childFolderCount"
_WALK = "walk:"
_ROOT = "msgfolderroot"
_SKIPPED = ("junkemail", "drafts", "outbox", "scheduled", "syncissues", "conversationhistory")
_SEARCH_FOLDER = "#microsoft.graph.mailSearchFolder"  # It only shows mail that is in other folders.


def begin(sync: Sync) -> None:
    if not sync.queue.waiting(_WALK):
        for kind in ("folder", "bin"):
            for folder in sync.cursors.all(kind):
                sync.cursors.update(kind, folder, seen=False)
    sync.plan(WellKnown("deleteditems", "bin", with_children=True))
    sync.plan(WellKnown("recoverableitemsdeletions", "bin", optional=True))
    sync.plan(WellKnown("sentitems", "sent", with_children=sync.reads_all_folders))
    sync.plan(WellKnown("inbox", "received", with_children=True))
    sync.plan(WellKnown("archive", "received", with_children=sync.reads_all_folders, optional=True))
    for name in _SKIPPED if sync.reads_all_folders else ():
        sync.plan(WellKnown(name, "skipped", optional=True))
    attachments.begin(sync)
    calendar.begin(sync)


@dataclass(frozen=True)
class WellKnown(Step):
    finds_messages = True

    name: str
    role: Role
    with_children: bool = False
    optional: bool = False

    def stage(self) -> int:
        return 0

    def key(self) -> str:
        return f"{_WALK}{self.name}"

    def what(self) -> str:
        return f"the folder {self.name}"

    def target(self) -> str:
        return f"{graph.path('mailFolders', self.name)}?{_SELECT}"

    def take(self, sync: Sync, reply: Reply) -> None:
        # Not every mailbox shows Recoverable Items, or knows the newer names.
        closed = reply.status in {"bin": (400, 403), "skipped": (400,)}.get(self.role, ())
        if not (self.optional and (graph.is_gone(reply) or closed)):
            folder = graph.text(reply, "id")
            sync.cursors.update("well_known", self.name, id=folder)
            _found(sync, folder, reply.data, self.role, with_children=self.with_children)
        # Names vary with the language, so the owner's folders can be told from Junk only once these ids are known.
        all_known = not any(isinstance(Step.load(each.step), WellKnown) for each in sync.queue.waiting(_WALK))
        if all_known and sync.reads_all_folders:
            sync.plan(Children(_ROOT, "the mailbox", "received"))
        _end_walk_if_done(sync)


@dataclass(frozen=True)
class Children(Step):
    finds_messages = True

    folder: str
    name: str
    role: Role
    link: str = ""

    def stage(self) -> int:
        return 0

    def key(self) -> str:
        return f"{_WALK}{self.folder}/"

    def what(self) -> str:
        return f"the subfolders of {self.name}"

    def target(self) -> str:
        return self.link or f"{graph.path('mailFolders', self.folder)}/childFolders?{_SELECT}"

    def afresh(self, *, oversized: bool) -> Step | None:
        return replace(self, link="") if self.link else None

    def take(self, sync: Sync, reply: Reply) -> None:
        if not graph.is_gone(reply):
            well_known = {each["id"] for each in sync.cursors.all("well_known").values()}
            for entry in graph.entries(reply):
                if (
                    (child := graph.id_of(entry))
                    and child not in well_known
                    and entry.get("@odata.type") != _SEARCH_FOLDER
                ):
                    _found(sync, child, entry, self.role, with_children=True, nested=True)
            if link := graph.text(reply, "@odata.nextLink", required=False):
                sync.plan(replace(self, link=link))
            elif self.link:
                sync.catch_up(replace(self, link=""))
        _end_walk_if_done(sync)


def _found(
    sync: Sync, folder: str, entry: dict[str, Any], role: Role, *, with_children: bool, nested: bool = False
) -> None:
    name = one_line(str(entry.get("displayName") or folder), 80)
    unwanted = {each.strip().casefold() for each in sync.home.settings.outlook_skip_folders.split(",")}
    if role == "bin":
        sync.cursors.update("bin", folder, seen=True)
    elif role == "skipped" or name.casefold() in unwanted:
        return
    else:
        delta.follow(sync, folder, name, sent=role == "sent", nested=nested)
    if with_children and entry.get("childFolderCount") != 0:
        sync.plan(Children(folder, name, role))


def _end_walk_if_done(sync: Sync) -> None:
    if sync.queue.waiting(_WALK):
        return
    for folder, cursor in sync.cursors.all("bin").items():
        if not cursor["seen"]:
            sync.cursors.drop("bin", folder)
    for folder, cursor in sync.cursors.all("folder").items():
        if not cursor["seen"]:
            delta.stop_following(sync, folder)

"""Following one folder's changes."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import quote

from steward.jobs.sources.outlook import graph, items
from steward.jobs.sources.outlook.fields import SELECT
from steward.jobs.sources.steps import Reply, Reread, Step, mark_of
from steward.jobs.sources.sync import Sync

FILTERED_LIMIT = 5000
"""Graph ends a filtered delta here, perhaps without saying so."""
_EXPIRED = {"syncstatenotfound", "syncstateinvalid", "errorinvalidsyncstatedata", "resyncrequired"}
_SELECT_LEAN = "receivedDateTime,parentFolderId"


def follow(sync: Sync, folder: str, name: str, *, sent: bool, nested: bool = False) -> None:
    """Plan the next delta of a folder that the walk has just seen."""
    cursor = sync.cursors.get("folder", folder)
    floor = min(sync.floor, cursor.get("floor", sync.floor))
    sync.cursors.update("folder", folder, sent=sent, nested=nested, seen=True, floor=floor, select=SELECT)
    if not cursor and sync.was_synced:
        sync.added_folders.append(name)
    # It is new, the owner has widened backfill_days, or its link asks for other fields than are now needed.
    if (cursor.get("floor"), cursor.get("select")) != (floor, SELECT):
        sync.queue.drop(Delta(folder, name).key())
        sync.cursors.update("folder", folder, link="")
        Delta(folder, name, since=floor).begin(sync)
    else:
        sync.plan(Delta(folder, name, since=cursor["floor"], link=cursor.get("link", "")))


def stop_following(sync: Sync, folder: str) -> None:
    """The folder was deleted or moved away. Which of the two shows in where its mail is now."""
    sync.cursors.drop("folder", folder)
    sync.queue.drop(Delta(folder, "").key())
    items.doubt_folder(sync, folder)
    items.locate_unconfirmed(sync, folder)


@dataclass(frozen=True)
class Delta(Step):
    finds_messages = True

    folder: str
    name: str
    since: int | None = None
    """None for a delta with no filter."""
    link: str = ""
    counted: int | None = None
    """How many entries a fresh delta has had so far."""
    lean: bool = False
    """Only list the mail, and fetch each singly. Then one that is too large for a page holds up no other."""

    def key(self) -> str:
        return f"delta:{self.folder} "

    def what(self) -> str:
        return f"the folder {self.name}"

    def target(self) -> str:
        # No $top: it has ended whole syncs early. The page size goes in a header.
        select = _SELECT_LEAN if self.lean else SELECT
        first = f"{graph.path('mailFolders', self.folder)}/messages/delta?$select={select}"
        if self.link or self.since is None:
            return self.link or first
        since = datetime.fromtimestamp(self.since, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return f"{first}&$filter={quote(f'receivedDateTime ge {since}')}&$orderby={quote('receivedDateTime desc')}"

    def afresh(self, *, oversized: bool) -> Step | None:
        return replace(self, lean=self.lean or oversized) if self.link or (oversized and not self.lean) else None

    def begin(self, sync: Sync) -> None:
        items.doubt_folder(sync, self.folder)
        sync.plan(replace(self, link="", counted=0))

    def take(self, sync: Sync, reply: Reply) -> None:
        # A 404 may be about the link. Whether the folder has gone shows when it is asked for afresh.
        if self.link and (reply.status == 410 or graph.is_gone(reply) or graph.error_code(reply) in _EXPIRED):
            return self.begin(sync)
        if graph.is_gone(reply):
            return stop_following(sync, self.folder)
        entries = graph.entries(reply)
        for entry in entries:
            if item := graph.id_of(entry):
                items.take_entry(sync, item, entry, self.folder)
            else:
                sync.plan(Reread(self.target(), self.what(), mark_of(entry)))
        counted = None if self.counted is None else self.counted + len(entries)
        if link := graph.text(reply, "@odata.nextLink", required=False):
            return sync.plan(replace(self, link=link, counted=counted))
        return self._end(sync, graph.text(reply, "@odata.deltaLink"), counted or 0)

    def _end(self, sync: Sync, link: str, counted: int) -> None:
        if self.since is not None and counted >= FILTERED_LIMIT:
            return replace(self, since=None).begin(sync)
        sync.cursors.update("folder", self.folder, link=link)
        items.locate_unconfirmed(sync, self.folder)
        return sync.catch_up(replace(self, link=link, counted=None))

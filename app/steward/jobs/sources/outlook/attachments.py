"""A mail's attachments, once the operator has allowed those reads."""

import json
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field, ValidationError

from steward.evidence import bounds, messages
from steward.evidence.attachments import storing
from steward.evidence.mail.charsets import from_base64
from steward.evidence.message import StoredMessage
from steward.evidence.parts import UNNAMED, Part
from steward.jobs.sources.outlook import graph
from steward.jobs.sources.steps import MESSAGES_STAGE, Reply, Step, Unread
from steward.jobs.sources.sync import Sync

MAX_BYTES = 7 * 2**19
"""As base64, a file of this size fits in a signed page."""
_FILE = "#microsoft.graph.fileAttachment"
_UNLISTED = f"""
    SELECT min(mail_items.id), message FROM messages JOIN mail_items ON message = messages.id
    WHERE attachments = '{json.dumps([UNNAMED])}' AND mail_items.state = 'present' GROUP BY message"""


class _Entry(BaseModel):
    id: str = Field(min_length=1, max_length=1000)
    kind: str = Field(_FILE, alias="@odata.type")
    name: str | None = None
    declared_type: str | None = Field(None, alias="contentType")
    size: int = Field(0, ge=0, lt=2**53)
    is_inline: bool | None = Field(None, alias="isInline")


def begin(sync: Sync) -> None:
    """Plan for mail that was collected before the reads were allowed."""
    if sync.reads_attachments:
        for item, message in sync.home.db.execute(_UNLISTED).fetchall():
            sync.plan(ListFiles(item, message))


@dataclass(frozen=True)
class _OfMail(Step):
    in_background = True
    is_paged = False

    item: str
    message: int

    def stage(self) -> int:
        return MESSAGES_STAGE + 1

    def is_wanted(self, sync: Sync) -> bool:
        return sync.reads_attachments and self._mail(sync) is not None

    def what(self) -> str:
        return f"the attachments of the mail …{self.item[-12:]}"

    def _mail(self, sync: Sync) -> StoredMessage | None:
        return next((each for each in messages.by_id(sync.home, [self.message]) if each.state == "present"), None)

    def _add(self, sync: Sync, mail: StoredMessage, part: Part, refused: str | None = None) -> None:
        # Graph gives a forward's history in its body, so a forward that has none has lost it.
        storing.add(sync.home, mail, part, refused=refused, collected=True, has_lost_history=not mail.rest)


@dataclass(frozen=True)
class ListFiles(_OfMail):
    link: str = ""

    def key(self) -> str:
        return f"files:{self.item}"

    def target(self) -> str:
        return self.link or f"{graph.path('messages', self.item)}/attachments?$select=id,name,contentType,size,isInline"

    def take(self, sync: Sync, reply: Reply) -> None:
        if graph.is_gone(reply) or not (mail := self._mail(sync)):
            return
        try:
            entries = [_Entry.model_validate(each) for each in graph.entries(reply)[: storing.MAX_FILES]]
        except ValidationError:
            raise Unread("an attachment's entry is malformed") from None
        names, held = list(mail.attachments) if self.link else [], storing.names_held(sync.home, mail)
        for entry in entries:
            name = bounds.one_line(entry.name or "", bounds.MAX_NAME) or "unnamed"
            declared = (entry.declared_type or "").lower()
            if entry.is_inline and declared.startswith("image/"):
                continue  # A logo in the text is not a file that was sent.
            names.append(name)
            if name in held:
                continue
            # The other kinds are links, and attached mail.
            refused = storing.refusal(name, declared, entry.size, MAX_BYTES) if entry.kind == _FILE else "other_kind"
            if refused:
                self._add(sync, mail, Part(name, declared, entry.size, bytes), refused)
            else:
                sync.plan(FetchFile(self.item, self.message, entry.id))
        storing.rename(sync.home, mail, names)
        sync.changes.append((mail.id, "attached"))
        if link := graph.text(reply, "@odata.nextLink", required=False):
            sync.plan(replace(self, link=link))


@dataclass(frozen=True)
class FetchFile(_OfMail):
    file: str

    def key(self) -> str:
        return f"file:{self.item} {self.file}"

    def target(self) -> str:
        return f"{graph.path('messages', self.item)}/attachments/{graph.segment(self.file)}"

    def take(self, sync: Sync, reply: Reply) -> None:
        if graph.is_gone(reply) or not (mail := self._mail(sync)):
            return
        graph.text(reply, "id")
        content = from_base64(str(reply.data.get("contentBytes") or "").encode(errors="replace"))
        self._add(sync, mail, Part(str(reply.data.get("name") or "unnamed"), "", len(content), lambda: content))
        sync.changes.append((mail.id, "attached"))

"""Finding what is new under a watched path. Files are only ever opened for reading."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

from steward.evidence.bounds import Unavailable, Unreadable, fingerprint
from steward.evidence.discovery import MAILDIR, Discovery
from steward.evidence.findings import Failure, Finding, amended
from steward.evidence.mail import mbox
from steward.evidence.mail.files import read_entry, read_mail, with_lf
from steward.evidence.mail.folders import flagged_away
from steward.evidence.owner.identity import Owner
from steward.evidence.tree import DiskFolder, File, Folder
from steward.jobs.watching import growing
from steward.jobs.watching.marks import LastMail, Mark, Marks

_QUIET_SECONDS = 300
"""A mail that looks unfinished is taken as it is, once its file has not changed for this long."""
_UNIQUE_NAME = re.compile(r"[^,:;!]*")
_TEMPORARY = (".tmp", ".lock", ".part", ".msf")


class Changes(Discovery):
    def __init__(self, owner: Owner, marks: Marks) -> None:
        super().__init__(owner)
        self._marks = marks
        self._mark: Mark | None = None
        self._earlier: Mark | None = None
        self._locate_taken: Callable[[], LastMail | None] | None = None
        self.present: set[str] = set()
        self.changed_at = 0.0
        self.problem: str | None = None
        """Something could not be looked at, so there may be mail that was not seen."""

    def read(self, path: Path) -> Iterator[Finding]:
        for _ in [path] if path.is_dir() else self._changed(path.parent, [path.name]):
            for finding in super().read(path):
                if not isinstance(finding, Failure):
                    yield finding
                elif self._mark:
                    self._mark.failed.append(finding)
                    if not (self._earlier and finding in self._earlier.failed):
                        yield finding

    def mark_place(self) -> None:
        """Note how far the mbox in hand has been read, so that a pass can stop there."""
        if self._mark and self._locate_taken and (last := self._locate_taken()):
            self._marks.unsaved.append(replace(self._mark, stamp="", last_mail=last))

    def _names(self, folder: Folder) -> Iterable[str]:
        if not isinstance(folder, DiskFolder):
            return folder.files
        names = (name for name in folder.files if not (name.startswith(".") or name.endswith(_TEMPORARY)))
        return self._changed(folder.path, names)

    def _changed(self, folder: Path, names: Iterable[str]) -> Iterator[str]:
        """Each file's mark is made when the next is asked for, and so after all its findings have been taken."""
        in_maildir, prefix = folder.name in MAILDIR, f"{folder}/"
        mailbox = str(folder.parent if in_maildir else folder)
        for name in names:
            try:
                status = os.stat(prefix + name)  # noqa: PTH116 (A Path for each file would double an idle pass.)
            except OSError as error:
                self._unavailable(prefix + name, error, f"{error.strerror}. Check its permissions.")
                continue
            # In a Maildir a file moves from new to cur, and the end of its name changes with its flags.
            key = fingerprint(mailbox, _UNIQUE_NAME.findall(name)[0] if in_maildir else name)
            stamp = f"{status.st_size} {status.st_mtime_ns}{' away' if flagged_away(name) else ''}"
            self.present.add(key)
            self.changed_at = max(self.changed_at, status.st_mtime)
            if status.st_size and self._marks.stamps.get(key) != stamp:
                self._mark, self._earlier = Mark(key, stamp), self._marks.get(key)
                yield name
                self._marks.unsaved.append(self._mark)
                self._mark = self._locate_taken = None

    def _failed(self, where: str, error: Unreadable) -> Iterator[Finding]:
        if self._mark and not isinstance(error, Unavailable):
            yield from super()._failed(where, error)
        else:
            self._unavailable(where, error.__cause__, str(error))

    def _unavailable(self, where: str, cause: BaseException | None, reason: str) -> None:
        if self._mark:
            self._mark.stamp = ""
        if not isinstance(cause, FileNotFoundError):  # It was renamed during this pass. The next finds it.
            self.problem = self.problem or f"{os.fsencode(where).decode(errors='replace')}: {reason}"

    def _mail(self, file: File, content: bytes) -> Iterator[Finding]:
        if not self._waits(file, with_lf(content)):
            finding = read_mail(file, content, self._owner)
            yield amended(finding, regrown=True) if self._earlier else finding

    def _mbox(self, file: File, blocks: Iterator[bytes]) -> Iterator[Finding]:
        if not (file.path and self._mark):
            yield from super()._mbox(file, blocks)
            return
        mark, last = self._mark, self._earlier.last_mail if self._earlier else None
        resumed = growing.entries_from(file.path, last) if last and last.offset else None
        if resumed and last and self._earlier:
            mark.failed = [each for each in self._earlier.failed if not each.where.endswith(f"(line {last.line})")]
        mark.last_mail = last
        for entry, following in pairwise(chain(resumed or mbox.entries(blocks), [None])):
            if entry and (following or not (entry.raw and self._waits(file, entry.raw))):
                finding = read_entry(file, entry, self._owner)
                self._locate_taken = partial(growing.locate, file.path, entry, last if resumed else None)
                yield amended(finding, regrown=True) if last and growing.digest(entry) == last.digest else finding
        if self._locate_taken:
            mark.last_mail = self._locate_taken()

    def _waits(self, file: File, last_mail: bytes) -> bool:
        """Whether the mail at the end of a file is left for a later pass."""
        is_recent = abs(time.time() - file.modified.timestamp()) < _QUIET_SECONDS
        if self._mark and file.path and is_recent and not growing.looks_whole(last_mail):
            self._mark.stamp = ""
            return True
        return False

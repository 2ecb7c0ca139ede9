"""Finding the messages under a path. A file is recognised by its content."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from steward.evidence import tree
from steward.evidence.bounds import MAX_MAIL_BYTES, MAX_NESTING, Unreadable
from steward.evidence.calendar.parts import MAX_FILE_BYTES, is_calendar
from steward.evidence.findings import Calendar, Failure, Finding
from steward.evidence.mail import mbox
from steward.evidence.mail.files import is_emlx, is_mail, is_mbox, read_emlx, read_entry, read_mail, read_winmail
from steward.evidence.mail.folders import place_of_folder
from steward.evidence.outlook_files.reader import MSG, PST, OutlookFiles
from steward.evidence.owner.identity import Owner
from steward.evidence.parts import CALENDAR, Part
from steward.evidence.slack.export import DAY_FILE, LISTINGS, Export
from steward.evidence.tree import File, Folder
from steward_protocol.file_limits import WINMAIL_SIGNATURE

MAILDIR = ("cur", "new")
FORMATS = "Steward reads mbox, .eml, .emlx, Maildir, .pst, .msg, winmail.dat, .ics and Slack exports, and zips of them."
_SLACK_UPLOADS = ("attachments", "__uploads")
_THUNDERBIRD_MAIL = ("ImapMail", "Mail")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_MEANT_AS_INPUT = re.compile(
    r"\.(?:emlx?|mbox|mbx|pst|ost|msg|ics|tnef|zip|tar|tgz)(?:\.gz)?$|^winmail\.dat$", re.IGNORECASE
)
_LITTER = re.compile(r"\._.*|__MACOSX|\.DS_Store|\.git|\.notmuch|FC:.*|nstmp(?:-\d+)?", re.DOTALL)


class Discovery:
    """Reads everything. To read less, a subclass overrides `_names`, `_file`, `_mbox` and `_mail`."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._outlook = OutlookFiles(owner)

    def read(self, path: Path) -> Iterator[Finding]:
        absolute = path.resolve() if path.name in ("", "..") else path.absolute()
        try:
            if path.is_dir():
                yield from self._folder(tree.DiskFolder(path, _context(absolute)), None, 0)
            else:
                yield from self._file(tree.disk_file(path, _context(absolute)), wanted=True)
        except Unreadable as error:
            yield from self._failed(str(path), error)

    def close(self) -> None:
        self._outlook.close()

    def _failed(self, where: str, error: Unreadable) -> Iterator[Finding]:
        yield Failure(where, str(error))

    def _names(self, folder: Folder) -> Iterable[str]:
        return folder.files

    def _folder(self, folder: Folder, export: Export | None, depth: int, *, inbox: bool = False) -> Iterator[Finding]:
        if depth > MAX_NESTING:
            raise Unreadable(f"It is more than {MAX_NESTING} folders deep.")
        if listings := sorted(LISTINGS.intersection(folder.files)):
            export = export or Export(self._owner.identities)
            yield from export.read_listings(map(folder.file, listings))
        is_profile = "prefs.js" in folder.files and any(name in folder.folders for name in _THUNDERBIRD_MAIL)
        for name in () if is_profile else self._names(folder):
            if name not in listings and not _LITTER.fullmatch(name):
                try:
                    yield from self._entry(folder, name, export, inbox=inbox)
                except Unreadable as error:
                    yield from self._failed(f"{folder.where}/{name}", error)
        # In Maildir++ the top folder is the inbox, whatever its name, when the sent mail has one of its own.
        has_sent = any(name.startswith(".") and place_of_folder([name]) == "sent" for name in folder.folders)
        for name in folder.folders:
            unfinished = name == "tmp" and any(each in folder.folders for each in MAILDIR)
            uploads = (export and name in _SLACK_UPLOADS) or (name == "Attachments" and "Messages" in folder.folders)
            if not (unfinished or uploads or _LITTER.fullmatch(name) or (is_profile and name not in _THUNDERBIRD_MAIL)):
                try:
                    inner = folder.folder(name)
                    yield from self._folder(inner, export, depth + 1, inbox=has_sent and name in MAILDIR)
                except Unreadable as error:
                    yield from self._failed(f"{folder.where}/{name}", error)

    def _entry(self, folder: Folder, name: str, export: Export | None, *, inbox: bool) -> Iterator[Finding]:
        file = folder.file(name)
        if export and DAY_FILE.fullmatch(name):
            yield from export.read_day(file)
        else:
            in_maildir = file.parts[-2] in MAILDIR and not name.startswith(".")
            wanted = in_maildir or bool(_MEANT_AS_INPUT.search(name) or DAY_FILE.fullmatch(name))
            yield from self._file(replace(file, parts=("inbox", name)) if inbox else file, wanted=wanted)

    def _file(self, file: File, *, wanted: bool) -> Iterator[Finding]:
        """A file of no known format is named only if it is `wanted`: folders of mail hold indexes and the like."""
        rest = file.blocks()
        start = next(rest, b"")
        blocks = itertools.chain([start], rest)
        if is_mbox(start):
            yield from self._mbox(file, blocks)
        elif is_mail(start):
            yield from self._mail(file, tree.join(blocks, MAX_MAIL_BYTES))
        elif is_emlx(start):
            yield read_emlx(file, tree.join(blocks, MAX_MAIL_BYTES), self._owner)
        elif is_calendar(start):
            content = tree.join(blocks, MAX_FILE_BYTES)
            yield Calendar(file.where, Part(file.parts[-1], CALENDAR, len(content), lambda: content))
        elif start.startswith(PST):
            yield from self._outlook.read_pst(file)
        elif wanted and start.startswith(MSG):
            yield from self._outlook.read_msg(file, blocks)
        elif wanted and start.startswith(WINMAIL_SIGNATURE):
            yield read_winmail(file, tree.join(blocks, MAX_MAIL_BYTES))
        elif wanted and file.path and start.startswith(_ZIP):
            with tree.open_zip(file) as folder:
                yield from self._folder(folder, None, 0)
        elif wanted and (start.strip() or not file.parts[-1].endswith(".mbox")):
            raise Unreadable(_advice(file, start))

    def _mbox(self, file: File, blocks: Iterator[bytes]) -> Iterator[Finding]:
        return (read_entry(file, entry, self._owner) for entry in mbox.entries(blocks))

    def _mail(self, file: File, content: bytes) -> Iterator[Finding]:
        yield read_mail(file, content, self._owner)


def _advice(file: File, start: bytes) -> str:
    name = file.parts[-1]
    if start.startswith(_ZIP) or start[257:262] == b"ustar":
        return "It is a tar archive, or an archive inside an archive. Unpack it, and import the folder."
    if name in LISTINGS or DAY_FILE.fullmatch(name):
        return "It is one file of a Slack export. Import the whole zip or folder, with its channels.json or dms.json."
    return f"It is {'not in a known format' if start.strip() else 'empty'}. {FORMATS}"


def _context(path: Path) -> tuple[str, ...]:
    """The end of a given path that may name a mail folder."""
    if path.parent.name in MAILDIR:
        return path.parts[-3:]
    if path.suffix == ".emlx":
        return (*[name for name in path.parts if name.endswith(".mbox")], path.name)
    # Whoever names a file in a folder called junk still wants it read.
    loose_mail = path.suffix.lower() in (".eml", ".msg") and place_of_folder([path.parent.name]) != "skipped"
    return path.parts[-2:] if loose_mail or path.name in (*MAILDIR, "mbox") else path.parts[-1:]

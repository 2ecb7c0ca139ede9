"""Finding the messages under a path. A file is recognised by its content."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from steward.evidence import tree
from steward.evidence.bounds import MAX_NESTING, Unreadable
from steward.evidence.findings import Failure, Finding
from steward.evidence.mail.files import is_mail, is_mbox, read_mail, read_mbox
from steward.evidence.mail.folders import place_of_folder
from steward.evidence.slack.export import DAY_FILE, LISTINGS, Export
from steward.evidence.tree import File

FORMATS = "Steward reads mbox, .eml, Maildir and Slack exports, and zips of them."
_CONVERT = {
    b"!BDN": "It is an Outlook .pst or .ost file. Convert it with `readpst -r -o FOLDER FILE` (package pst-utils or "
    "libpst), then import FOLDER.",
    b"\xd0\xcf\x11\xe0": "It is an Outlook .msg file. Convert it with `msgconvert FILE` (package "
    "libemail-outlook-message-perl), then import the .eml.",
}
_CONVERT_BY_NAME = dict(zip((".pst", ".msg"), _CONVERT.values(), strict=True))
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_MEANT_AS_INPUT = re.compile(r"\.(?:eml|mbox|mbx|pst|ost|msg|zip|tar|tgz)(?:\.gz)?$", re.IGNORECASE)
_LITTER = re.compile(r"\._.*|__MACOSX|\.DS_Store|\.git|\.notmuch|FC:.*", re.DOTALL)

_Opener = Callable[[], File]


@dataclass(frozen=True)
class _Folder:
    """A folder on disk or in a zip. Its files and folders are looked at only when their turn comes."""

    where: str
    files: dict[str, _Opener]
    folders: dict[str, Callable[[], "_Folder"]]


class Discovery:
    def __init__(self, identities: frozenset[str]) -> None:
        self._identities = identities

    def read(self, path: Path) -> Iterator[Finding]:
        absolute = path.resolve() if path.name in ("", "..") else path.absolute()
        try:
            if path.is_dir():
                yield from self._folder(_on_disk(path, _context(absolute)), None, 0)
            else:
                yield from self._file(tree.disk_file(path, _context(absolute)), wanted=True)
        except Unreadable as error:
            yield Failure(str(path), str(error))

    def _folder(self, folder: _Folder, export: Export | None, depth: int) -> Iterator[Finding]:
        if depth > MAX_NESTING:
            raise Unreadable(f"It is more than {MAX_NESTING} folders deep.")
        if listings := sorted(LISTINGS & folder.files.keys()):
            export = export or Export(self._identities)
            yield from export.read_listings(folder.files[name]() for name in listings)
        is_maildir = "cur" in folder.folders or "new" in folder.folders
        # In Maildir++ the top folder is the inbox, whatever its name, when the sent mail has one of its own.
        is_inbox = is_maildir and any(name[:1] == "." and place_of_folder([name]) == "sent" for name in folder.folders)
        for name in [*folder.files, *sorted(folder.folders.keys() - folder.files.keys())]:
            if _LITTER.fullmatch(name) or name in listings or (is_maildir and name == "tmp"):
                continue
            try:
                if name not in folder.files:
                    inner = folder.folders[name]()
                    inner = _as_inbox(inner) if is_inbox and name in ("cur", "new") else inner
                    yield from self._folder(inner, export, depth + 1)
                elif export and DAY_FILE.fullmatch(name):
                    yield from export.read_day(folder.files[name]())
                else:
                    file = folder.files[name]()
                    in_maildir = file.parts[-2] in ("cur", "new") and not name.startswith(".")
                    if not export or is_maildir or in_maildir or depth == 0 or _MEANT_AS_INPUT.search(name):
                        yield from self._file(file, wanted=in_maildir or bool(_MEANT_AS_INPUT.search(name)))
            except Unreadable as error:
                yield Failure(f"{folder.where}/{name}", str(error))

    def _file(self, file: File, *, wanted: bool) -> Iterator[Finding]:
        """A file of no known format is named only if it is `wanted`: folders of mail hold indexes and the like."""
        rest = file.blocks()
        start = next(rest, b"")
        blocks = itertools.chain([start], rest)
        if is_mbox(start):
            yield from read_mbox(file, blocks, self._identities)
        elif is_mail(start):
            yield read_mail(file, blocks, self._identities)
        elif wanted and file.path and start.startswith(_ZIP):
            with tree.zip_members(file) as members:
                yield from self._folder(_in_zip(file.where, members, len(file.parts)), None, 0)
        elif wanted and (start.strip() or not file.parts[-1].endswith(".mbox")):
            raise Unreadable(_advice(file, start))


def _advice(file: File, start: bytes) -> str:
    name = file.parts[-1]
    if advice := _CONVERT.get(start[:4]) or _CONVERT_BY_NAME.get(name[-4:].lower()):
        return advice
    if start.startswith(_ZIP) or start[257:262] == b"ustar":
        return "It is a tar archive, or an archive inside an archive. Unpack it, and import the folder."
    if name in LISTINGS or DAY_FILE.fullmatch(name):
        return "It is one file of a Slack export. Import the whole zip or folder."
    return f"It is {'not in a known format' if start.strip() else 'empty'}. {FORMATS}"


def _context(path: Path) -> tuple[str, ...]:
    """The end of a given path that may name a mail folder. A folder called junk does not undo naming a file in it."""
    parts = path.parts[-3:] if path.parent.name in ("cur", "new") else path.parts[-2:]
    if len(parts) == 3 or path.name in ("cur", "new"):
        return parts
    return parts if path.is_file() and place_of_folder(parts[:1]) != "skipped" else parts[-1:]


def _on_disk(path: Path, parts: tuple[str, ...]) -> _Folder:
    files, folders = tree.listing(path)

    def opener(name: str) -> _Opener:
        return lambda: tree.disk_file(path / name, (*parts, name))

    return _Folder(
        str(path),
        {name: opener(name) for name in files},
        {name: partial(_on_disk, path / name, (*parts, name)) for name in folders},
    )


def _in_zip(where: str, members: list[File], level: int) -> _Folder:
    files: dict[str, _Opener] = {}
    deeper: dict[str, list[File]] = defaultdict(list)
    for member in members:
        if len(member.parts) > level + 1:
            deeper[member.parts[level]].append(member)
        else:
            files[member.parts[-1]] = partial(replace, member)
    folders = {name: partial(_in_zip, f"{where}/{name}", inside, level + 1) for name, inside in deeper.items()}
    return _Folder(where, dict(sorted(files.items())), dict(folders))


def _as_inbox(folder: _Folder) -> _Folder:
    def opener(original: _Opener) -> _Opener:
        return lambda: replace(file := original(), parts=(*file.parts[:-2], "inbox", *file.parts[-2:]))

    return replace(folder, files={name: opener(each) for name, each in folder.files.items()})

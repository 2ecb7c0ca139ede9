"""Apple Mail's .emlx: a line with the mail's length, the mail, and a property list."""

import re
from collections.abc import Sequence

from steward.evidence.bounds import Unreadable

LENGTH_LINE = re.compile(rb"\s*+(\d{1,10}+)[ \t]*+\r?\n?")
_FLAGS = re.compile(rb"<key>flags</key>\s*+<integer>(\d{1,20})")
_DELETED, _DRAFT, _JUNK = 1 << 1, 1 << 6, 1 << 24


def unwrap(content: bytes) -> tuple[bytes, bool]:
    """The mail, and whether it is flagged as deleted, a draft or junk."""
    length = LENGTH_LINE.match(content)
    assert length
    rest = content[length.end() :]
    # The length no longer holds once line ends have been converted, so the list is found from the end.
    mail, opening, properties = rest.rpartition(b"<?xml")
    if opening and b"<plist" in properties and len(rest) != int(length[1]):
        flags = _FLAGS.search(properties)
        return mail, bool(flags and int(flags[1]) & (_DELETED | _DRAFT | _JUNK))
    if len(rest) < int(length[1]):
        raise Unreadable("It is cut short. Copy it from Apple Mail again.")
    return rest[: int(length[1])], False


def mailbox_names(folders: Sequence[str]) -> Sequence[str]:
    """Apple Mail keeps a mailbox's files some folders below NAME.mbox."""
    return [name for name in folders if name.endswith(".mbox")] or folders

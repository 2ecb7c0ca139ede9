"""The stated limits on what is read, and on every field that is stored."""

import hashlib

from steward.base.errors import BadInput

MIB = 2**20
MAX_MAIL_BYTES = 64 * MIB
MAX_NESTED_BYTES = 4 * MAX_MAIL_BYTES
MAX_HEADER_BYTES = MIB // 2
MAX_JSON_BYTES = 64 * MIB
MAX_NESTING = 30
MAX_PARTS = 1000
MAX_CONVERTER_BYTES = 1024 * MIB
MAX_ITEM_SECONDS = 20
MAX_ARCHIVE_ENTRIES = 500_000
MAX_ARCHIVE_LISTING_BYTES = 128 * MIB
MAX_EXPANSION = 200
"""How many times its packed size an archive may unpack to, once it is past `SMALL_ARCHIVE_BYTES`."""
SMALL_ARCHIVE_BYTES = 16 * MIB

MAX_BODY = 200_000
MAX_LINE = 1000
MAX_NAME = 200
MAX_ID = 320
MAX_ADDRESSEES = 100
MAX_ATTACHMENTS = 20
_MAX_REF = 900  # Leaves room, within the protocol's 1000, for the hash that tells two messages apart.


class Unreadable(BadInput):
    """One message or file cannot be read. It costs no other."""


class Unavailable(Unreadable):
    """The fault is not in the file's content, so a later try may succeed."""


def storable(text: str, limit: int) -> str:
    """At most `limit` characters, with no NUL or lone surrogate."""
    text = text[:limit]
    return (text if text.isascii() else text.encode(errors="ignore").decode()).replace("\0", "")


def one_line(text: str, limit: int = MAX_LINE) -> str:
    return " ".join(storable(text, limit).split())


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def identifier(text: str, limit: int = _MAX_REF) -> str:
    """`text` itself if it fits and is printable. Otherwise it ends in a hash, so that different ones stay different."""
    if len(text) <= limit and text.isprintable():
        return text
    return f"{''.join(filter(str.isprintable, text[: limit - 33]))}#{fingerprint(text)}"

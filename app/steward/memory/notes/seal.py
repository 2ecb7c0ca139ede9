"""The last line of a note's file, by which Steward knows a file that it wrote and nobody has changed."""

import re
from pathlib import Path

from steward.memory.claim_text import digest
from steward_protocol.files import decode_edited

_SEAL = re.compile(r"<!-- as written: ([0-9.]+) ([0-9a-f]+) -->")


def sealed(page: str, version: str) -> str:
    return f"{page}\n<!-- as written: {version} {_digest(page)} -->\n"


def version_in(path: Path) -> str | None:
    """None unless the file is there and reads as it was written, however an editor has saved it since."""
    try:
        page, _, last = decode_edited(path.read_bytes()).rstrip().rpartition("\n")
    except OSError:
        return None
    seal = _SEAL.fullmatch(last)
    return seal[1] if seal and seal[2] == _digest(page) else None


def _digest(page: str) -> str:
    return digest(" ".join(page.split()))

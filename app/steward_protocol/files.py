"""File handling that the core and the broker share."""

import contextlib
import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){30}""")
_PARTIAL = re.compile(r"\.(?:steward-export-)?(\d+)-\w+\.partial")


def decode_edited(raw: bytes) -> str:
    """A hand-edited file's text with plain newlines, whichever encoding and line ends its editor chose."""
    try:
        text = raw.decode(json.detect_encoding(raw))  # By its byte order mark, or else by where its zero bytes are.
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError for any fault. The parser would take quadratic time and memory over a key of many parts."""
    import tomllib  # `list` and `today` import this module, and parse no TOML.

    if not _DEEP_KEY.search(text):
        with contextlib.suppress(RecursionError):
            return tomllib.loads(text)
    raise ValueError("it is nested too deeply")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with a file that only its owner can read. A kill leaves the old file or the new one."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{os.getpid()}-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Remove the unfinished files and exports in `folder` whose writer, which each one's name gives, has died."""
    for path in folder.glob(".*.partial"):
        if (named := _PARTIAL.fullmatch(path.name)) and not Path("/proc", named[1]).exists():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)

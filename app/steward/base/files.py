"""Reading files that people edit, and writing files that must never be half written."""

from pathlib import Path

from steward.base.errors import BadInput
from steward_protocol.files import decode_edited
from steward_protocol.files import remove_abandoned as remove_abandoned

MAX_EDITED_BYTES = 2 * 1024 * 1024


def read_edited(path: Path) -> str:
    """A hand-edited file's text with plain newlines, whichever encoding and line ends its editor chose."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_EDITED_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error
    if len(raw) > MAX_EDITED_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_EDITED_BYTES // 2**20} MiB. Shorten it.")
    return decode_edited(raw)

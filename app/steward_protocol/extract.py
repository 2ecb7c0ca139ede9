"""The extractor's batch, which is one attached file, and its proposal. All of the limits on a file are here."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from steward_protocol.base import Closed

MAX_FILE_BYTES = 25 * 2**20
MAX_UNPACKED_BYTES = 64 * 2**20
"""Of the XML that is read from an Office file, and of one stream in a PDF."""
MAX_PAGES = 500
MAX_CHARACTERS = 400_000
MAX_CPU_SECONDS = 20
MAX_SECONDS = 120
MAX_MEMORY_BYTES = 400 * 2**20
MAX_INNER_FILES = 100
MAX_INNER_BYTES = 9 * 2**20
"""Of all the files in a winmail.dat. As base64, they fit in an envelope."""
WINMAIL_SIGNATURE = b"\x78\x9f\x3e\x22"

Unit = Literal["", "page", "sheet", "slide"]
Fault = Literal["encrypted", "scanned", "too_large", "too_slow", "damaged", "old_format", "other_kind"]


class File(Closed):
    """Its name and charset are the sender's claims."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: Annotated[str, Field(max_length=1000)]
    content: bytes
    charset: Annotated[str, Field(max_length=60)] = ""


class ExtractBatch(Closed):
    file: File


class ExtractProposal(Closed):
    """A file's text, or why it has none. The text of a winmail.dat is its mail's body."""

    pages: Annotated[list[Annotated[str, Field(max_length=MAX_CHARACTERS)]], Field(max_length=MAX_PAGES)] = []
    unit: Unit = ""
    """What each of `pages` is. Empty for a file that has no pages of its own."""
    cut: bool = False
    """A limit ended the reading early."""
    fault: Fault | None = None
    is_html: bool = False
    """Of a winmail.dat's body, which the core then reads as it does any mail's."""
    files: Annotated[list[File], Field(max_length=MAX_INNER_FILES)] = []
    """In a winmail.dat."""
    too_large: Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=MAX_INNER_FILES)] = []
    """The names of its other files."""

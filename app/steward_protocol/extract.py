"""The extractor's batch, which is one attached file, and its proposal."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from steward_protocol.base import Closed
from steward_protocol.file_limits import MAX_CHARACTERS, MAX_INNER_FILES, MAX_PAGES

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
    invitation: Annotated[str, Field(max_length=MAX_CHARACTERS)] = ""
    """The meeting request or cancellation that a winmail.dat is, as iCalendar text."""

"""One read of Outlook or Slack, as the core asks for it and as a receipt repeats it."""

from typing import Annotated, Literal

from pydantic import Field

from steward_protocol.base import Closed

Source = Literal["outlook", "slack"]
MAX_TARGET = 16_000


class Read(Closed):
    source: Source
    target: Annotated[str, Field(min_length=1, max_length=MAX_TARGET)]
    """Outlook: a path under Graph's version, or a link that Graph gave. Slack: `method?arguments`."""
    page_size: Annotated[int, Field(ge=1, le=999)]
    pin: Annotated[str, Field(max_length=64)]
    """The digest of the pin that the core holds. The broker serves no other."""
    challenge: Annotated[str, Field(max_length=64)]
    """New for every lease, so that a page fetched earlier cannot be passed off as this one."""

"""The base of every model that crosses a boundary: closed, frozen and bounded."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Ref = Annotated[str, Field(min_length=1, max_length=1000)]
PartyId = Annotated[str, Field(min_length=1, max_length=320)]
Quote = Annotated[str, Field(min_length=1, max_length=600)]


class Closed(BaseModel):
    """A value with no unknown fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Citation(Closed):
    """Words that the core will look for in the message that `ref` names."""

    ref: Ref
    quote: Quote

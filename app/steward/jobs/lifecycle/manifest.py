"""An export's manifest: what it holds, with a hash of each file."""

from typing import Annotated

from pydantic import AwareDatetime, Field

from steward_protocol.base import Closed
from steward_protocol.receipts import Digest

KIND = "steward-export"
NAME, SIGNATURE = "manifest.json", "signature.json"
FORMAT = 1
"""The layout of an export. The layout of its tables is `store_format`."""

Count = Annotated[int, Field(ge=0, lt=2**62)]


class Entry(Closed):
    sha256: Digest
    bytes: Count


class Manifest(Closed):
    kind: str = KIND
    format: Annotated[int, Field(ge=1)]
    store_format: Annotated[int, Field(ge=1)]
    steward: str
    created_at: AwareDatetime
    key: Digest | None
    """The public key that signs this manifest, or None when the broker could not sign."""
    settings: dict[str, Count]
    rows: dict[str, Count]
    counters: dict[str, Count]
    """The last id given out in each table, so that none is ever used twice."""
    files: dict[str, Entry]


def table_path(table: str) -> str:
    return f"tables/{table}.json"

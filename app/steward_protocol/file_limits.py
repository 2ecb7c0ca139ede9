"""The limits on an attached file. They are apart from its models, so that an import loads no pydantic."""

import resource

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
WINMAIL_NAME = "winmail.dat"


def lower_limit(kind: int, limit: int, grace: int = 0) -> None:
    """For a process that reads hostile files. A limit that is lower already stays."""
    present, _ = resource.getrlimit(kind)
    if present == resource.RLIM_INFINITY or present > limit + grace:
        resource.setrlimit(kind, (limit, limit + grace))

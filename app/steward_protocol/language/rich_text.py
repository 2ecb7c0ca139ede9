"""The words of an RTF document."""

from striprtf.striprtf import rtf_to_text


def rtf_text(rtf: bytes) -> str:
    halves: str = rtf_to_text(rtf.decode("latin-1").replace("\0", ""), errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes a character beyond 16 bits as two halves.
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

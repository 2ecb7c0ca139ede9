"""The encodings of a mail's headers and parts."""

import binascii
import re

from steward_protocol.language.charsets import decode

_WORD = re.compile(r"=\?([^?\s]{1,60})\?([bq])\?([^?]*)\?=", re.IGNORECASE)
_NOT_BASE64 = bytes(byte for byte in range(256) if not (bytes([byte]).isalnum() or byte in b"+/="))


def decode_words(header: str) -> str:
    """A header with its RFC 2047 words decoded. Neighbours are joined first, as a character may straddle two."""
    if "=?" not in header:
        return header
    pieces: list[str] = []
    run, run_charset, end = bytearray(), "", 0
    for word in _WORD.finditer(header):
        gap, charset = header[end : word.start()], word[1].partition("*")[0].lower()
        if not run or gap.strip():
            pieces += [decode(bytes(run), run_charset, guess=False), gap]
            run.clear()
        elif charset != run_charset:
            pieces.append(decode(bytes(run), run_charset, guess=False))
            run.clear()
        payload = word[3].encode(errors="replace")
        run += from_base64(payload) if word[2] in "bB" else binascii.a2b_qp(payload, header=True)
        run_charset, end = charset, word.end()
    return "".join([*pieces, decode(bytes(run), run_charset, guess=False), header[end:]])


def from_base64(encoded: bytes) -> bytes:
    """As much as can be decoded, whatever the padding."""
    chunks = encoded.translate(None, _NOT_BASE64).split(b"=")
    return b"".join(binascii.a2b_base64((each[:-1] if len(each) % 4 == 1 else each) + b"==") for each in chunks if each)

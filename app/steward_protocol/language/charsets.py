"""Bytes to text, when the declared charset may be missing, unknown or wrong."""

import codecs
import re
from contextlib import suppress
from functools import lru_cache

# Mail programs name a charset and then use its superset.
_SUPERSETS = {
    **dict.fromkeys(("iso8859-1", "ascii"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "iso2022_jp": "iso2022_jp_ext",
}
_ALIASES = {"windows-31j": "cp932", "windows-874": "cp874", "iso-8859-8-i": "iso8859-8", "unicode-1-1-utf-7": "utf-7"}
_CODE_PAGES = {
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    20866: "koi8-r",
    21866: "koi8-u",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
}
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_ASCII = bytes(range(128))
_SAMPLE_BYTES = 4096
_HIGH_RUN = re.compile(rb"[\x80-\xff]{4}")


def decode(raw: bytes, charset: str = "", *, guess: bool = True) -> str:
    """Guessing a charset is slow, so it is not for pieces of which a mail may hold thousands."""
    declared = _codec(charset)
    if b"\x1b$B" in raw:
        declared = "iso2022_jp_ext"
    elif declared.startswith(("utf-16", "utf-32")) and raw.isascii() and b"\0" not in raw:
        declared = ""
    # Bytes that are valid UTF-8 and not ASCII are hardly ever anything else, whatever the label says.
    for codec in filter(None, (declared, "utf-8") if raw.isascii() else ("utf-8", declared)):
        with suppress(UnicodeError, RuntimeError):  # The ISO 2022 codecs raise the second on some bad escapes.
            return raw.decode(codec)
    start = len(raw) - len(raw.lstrip(_ASCII))
    return _leniently(raw, _best_fit(raw[start : start + _SAMPLE_BYTES], declared, guess=guess))


def charset_of_code_page(page: int) -> str:
    """Outlook names a charset by its Windows number."""
    return _CODE_PAGES.get(page, f"cp{page}") if page else ""


@lru_cache(maxsize=256)
def _codec(charset: str) -> str:
    charset = charset.strip("\"' ").lower()
    try:
        name = codecs.lookup(_ALIASES.get(charset, charset)).name
        b"0000".decode(name, errors="ignore")
    except (LookupError, ValueError):
        return ""
    return "" if name in _NOT_CHARSETS else _SUPERSETS.get(name, name)


def _leniently(raw: bytes, codec: str) -> str:
    try:
        return raw.decode(codec, errors="replace")
    except (UnicodeError, RuntimeError):
        return raw.decode(errors="replace")


def _best_fit(sample: bytes, declared: str, *, guess: bool) -> str:
    for codec in filter(None, ("utf-8", declared)):
        text = _leniently(sample, codec)
        if text.count("\ufffd") * 3 <= len(text) - len(text.encode("ascii", errors="ignore")):
            return codec
    if not (guess and _HIGH_RUN.search(sample)):
        return "cp1252"  # Accents scattered through Latin letters.
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else "cp1252"

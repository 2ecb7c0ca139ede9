"""Text files in any encoding, and the two kinds of marked-up text: HTML and RTF."""

import codecs
import re
from html.parser import HTMLParser

from steward_agent.extract.document import Document, Unreadable
from steward_protocol.extract import File
from steward_protocol.file_limits import MAX_CHARACTERS
from steward_protocol.language.charsets import decode
from steward_protocol.language.rich_text import rtf_text

_MAX_BYTES = 10 * MAX_CHARACTERS
_MARKS = {
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")  # In a saved log.
_HTML = re.compile(r"\s*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_BLOCKS = {"p", "div", "br", "li", "tr", "title", "blockquote", "pre", *(f"h{level}" for level in range(1, 7))}
_SUFFIXES_OF_OTHER_READERS = (".pdf", ".docx", ".xlsx", ".pptx")


def read(file: File) -> Document:
    if file.content.startswith(b"{\\rtf"):
        return Document([rtf_text(file.content)])
    text = _decoded(file.content[:_MAX_BYTES], file.charset)
    if len(_CONTROL.findall(text)) * 50 > len(text) + 50:
        raise Unreadable("damaged" if file.name.lower().endswith(_SUFFIXES_OF_OTHER_READERS) else "other_kind")
    text = _CONTROL.sub("", _COLOUR.sub("", text))
    if _HTML.match(text) or file.name.lower().endswith((".html", ".htm")):
        text = html_text(text)
    return Document([text])


def html_text(html: str) -> str:
    page = _Page()
    page.feed(html)
    page.close()
    lines = (" ".join(line.split()).strip(" |") for line in "".join(page.pieces).split("\n"))
    return "\n".join(filter(None, lines))


def _decoded(content: bytes, charset: str) -> str:
    if codec := next((codec for mark, codec in _MARKS.items() if content.startswith(mark)), _unmarked_utf16(content)):
        return content.decode(codec, errors="replace")
    return decode(content.removeprefix(codecs.BOM_UTF8), charset)


def _unmarked_utf16(content: bytes) -> str:
    """In Latin text, every other byte is zero."""
    even, odd = content[:2000:2], content[1:2000:2]
    for codec, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) * 2 > len(high) and not low.count(0):
            return codec
    return ""


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code = tag in ("script", "style")
        self.pieces.append("\n" if tag in _BLOCKS else " | " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        self.pieces.append("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self.pieces.append(data.replace("\n", " "))

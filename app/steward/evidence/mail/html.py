"""HTML as the text that its reader sees, with quotations marked as in plain mail."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import unescape
from string import ascii_letters, digits

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAX_HTML = 2_000_000
_MAX_TAGS_TIMES_DEPTH = 2_000_000
_LONGEST_LINK = 100
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)[^<>]*+>")
_NOT_TEXT = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL)
# XHTML may close these at once. An HTML parser would take the rest of the mail for their content.
_SELF_CLOSED = re.compile(r"<(?:title|style|script|textarea|iframe)\b[^<>]*+(?<=/)>", re.IGNORECASE)
_HIDDEN = re.compile(r"(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)\b")
_NO_BORDER = re.compile(r"border\s*+:\s*+none(?!.*border-left)", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"&#\d{8,}+;?")
_INVISIBLE = re.compile("[\u00ad\u034f\u200b\ufeff]")
_EXPONENT = re.compile(r"[-+−]?\d+|[a-z]")
_PARAGRAPHS = frozenset(("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "pre", "hr"))
_LINES = _PARAGRAPHS | {"div", "tr", "li", "dt", "dd", "section", "article", "header", "footer", "blockquote", "center"}
_UNSEEN = frozenset(("script", "style", "title", "template", "xml", "iframe", "-comment"))
_STRUCK = frozenset(("s", "strike", "del"))
_NEED_NO_END = frozenset(("br", "hr", "img", "meta", "link", "input", "col", "p", "li", "td", "th", "tr", "option"))
_CELL = "\0"  # The parser leaves none in the text.
_BLANK = f"{_CELL} \n"


def html_to_text(html: str) -> str:
    html = html[:_MAX_HTML]
    html = _SELF_CLOSED.sub("", html) if "/>" in html else html
    html = _LONG_NUMBER.sub("", html) if "&#" in html else html
    if _is_too_deep(html):
        return _without_tags(html)
    body = LexborHTMLParser(html).body
    if body is None:
        return _without_tags(html)
    text = _Page().read(body)
    text = (text if text.isascii() else _INVISIBLE.sub("", text)).strip()
    return text or "\n".join(f"[image: {alt}]" for each in body.css("img[alt]") if (alt := each.attributes["alt"]))


def _is_too_deep(html: str) -> bool:
    """Building a tree takes time in proportion to the number of tags times their depth."""
    tags = html.count("<")
    deepest = _MAX_TAGS_TIMES_DEPTH // max(tags, 1)
    if tags <= deepest:
        return False
    unclosed: list[str] = []
    for closing, name in _TAG.findall(html.lower()):
        if closing and unclosed[-1:] == [name]:
            unclosed.pop()
        elif not closing and name not in _NEED_NO_END:
            unclosed.append(name)
            if len(unclosed) > deepest:
                return True
    return False


def _without_tags(html: str) -> str:
    flat = " ".join(_NOT_TEXT.sub("", html).split())
    text = unescape(_TAG.sub(lambda tag: "\n" if tag[2].lower() in _LINES or tag[2].lower() == "br" else "", flat))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


class _Page:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._line: list[str] = []
        self._bullet = ""
        self._numbers: list[int | None] = []
        """For each open list, the number of its next item, or None if it has bullets."""
        self._quoted = self._preformatted = self._struck = 0

    def read(self, body: LexborNode) -> str:
        # A stack and not recursion, since mail nests deeper than Python's calls may.
        entered: list[tuple[LexborNode, str, Mapping[str, str | None], bool]] = []
        node = body.first_child
        while node is not None or entered:
            if node is None:
                node, tag, attributes, is_struck = entered.pop()
                self._struck -= is_struck
                if tag in _LINES or tag == "a":
                    self._leave(node, tag, attributes)
            elif (tag := node.tag or "") == "-text":
                self._write(node.text_content or "")
            elif tag not in _UNSEEN:
                attributes = node.attributes
                is_hidden, is_struck = _looks(attributes["style"] or "") if "style" in attributes else (False, False)
                if not (is_hidden or "hidden" in attributes):
                    is_struck = is_struck or tag in _STRUCK
                    self._struck += is_struck
                    self._enter(node, tag, attributes)
                    entered.append((node, tag, attributes, is_struck))
                    node = node.first_child
                    continue
            node = node.next
        self._end_line()
        return "\n".join(self._lines)

    def _write(self, text: str) -> None:
        if self._struck and text.strip():
            text = f" [struck out: {' '.join(text.split())}] "
        if not self._preformatted:
            self._line.append(text)
            return
        first, *others = text.split("\n")
        self._line.append(first)
        for line in others:
            self._end_line(even_if_empty=True)
            self._line.append(line)

    def _enter(self, node: LexborNode, tag: str, attributes: Mapping[str, str | None]) -> None:
        if tag in _LINES:
            self._cross(tag, attributes, 1)
        if tag == "br":
            self._end_line(even_if_empty=True)
        elif tag in ("td", "th"):
            self._line.append(_CELL)
        elif tag in ("ul", "ol"):
            self._numbers.append(_number(attributes.get("start"), 1) if tag == "ol" else None)
        elif tag == "li":
            self._bullet = "- "
            if self._numbers and self._numbers[-1] is not None:
                number = _number(attributes.get("value"), self._numbers[-1])
                self._bullet, self._numbers[-1] = f"{number}. ", number + 1
        elif tag == "sup" and node.first_child and _EXPONENT.fullmatch(node.first_child.text_content or ""):
            self._line.append("^")
        elif tag == "div" and _is_a_signature(attributes):
            self._lines.append("> --" if self._quoted else "--")

    def _leave(self, node: LexborNode, tag: str, attributes: Mapping[str, str | None]) -> None:
        if tag == "a":
            if target := _link_target(attributes.get("href") or "", node.text()):
                self._line.append(f" ({target})")
            return
        self._cross(tag, attributes, -1)
        if tag in ("ul", "ol"):
            self._numbers.pop()
        elif tag == "li":
            self._bullet = ""

    def _cross(self, tag: str, attributes: Mapping[str, str | None], step: int) -> None:
        """What happens at both the start and the end of a block."""
        if self._line:
            self._end_line()
        if tag in _PARAGRAPHS and self._lines and self._lines[-1]:
            self._end_line(even_if_empty=True)
        style = attributes.get("style") or ""
        if tag == "pre" or ("white-space" in style and "white-space:pre" in style.replace(" ", "")):
            self._preformatted += step
        # Editors indent the sender's own text with a blockquote that has no border.
        if tag == "blockquote" and (attributes.get("type") == "cite" or not _NO_BORDER.search(style)):
            self._quoted += step

    def _end_line(self, *, even_if_empty: bool = False) -> None:
        line = "".join(self._line).strip(_BLANK)
        self._line.clear()
        if line and (cells := [" ".join(words) for cell in line.split(_CELL) if (words := cell.split())]):
            line, self._bullet = self._bullet + "\t".join(cells), ""
        else:
            line = ""
        if line or (even_if_empty and self._lines and self._lines[-1] not in ("", ">")):
            self._lines.append(f"> {line}".rstrip() if self._quoted else line)


@lru_cache(maxsize=64)
def _looks(style: str) -> tuple[bool, bool]:
    """Whether a style hides its element, and whether it strikes it out. A mail repeats a few styles many times."""
    lower = style.lower()
    return ("none" in lower or "hidden" in lower) and bool(_HIDDEN.search(lower)), "line-through" in style


def _is_a_signature(attributes: Mapping[str, str | None]) -> bool:
    return "gmail_signature" in (attributes.get("class") or "") or (attributes.get("id") or "").lower() == "signature"


def _number(written: str | None, default: int) -> int:
    return int(written) if written and written.isdecimal() and len(written) < 9 else default


def _link_target(target: str, label: str) -> str:
    """Where a web link leads, unless its label says so. A long one is cut, so that tracking codes fill no batch."""
    label = label.strip()
    if not (label and target.lower().startswith(("http://", "https://"))):
        return ""
    if target.partition("//")[2].rstrip("/") == label.split("//")[-1].rstrip("/"):
        return ""
    if len(target) <= _LONGEST_LINK:
        return target
    address = target.partition("?")[0]
    if len(address) > _LONGEST_LINK:  # Part of a code leads nowhere, and would be a new word in the index.
        address = address[:_LONGEST_LINK].rstrip(ascii_letters + digits)
    return f"{address}…"

"""HTML as the text that its reader sees, with quotations marked as in plain mail.

One pass over the tags and no tree, because building a tree takes quadratic time on deeply nested markup.
"""

import re
from html import unescape

_MAX_HTML = 2_000_000
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|title)\b.*?(?:</\1\s*+>|\Z)|<(/?)([a-z][\w:-]*+)([^<>]*+)>|<[!?][^<>]*+>|([^<]++|<)",
    re.IGNORECASE | re.DOTALL,
)
_HIDDEN = re.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|\shidden(?:\s|=|$)", re.IGNORECASE)
_SPACE = re.compile(r"\s+")
_LONG_NUMBER = re.compile(r"&#\d{8,}+;?")
_INVISIBLE = re.compile("[\u00ad\u034f\u200b\ufeff]")
_PARAGRAPHS = frozenset(("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "pre", "hr"))
_LINES = _PARAGRAPHS | {"div", "tr", "li", "dt", "dd", "section", "article", "header", "footer", "blockquote"}
_CAN_HIDE = frozenset(("div", "span", "table", "a", "p", "font"))


def html_to_text(html: str) -> str:
    page = _Page()
    hidden_tag, hidden_depth = "", 0
    for _, closing, name, attributes, text in _TOKEN.findall(html[:_MAX_HTML]):
        name = name.lower()
        if hidden_depth:
            hidden_depth += (name == hidden_tag) * (-1 if closing else 1)
        elif text:
            page.write(text)
        elif attributes and name in _CAN_HIDE and not closing and _HIDDEN.search(attributes):
            hidden_tag, hidden_depth = name, 1
        elif name:
            page.tag(name, opening=not closing, attributes=attributes)
    page.end_line()
    return _INVISIBLE.sub("", "\n".join(page.lines)).strip()


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._line: list[str] = []
        self._quoted = 0
        self._preformatted = False

    def write(self, text: str) -> None:
        if "&" in text:
            text = unescape(_LONG_NUMBER.sub("", text))
        first, *others = text.split("\n") if self._preformatted else [text]
        self._line.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._line.append(line)

    def tag(self, name: str, *, opening: bool, attributes: str) -> None:
        if name == "br":
            self.end_line(even_if_empty=True)
        elif name in ("td", "th"):
            self._line.append(" ")
        elif name in _LINES:
            self.end_line()
            if name in _PARAGRAPHS:
                self.end_line(even_if_empty=True)
            if name == "blockquote":
                self._quoted = max(0, self._quoted + (1 if opening else -1))
            elif name == "pre":
                self._preformatted = opening
            elif name == "li" and opening:
                self._line.append("- ")
            elif "gmail_signature" in attributes or 'id="signature"' in attributes.lower():
                self._line.append("--")
                self.end_line()

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = _SPACE.sub(" ", "".join(self._line)).strip()
        self._line.clear()
        if line == "-":
            self._line.append("- ")  # A bullet waits for the paragraph inside its item.
        elif line or (even_if_empty and self.lines and self.lines[-1] not in ("", ">")):
            self.lines.append(f"> {line}".rstrip() if self._quoted else line)

"""Which of someone's numbers a question asks for."""

import re

from steward_protocol.language.values import Value

_LABEL = r"\b(cell|mobile|home|fax|facsimile|pager)\b"
_SAME = {"cell": "mobile", "facsimile": "fax"}
_BEFORE = re.compile(rf"{_LABEL}(?:(?!{_LABEL})[^\d\n]){{0,20}}$", re.IGNORECASE)
_AFTER = re.compile(rf"[ (-]*{_LABEL}(?![ :.(]*\d)", re.IGNORECASE)


def is_asked_for(number: Value, text: str, question: str) -> bool:
    """A fax is no phone, and a number with no label is not known to be a mobile or a home number."""
    wanted = _label(re.search(_LABEL, question, re.IGNORECASE))
    before = _BEFORE.search(text[max(number.start - 40, 0) : number.start])
    written = _label(_AFTER.match(text, number.start + len(number.text)) or before)
    return written == wanted if wanted else written not in ("fax", "pager")


def _label(found: re.Match[str] | None) -> str:
    return _SAME.get(found[1].lower(), found[1].lower()) if found else ""

"""Splitting and comparing text, and writing counts and ages in plain English."""

import re
import unicodedata
from datetime import datetime

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def folded(text: str) -> str:
    """One form for "Elm Wharf", "elm-wharf" and "ELM WHARF"."""
    return " ".join(words(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ago(then: datetime, now: datetime) -> str:
    minutes = int((now - then).total_seconds() // 60)
    for unit, length, least in (("day", 1440, 2), ("hour", 60, 1), ("minute", 1, 1)):
        if minutes >= length * least:
            return f"{count(minutes // length, unit)} ago"
    return "just now"

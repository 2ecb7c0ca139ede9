"""Marking a text against a mnemo question's key. It approximates NVIDIA's grader, and is not that grader."""

import calendar
import json
import re
import sys
from pathlib import Path
from typing import Any

Key = dict[str, Any]

_MONTHS = {
    name.lower(): number
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
    if name
} | {"sept": 9}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_DATES = (r"\d{4}-(?P<month>\d\d)-(?P<day>\d\d)", rf"{_DAY} (?:of )?{_MONTH}", rf"{_MONTH} {_DAY}")


def read_keys(path: Path) -> list[Key]:
    if not path.is_file():
        sys.exit(f"There is no file {path}. Give a folder that holds corpus/ and questions.jsonl.")
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def is_right(key: Key, text: str, *, abstained: bool) -> bool:
    if key["mode"] == "abstain" or abstained:
        return key["mode"] == "abstain" and abstained
    if key["mode"] == "ordering":
        places = [_plain(text).find(_plain(names[0]).strip()) for names in key["sequence"]]
        return min(places) >= 0 and places == sorted(places)
    return holds_answer(key, text) and not any(_says(text, value) for value in key.get("reject", []))


def holds_answer(key: Key, text: str) -> bool:
    """Whether the text has all that the key wants, whatever else it has."""
    events = all(any(_plain(name).strip() in _plain(text) for name in names) for names in key.get("sequence", []))
    accepted = "accept" not in key or any(_says(text, value) for value in key["accept"])
    return events and accepted and all(_says(text, value) for value in key.get("require_all", []))


def _says(text: str, value: str) -> bool:
    return _plain(value) in _plain(text) or _words(value) in _words(text)


def _plain(text: str) -> str:
    """Its words, with one spelling for each date."""
    text = text.lower()
    for form in _DATES:
        text = re.sub(
            rf"\b{form}", lambda day: f"m{_MONTHS.get(day['month']) or int(day['month'])}d{int(day['day'])}", text
        )
    return _words(text)


def _words(text: str) -> str:
    words = re.findall(r"\w+", re.sub(r"(?<=\d),(?=\d)", "", text.lower()))
    return f" {' '.join(words)} "

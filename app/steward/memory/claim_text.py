"""Names, dates and claims as memory compares them and as it writes them."""

import hashlib
import re
from datetime import date

from steward.base.text import folded, words
from steward.memory.claims import Claim

_MAX_SLUG_BYTES = 60
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DAYS = (
    r"\b(?P<year>\d{4}) (?P<month>\d\d) (?P<day>\d\d)\b",
    rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}(?: (?P<year>\d{{4}}))?\b",
    rf"\b{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?(?: (?P<year>\d{{4}}))?\b",
)


def names(folded_text: str, folded_name: str) -> bool:
    """Whether a text holds a name as whole words."""
    return f" {folded_name} " in f" {folded_text} "


def slug(title: str) -> str:
    """A file name of letters, digits and hyphens."""
    return "-".join(words(title)).encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").strip("-") or "unnamed"


def digest(text: str | bytes) -> str:
    return hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest()[:16]


def shortened(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[:width].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def day_named(text: str, near: date) -> date | None:
    """The day in the owner's own words, if they name just one. With no year, it is the one closest to `near`."""
    days = set()
    for found in (each for pattern in _DAYS for each in re.finditer(pattern, folded(text))):
        month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"][:3]) + 1
        years = [int(found["year"])] if found["year"] else range(near.year - 1, near.year + 2)
        try:
            days.add(min((date(year, month, int(found["day"])) for year in years), key=lambda each: abs(each - near)))
        except ValueError:
            return None
    return days.pop() if len(days) == 1 else None


def value_of(claim: Claim) -> str:
    if claim.kind == "date" and claim.value:
        return day(date.fromisoformat(claim.value))
    return claim.value[:1].upper() + claim.value[1:]


def topic_of(claim: Claim) -> str:
    """The fullest name that any claim under this key gave the thing."""
    topic = claim.key.partition(": ")[2] or claim.topic
    return topic[:1].upper() + topic[1:]


def headline(claim: Claim) -> str:
    """Such as "Roof survey: planned for 3 May 2027". Empty for the owner's own words, which need none."""
    if claim.message is None:
        return ""
    topic = topic_of(claim)
    if not claim.value or claim.topic == "role":
        return value_of(claim) or topic
    return f"{topic}: {'planned for ' if claim.planned and claim.kind == 'date' else ''}{value_of(claim)}"

"""Names, dates and claims as memory compares them and as it writes them."""

import hashlib
import re
from datetime import date

from steward.base.clock import day_start
from steward.evidence.names import name_from_address
from steward.memory.claims import Claim
from steward_protocol.language.words import folded, folded_words, shortened

_MAX_SLUG_BYTES = 60
_GREETING = re.compile(r"\A(?:\s*(?:(?:From|To|Cc|Date|Subject): [^\n]*|[^\n.?]{0,40}[,—–:!])[ \t]*\n)+")
_DAY_OF_MONTH = re.compile(r"\b\d\d?(?:st|nd|rd|th)\b", re.IGNORECASE)


def names(folded_text: str, folded_name: str) -> bool:
    """Whether a text holds a name as whole words."""
    return f" {folded_name} " in f" {folded_text} "


def slug(title: str) -> str:
    """A file name of letters, digits and hyphens."""
    return "-".join(folded_words(title)).encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").strip("-") or "unnamed"


def digest(text: str | bytes) -> str:
    return hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest()[:16]


def writer_name(stored: str) -> str:
    """A header that gave no name left the address in its place."""
    return name_from_address(stored) if "@" in stored and " " not in stored else stored


def opening_of(text: str) -> str:
    """How a message starts, after its greeting."""
    return shortened(_GREETING.sub("", text[:1000]) or text[:1000], 140)


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def day_named(text: str, today: date, replacing: date | None = None) -> date | None:
    """The day in the owner's own words, if they name just one besides the day that they are replacing.

    With no year it is the one closest to that day, and "the 30th" is in that day's month unless that has passed.
    """
    # Slow to load, and `today` reads no dates.
    from steward_protocol.language.dates import find_dates

    near = replacing or today
    named = [each for each in find_dates(text, day_start(near), "nearest") if each.explicit]
    if not named:
        start = max(near.replace(day=1), today) if _DAY_OF_MONTH.search(text) else today
        named = find_dates(text, day_start(start), "future")
    days = {day for each in named if each.first == each.last for day in (each.first, each.alternative) if day}
    days = days - {replacing} or days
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
    """Such as "Roof survey: planned for 3 May 2027". Of a correction, what the owner's words leave unsaid."""
    topic = topic_of(claim)
    if claim.message is None:
        said = folded(claim.text)
        if not claim.topic or names(said, folded(topic)):
            return ""
        needs_day = claim.kind == "date" and claim.value and not names(said, folded(value_of(claim)))
        return f"{topic} ({value_of(claim)})" if needs_day else topic
    if not claim.value or claim.topic == "role":
        return value_of(claim) or topic
    return f"{topic}: {'planned for ' if claim.planned and claim.kind == 'date' else ''}{value_of(claim)}"

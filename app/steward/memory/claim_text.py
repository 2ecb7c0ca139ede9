"""Names, dates and claims as memory compares them and as it writes them."""

import hashlib
from datetime import date

from steward.base.clock import day_start
from steward.memory.claims import Claim
from steward_protocol.language.words import folded_words

_MAX_SLUG_BYTES = 60


def names(folded_text: str, folded_name: str) -> bool:
    """Whether a text holds a name as whole words."""
    return f" {folded_name} " in f" {folded_text} "


def slug(title: str) -> str:
    """A file name of letters, digits and hyphens."""
    return "-".join(folded_words(title)).encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").strip("-") or "unnamed"


def digest(text: str | bytes) -> str:
    return hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest()[:16]


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def day_named(text: str, near: date) -> date | None:
    """The day in the owner's own words, if they name just one. With no year, it is the one closest to `near`."""
    # Slow to load, and `today` reads no dates.
    from steward_protocol.language.dates import find_dates

    named = [each for each in find_dates(text, day_start(near), "nearest") if each.explicit and each.first == each.last]
    days = {day for each in named for day in (each.first, each.alternative) if day}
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

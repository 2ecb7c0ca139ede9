"""Reading header values. Nothing here raises, however malformed they are."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from steward.evidence.bounds import MAX_NAME
from steward.evidence.mail.charsets import decode_words
from steward.evidence.message import Addressee

_MAX_VALUE = 64_000
_ADDRESS_TOKEN = re.compile(r'"(?:[^"\\]|\\.){0,200}+"|\([^()]*+\)|<[^<>]*+>|=\?[^?\s]++\?\w\?[^?]*+\?=|[^"(<,;:=]++|.')
_ESCAPE = re.compile(r'\\(["\\])')
_BRACKETED = re.compile(r"<([^<>]++)>")


class Headers:
    """Values by lower-case name, top-most first."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in pairs:
            self._values.setdefault(name.lower(), []).append(value[:_MAX_VALUE].strip())

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def names(self) -> list[str]:
        return list(self._values)

    def first(self, name: str) -> str:
        return self._values[name][0] if name in self._values else ""

    def joined(self, name: str) -> str:
        return ", ".join(self._values.get(name, ()))[:_MAX_VALUE]


def addresses(header: str) -> list[Addressee]:
    """The people in an address list. One who has a name and no address has an empty id."""
    people: list[Addressee] = []
    phrase, bracketed, comment = "", "", ""
    for token in [*_ADDRESS_TOKEN.findall(header), ","] if header else ():
        if token in ",;":
            if person := _person(phrase, bracketed, comment):
                # An unquoted "Byrne, Ada <ada@…>" is one person.
                if people and not people[-1].id and person.name and len(people[-1].name) < MAX_NAME:
                    person = Addressee(person.id, f"{people.pop().name}, {person.name}")
                people.append(person)
            phrase, bracketed, comment = "", "", ""
        elif token == ":":
            phrase = ""
        elif token[0] == "<" and len(token) > 1:
            bracketed = token[1:-1]
        elif token[0] == "(" and len(token) > 1:
            comment = token[1:-1]
        elif token[0] == '"':
            phrase += unescaped(token[1:-1])
        elif token != "<":
            phrase += token
        else:
            phrase += " "
    return people


def unescaped(quoted: str) -> str:
    """What stands between the quotes of a quoted string."""
    return _ESCAPE.sub(r"\1", quoted) if "\\" in quoted else quoted


def _person(phrase: str, bracketed: str, comment: str) -> Addressee | None:
    # Encoded words are only ever a name: no server has checked an address that hides in one.
    words = phrase.split()
    if bracketed:
        address = bracketed.rpartition(":")[2].strip(" \t'")
    elif address := next((word for word in reversed(words) if "@" in word and "=?" not in word), ""):
        words.remove(address)
    name = decode_words(" ".join(words)).strip("' ") or decode_words(comment)
    return Addressee(address.strip("'<>").lower(), name) if address or name else None


def message_ids(header: str) -> list[str]:
    """Ids without their brackets. A lone word with none counts as one."""
    found = _BRACKETED.findall(header) or ([header] if " " not in header and "<" not in header else [])
    return list(filter(None, ("".join(each.split()) for each in found)))


def moment(text: str) -> datetime | None:
    """A date as mail or ISO 8601 writes it. One with no zone is taken as UTC."""
    for parse in (parsedate_to_datetime, datetime.fromisoformat) if text else ():
        try:
            when = parse(text[:200])
        except (ValueError, TypeError, OverflowError, IndexError):
            continue
        if 1971 <= when.year < 2200:
            return when if when.tzinfo else when.replace(tzinfo=UTC)
    return None

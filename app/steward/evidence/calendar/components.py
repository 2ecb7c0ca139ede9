"""iCalendar text as nested components, within the limits.

icalendar reads the single lines. Its own reader of whole calendars is not used, as it keeps each VTIMEZONE by name for
the life of the process, so that one file would change the times of the next.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from icalendar.parser import Contentline

from steward.evidence.bounds import MAX_NESTING, Unreadable
from steward_protocol.language.charsets import decode

MAX_PROPERTIES = 5000
_HOPELESS_SIZE = 20 * MAX_PROPERTIES
"""Past this, the rest of the text is not looked at."""
_LONGEST_LINE = 20_000
_FOLD = re.compile(rb"\n\n?[ \t]")
_LINE = re.compile(r"^([A-Za-z0-9-]{1,100}+) ?([:;].*)", re.MULTILINE)


@dataclass(frozen=True)
class Property:
    value: str
    parameters: dict[str, str] = field(default_factory=dict)


@dataclass
class Component:
    name: str
    parent: "Component | None" = None
    children: list["Component"] = field(default_factory=list)
    """Those of a calendar are not kept."""
    size: int = 0
    _lines: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, rest: str) -> None:
        self.size += 1
        if self.size > _HOPELESS_SIZE:
            raise Unreadable(f"One of its parts has more than {_HOPELESS_SIZE:,} lines.")
        if self.size <= MAX_PROPERTIES:
            self._lines[name].append(name + rest[:_LONGEST_LINE])

    def all(self, name: str) -> Iterator[Property]:
        for line in self._lines.get(name, ()):
            try:
                _, parameters, value = Contentline(line).parts()
            except ValueError:
                raise Unreadable(f"Its {name} line is malformed.") from None
            named = {
                key.upper(): each if isinstance(each, str) else ", ".join(each) for key, each in parameters.items()
            }
            yield Property(value.strip(), named)

    def first(self, name: str) -> Property:
        return next(self.all(name), Property(""))


def components(raw: bytes, charset: str, wanted: str) -> Iterator[Component]:
    """Each component of this name, as it ends. Its `parent` has the properties that came before it."""
    raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    current, depth = None, 0
    # Unfolded first, as some programs fold in the middle of a character.
    for line in _LINE.finditer(decode(_FOLD.sub(b"", raw), charset).replace("\ufeff", "")):
        name, rest = line[1].upper(), line[2]
        if name == "BEGIN":
            current, depth = Component(rest[1:].strip().upper(), current), depth + 1
            if depth > MAX_NESTING:
                raise Unreadable(f"Its parts are nested more than {MAX_NESTING} deep.")
        elif current and name == "END":
            if current.name == wanted:
                yield current
            elif current.parent and current.parent.name == wanted and len(current.parent.children) < MAX_PROPERTIES:
                current.parent.children.append(current)
            current, depth = current.parent, depth - 1
        elif current:
            current.add(name, rest)
    if current:
        raise Unreadable("It ends in the middle, with no END:VCALENDAR. Save or export it again.")

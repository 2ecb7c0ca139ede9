"""The needs of the judge's patterns, worked out ahead: parsing them all would be a quarter of a short run.

`python -m steward_agent.known_needs` writes known_needs.json. A pattern that is not in it is only slower to start.
"""

import importlib
import json
from collections.abc import Iterator
from pathlib import Path

from steward_protocol.language.patterns import KNOWN_NEEDS, Phrases

FILE = Path(__file__).with_name("known_needs.json")
_PACKAGES = ("triage", "triage/vocabulary", "memory")


def load() -> None:
    KNOWN_NEEDS.update(json.loads(FILE.read_bytes()))


def fixed_patterns() -> list[Phrases]:
    """Those that are constants of the modules of triage and memory."""
    paths = sorted(path for package in _PACKAGES for path in (FILE.parent / package).glob("[a-z]*.py"))
    names = (".".join(path.relative_to(FILE.parents[1]).with_suffix("").parts) for path in paths)
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return list(dict.fromkeys(pattern for value in values for pattern in _patterns_in(value)))


def _patterns_in(value: object) -> Iterator[Phrases]:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
    return (member for member in members if isinstance(member, Phrases))


def as_written() -> str:
    """One line for each pattern."""
    needs = {each.pattern: sorted(each.work_out_needs()) for each in fixed_patterns()}
    return (
        "{\n"
        + ",\n".join(f"{json.dumps(pattern)}: {json.dumps(needs[pattern])}" for pattern in sorted(needs))
        + "\n}\n"
    )


if __name__ == "__main__":
    FILE.write_text(as_written(), "utf-8")

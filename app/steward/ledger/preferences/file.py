"""`preferences.md`. Lines that are not rules are the owner's, and are kept as typed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from steward.base.errors import BadInput
from steward.base.files import read_edited
from steward.evidence.owner.identity import party_id
from steward.ledger.preferences.rule import Direction, Rule, channel_subject
from steward.store.home import Home
from steward_protocol.files import write_atomically

MAX_RULES = 20
_MOST_PROBLEMS = 10
_HEADER = """\
# Preferences

Steward adds a rule here after three like corrections. Edit, add or delete rules as you please:
each is a line such as `- lower from ben@example.com` or `- raise in #launch`.
"""
_LOOKS_LIKE_A_RULE = re.compile(r"\s*(?:[-*+•]\s|(?:raise|lower)\s+(?:from|in)\s)", re.IGNORECASE)
_RULE = re.compile(r"(?:[-*+•] )?(raise|lower) (?:from (\S+)|in \\?#?(\S+))(?: (.*))?", re.IGNORECASE)
_BEHIND = re.compile(r"corrections? (\d{1,9}(?:, ?\d{1,9})*)", re.IGNORECASE)


@dataclass(frozen=True)
class Preferences:
    path: Path
    rules: list[Rule] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A line that cannot be read is named and skipped, so that it never costs the owner their list."""


def read_preferences(home: Home) -> Preferences:
    found = Preferences(home.path / "preferences.md")
    try:
        lines = _lines(found.path)
    except BadInput as error:
        return Preferences(found.path, problems=[f"{error} Until then no preference applies."])
    for number, line in enumerate(lines, 1):
        if not _LOOKS_LIKE_A_RULE.match(line):
            continue
        rule = _parse(line)
        if rule is None:
            fault = "is not a rule. Write `- lower from ADDRESS_OR_SLACK_ID` or `- raise in #channel`"
        elif any(earlier.subject == rule.subject for earlier in found.rules):
            fault = "is a second rule about the same person or channel. Delete one"
        elif len(found.rules) == MAX_RULES:
            fault = f"is past the limit of {MAX_RULES} rules. Delete one"
        else:
            found.rules.append(rule)
            continue
        if len(found.problems) < _MOST_PROBLEMS:
            found.problems.append(f"{found.path}, line {number}, was skipped: it {fault}.")
    return found


def change_rules(home: Home, *, add: Iterable[Rule] = (), drop_subjects: Iterable[str] = ()) -> None:
    with home.lock("preferences"):
        path = read_preferences(home).path
        dropped = set(drop_subjects)
        kept = [line for line in _lines(path) if not ((rule := _parse(line)) and rule.subject in dropped)]
        added = [_line(rule) for rule in add]
        if path.exists() or added:
            write_atomically(path, "\n".join([*(kept or [_HEADER]), *added]) + "\n")


def _line(rule: Rule) -> str:
    return f"- {rule} (corrections {', '.join(map(str, rule.corrections))})" if rule.corrections else f"- {rule}"


def _lines(path: Path) -> list[str]:
    return read_edited(path).rstrip().split("\n") if path.exists() else []


def _parse(line: str) -> Rule | None:
    match = _RULE.fullmatch(" ".join(line.split()))
    if match is None:
        return None
    direction: Direction = "raise" if match[1].lower() == "raise" else "lower"
    behind = _BEHIND.search(match[4] or "")
    try:
        subject = party_id(match[2]) if match[2] else channel_subject(match[3])
    except BadInput:
        return None
    return Rule(direction, subject, tuple(map(int, behind[1].split(","))) if behind else ())

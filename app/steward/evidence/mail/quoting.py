"""Separating what a sender newly wrote from quoted history, forwarded text and signature."""

import re
from collections.abc import Collection

from steward.evidence.mail.footers import boilerplate_lines
from steward.evidence.mail.history import headings, trimmed

_NOT_A_QUOTE = re.compile(r">(?:From |[=$£€]?\d++(?![.)]\s))")


def split_body(body: str, sender_name: str = "") -> tuple[str, str]:
    """The new text and the rest. Every line lands in one or the other, and answers between quotes are new text."""
    lines = _lines(body.replace("\r\n", "\n").replace("\r", "\n") if "\r" in body else body)
    marked, history = _history(lines)
    written = ["" if number in marked else line for number, line in enumerate(lines[:history])]
    return split_lines(lines, {*marked, *boilerplate_lines(written, sender_name), *range(history, len(lines))})


def split_lines(lines: list[str], taken: Collection[int]) -> tuple[str, str]:
    """The text without the lines of these numbers, and those lines. An empty line goes with the one above it."""
    kept: list[str] = []
    others: list[str] = []
    is_taken = False
    for number, line in enumerate(lines):
        is_taken = number in taken or (is_taken and not line.strip())
        if is_taken:
            others.append(line)
        else:
            kept.append(line.rstrip())
    return "\n".join(kept).strip(), "\n".join(others).strip()


def _lines(body: str) -> list[str]:
    """Most of a reply is often one marked quotation at its end. All but its first line are left in one piece."""
    body = body.rstrip("\n")
    end = body.find("\n", start + 1) if (start := body.find("\n> ")) >= 0 else -1
    if end >= 0 and body.startswith(("\n> ", "\n>\n"), end) and body.count("\n", end) == body.count("\n>", end):
        return [*body[:end].split("\n"), body[end + 1 :]]
    return body.split("\n")


def _history(lines: list[str]) -> tuple[set[int], int]:
    """The lines that are marked as quoted, with their attributions, and the line from which all is history."""
    marks = trimmed(lines)
    marked = {number for number, mark in enumerate(marks) if mark[:1] == ">" and not _NOT_A_QUOTE.match(mark)}
    for heading in headings(marks):
        if not (heading.attribution and next(filter(None, marks[heading.end : heading.end + 4]), "").startswith(">")):
            return marked, heading.start
        marked.update(range(heading.start, heading.end))
    return marked, len(lines)

"""Checking memory. This only reads; `repair` mends what is mechanical."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from steward.base.errors import BadInput
from steward.base.files import read_edited
from steward.memory import catalogue
from steward.memory.catalogue import INDEX, Entry
from steward.memory.page_files import path_of
from steward.memory.pages import sources
from steward.memory.pages.page import CLAIM_SECTIONS
from steward.memory.pages.parsing import MAX_LINE, Parsed, is_cited, parse, read_properties
from steward.store.home import Home
from steward_protocol.language.words import shortened
from steward_protocol.quotes import holds_quote

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|#|//", re.IGNORECASE)


@dataclass(frozen=True)
class Defect:
    page: str
    kind: str
    """broken_link, unsourced_claim, index_gap, bad_front_matter, missing_page, unreadable or stray_copy."""
    detail: str
    mechanical: bool = True
    """Repair can mend it without deciding anything for the owner."""


def check(home: Home) -> list[Defect]:
    with home.lock("pages"):
        entries = catalogue.entries(home)
        defects = [defect for entry in entries for defect in _page_defects(home, entry, entries)]
        defects += _stray_copies(home, entries)
        for claim, page in unsupported_claims(home):
            defects.append(Defect(page, "unsourced_claim", f"c{claim} quotes words that its message does not hold"))
    return defects


def unsupported_claims(home: Home) -> list[tuple[int, str]]:
    """Standing claims, with their pages, whose quote is not in the message that they cite."""
    rows = home.db.execute(
        "SELECT claims.id, page, quote, subject || ' ' || messages.text || ' ' || rest FROM claims "
        "JOIN messages ON messages.id = claims.message "
        "JOIN progress ON progress.message = messages.id AND job = 'memory' AND progress.state = 'done' "
        "WHERE claims.state IN ('current', 'disputed') AND messages.state != 'cleared'"
    )
    return [(claim, page) for claim, page, quote, text in rows if quote not in text and not holds_quote(text, quote)]


def _page_defects(home: Home, entry: Entry, entries: list[Entry]) -> Iterator[Defect]:
    path = path_of(home, entry.name)
    if not path.exists():
        yield Defect(entry.name, "missing_page", "the file is missing")
        return
    try:
        parsed = parse(read_edited(path))
    except BadInput as error:
        yield Defect(entry.name, "unreadable", str(error), mechanical=False)
        return
    if fault := _front_matter_fault(entry, parsed):
        yield Defect(entry.name, "bad_front_matter", fault)
    linked = set()
    rows = home.db.execute(
        "SELECT text FROM claims WHERE page = ? AND message IS NULL AND state != 'retracted'", (entry.name,)
    )
    owners_lines = [text for (text,) in rows]
    for block in parsed.blocks:
        text = " ".join(line.strip() for line in block.typed)
        for target in _targets(text):
            linked.add(resolved := (path.parent / target).resolve())
            if not _exists(resolved):
                is_owners = any(target in unquote(typed) for typed in owners_lines)
                yield Defect(entry.name, "broken_link", f"{target} does not exist", mechanical=not is_owners)
        if block.is_item and block.heading in CLAIM_SECTIONS and not is_cited(text):
            yield Defect(entry.name, "unsourced_claim", f"no source for “{shortened(block.statement, 60)}”")
    for line in (parsed.notes or "").split("\n"):
        for target in _targets(line):
            if not _exists(path.parent / target):
                yield Defect(entry.name, "broken_link", f"your notes link to {target}, which does not exist", False)
    if entry.name == INDEX:
        for other in entries:
            if other != entry and path_of(home, other.name).resolve() not in linked:
                yield Defect(INDEX, "index_gap", f"{other.name} is not listed")


def _front_matter_fault(entry: Entry, parsed: Parsed) -> str | None:
    if parsed.front_matter is None:
        return "there is no front matter"
    properties = read_properties(parsed.front_matter)
    if properties is None:
        return "the front matter is not a YAML mapping"
    if properties.get("type") != entry.kind:
        return f"its type should be {entry.kind}"
    return None if parsed.revision else "it names no revision"


def _targets(markdown: str) -> list[str]:
    """The files that some inline Markdown links to."""
    tokens = _MARKDOWN.parseInline(markdown[: MAX_LINE * 2])[0].children if "](" in markdown else None
    links = [str(token.attrs["href"]) for token in tokens or [] if token.type == "link_open"]
    return [unquote(link.partition("#")[0]).replace("\0", "") for link in links if not _EXTERNAL.match(link)]


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _stray_copies(home: Home, entries: list[Entry]) -> Iterator[Defect]:
    """A page that was copied or renamed by hand is no longer read back, updated or erased."""
    pages = {entry.name for entry in entries} | {name for (name,) in home.db.execute("SELECT name FROM page_files")}
    for path in sorted(home.memory.rglob("*.md")):
        name = path.relative_to(home.memory).as_posix().removesuffix(".md")
        if name not in pages and not name.startswith(f"{sources.FOLDER}/") and path.is_file():
            with path.open("rb") as file:
                copied = parse(file.read(200).decode(errors="ignore")).revision
            if copied:
                detail = "Steward does not update or erase this copy of a page: keep what you need, then delete it"
                yield Defect(name, "stray_copy", detail, mechanical=False)

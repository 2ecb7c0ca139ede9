"""Reading a page as an editor left it: rewrapped, re-indented, with other bullets, emphasis or quotation marks."""

import itertools
import re
import unicodedata
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from steward.memory.claim_text import digest
from steward.memory.pages.links import LINK, STAND_IN, as_text
from steward.memory.pages.page import CLAIM_SECTIONS, REMARKS

MAX_FRONT_MATTER = 8000
MAX_LINE = 4000

HEADINGS = (
    *CLAIM_SECTIONS,
    *("Names", "Open", "People", "Archive", "Identities", "Open between you", "What they reported"),
    *("Recent topics", "Recent exchanges", "Working habits", "How you reach people", "Priorities", "Needs you"),
    *("Blocked", "Coming up", "Disagreements", "May be out of date", "Also open", "Start here", "Projects"),
)
_BY_FOLDED = {heading.casefold(): heading for heading in (*HEADINGS, "Notes")}

_INLINE = MarkdownIt("commonmark", {"html": False})
_FRONT_MATTER = re.compile(
    rf"\A\s{{0,20}}---[ \t]*\n(.{{0,{MAX_FRONT_MATTER}}}?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_OWN_PROPERTY = re.compile(r"\s{0,8}[\"']?(?:type[\"']? ?: *[\"']?[a-z]*|revision[\"']? ?:.*)[\"']?\s*\Z")
_YAML_COMMENT = re.compile(r"^ {0,3}(#.*)", re.MULTILINE)
_REVISION = re.compile(r"revision[\"']? ?: *[\"']?(r[0-9a-f]{16})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r"(=|-){2,}\s*\Z")
_BULLET = re.compile(r"\s*(?:[-*+•]|(\d{1,9})[.)])(?:\s+|\Z)")
_MARKER = re.compile(r"(?<!\S)\\?\^([cimghapx][a-z0-9]{1,24})(?![a-z0-9])")
_CITATION = re.compile(
    r" ?(?:—|--) [^—·]{0,80}, \d{1,2} \w{3,5} \d{4} · (?:you|known|stranger|agent|counted)"
    rf"(?: · (?:{'|'.join(REMARKS)}))*"
)
_PAGE_LINK = re.compile(r"\[[^\]]*\]\([^):]*\.md\): ")
_SOURCE_COPY = re.compile(r"sources/\d+(?:\.md)?(?:\)\Z|[|\]])")
_STRUCK = re.compile(r"(?<!\\)~~(?:\\~|~(?!~)|[^~]){1,4000}+~~")
_HIGHLIGHTED = re.compile(r"(?<!\\)==(?=\S)((?:\\=|=(?!=)|[^=]){1,4000}+)(?<=\S)==")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", " ": None})


@dataclass
class Block:
    """A list item or a paragraph."""

    heading: str | None
    """Of the section that it is in. None under a heading of the owner's own."""
    is_item: bool
    typed: list[str] = field(default_factory=list)
    marker: str | None = None

    @property
    def statement(self) -> str:
        """What it says, in plain words, without its source and marker."""
        return _in_plain_words(self._markdown)

    @property
    def wording(self) -> str:
        """The statement with its links as typed. What only looks like a link once it is unescaped does not count."""
        typed: list[str] = []

        def set_aside(link: re.Match[str]) -> str:
            opens_the_line = link.start() == 0 and _PAGE_LINK.match(link.string)
            if opens_the_line or _SOURCE_COPY.search(link[0]):
                return link[0]
            typed.append(link[0])
            return f"{STAND_IN}{len(typed) - 1}{STAND_IN}"

        marked = _in_plain_words(LINK.sub(set_aside, self._markdown.replace(STAND_IN, "")))
        marked = LINK.sub(lambda link: as_text(link[0]), marked)
        return re.sub(rf"{STAND_IN}(\d{{1,4}}){STAND_IN}", lambda at: "".join(typed[int(at[1]) :][:1]), marked)

    @property
    def _markdown(self) -> str:
        first = _BULLET.sub("", self.typed[0], count=1) if self.is_item else self.typed[0]
        return _MARKER.sub("", " ".join([first, *map(str.strip, self.typed[1:])]))


def _in_plain_words(markdown: str) -> str:
    return _CITATION.sub("", plain(_HIGHLIGHTED.sub(r"\1", _STRUCK.sub("", markdown)))).strip()


@dataclass
class Parsed:
    revision: str | None = None
    front_matter: str | None = None
    properties: str = ""
    title: str | None = None
    blocks: list[Block] = field(default_factory=list)
    notes: str | None = None
    """None when the file stops before its Notes heading."""


def plain(markdown: str) -> str:
    """Inline Markdown as the words that it shows. The address of a link out of memory is kept."""
    if len(markdown) > MAX_LINE * 2:
        return " ".join(markdown.split())
    parts, target = [], ""
    for token in _INLINE.parseInline(markdown)[0].children or []:
        if token.type == "link_open":
            target = str(token.attrs["href"])
        parts.append(f" ({target})" if token.type == "link_close" and "://" in target else token.content)
    return " ".join("".join(parts).split())


def fingerprint(statement: str) -> str:
    """The same for two statements that differ only as editors make them differ."""
    return digest(unicodedata.normalize("NFKC", statement).translate(_TYPOGRAPHY))


def read_properties(front_matter: str) -> dict[object, object] | None:
    """None unless it is a YAML mapping."""
    if not front_matter:
        return None
    import yaml  # Slow to load, and most pages have no properties of the owner's.

    try:
        loaded = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return loaded if isinstance(loaded, dict) else None


def parse(text: str) -> Parsed:
    text = text.replace("\0", "")
    parsed = Parsed()
    if revision := _REVISION.search(text, 0, MAX_FRONT_MATTER):
        parsed.revision = revision[1]
    head = _FRONT_MATTER.match(text)
    if head and not _MARKER.search(head[0]):
        parsed.front_matter, text = head[1] or "", text[head.end() :]
        own = "\n".join(line for line in parsed.front_matter.split("\n") if not _OWN_PROPERTY.match(line)).strip("\n")
        if read_properties(own) is None and _YAML_COMMENT.sub("", own).strip():
            # It goes under Notes, and a comment in it must not pass for the page's title.
            text = _YAML_COMMENT.sub(r"\\\1", own) + f"\n\n{text}"
        else:
            parsed.properties = own
    _read_body(parsed, _with_hash_headings(text.split("\n")))
    return parsed


def _with_hash_headings(lines: list[str]) -> list[str]:
    """Some formatters underline headings instead. What follows Notes is the owner's, and is left alone."""
    result: list[str] = []
    for number, line in enumerate(lines):
        above = result[-1].strip() if result else ""
        if above and _UNDERLINE.match(line) and (line[0] == "=" or above.casefold() in _BY_FOLDED):
            result[-1] = f"{'#' if line[0] == '=' else '##'} {above}"
        else:
            result.append(line)
        if _known_heading(result[-1]) == "Notes":
            return result + lines[number + 1 :]
    return result


def _known_heading(line: str) -> str | None:
    found = _HEADING.match(line)
    return _BY_FOLDED.get(found[2].strip("# \t\xa0").casefold()) if found and len(found[1]) > 1 else None


def _read_body(parsed: Parsed, lines: list[str]) -> None:
    heading: str | None = None
    block: Block | None = None
    for number, line in enumerate(lines):
        hashes, bullet = _HEADING.match(line), _BULLET.match(line)
        if (known := _known_heading(line)) == "Notes":
            _read_notes(parsed, lines[number + 1 :])
            return
        if known or not line.strip():
            heading, block = known or heading, None
        elif hashes and len(hashes[1]) == 1 and parsed.title is None:
            parsed.title, block = plain(hashes[2].removesuffix(" #")), None
        elif (
            parsed.title is None
            and parsed.front_matter is None
            and (line.strip() == "---" or _OWN_PROPERTY.match(line))
        ):
            block = None
        else:
            heading = None if hashes else heading
            # A wrapped line can start with "2027." by chance, so a number starts an item only where none is open.
            if block is None or hashes or (bullet and not bullet[1]):
                block = Block(heading, is_item=bool(bullet))
                parsed.blocks.append(block)
            block.typed.append(line)
            if markers := _MARKER.findall(line):
                block.marker, block = markers[-1], None
            elif hashes:
                block = None


def _read_notes(parsed: Parsed, lines: list[str]) -> None:
    """Sections that the owner dragged below Notes are still the page's. The rest is theirs."""
    notes, number = [], 0
    while number < len(lines):
        end = next((at for at in range(number + 1, len(lines)) if _HEADING.match(lines[at])), len(lines))
        part = lines[number:end]
        if _known_heading(part[0]) in HEADINGS and any(map(_MARKER.search, part)):
            _read_body(parsed, part)
        else:
            notes += part
        number = end
    parsed.notes = "\n".join(itertools.dropwhile(lambda line: not line.strip(), notes)).rstrip()


def markers_in(text: str) -> set[str]:
    return set(_MARKER.findall(text))


def is_cited(markdown: str) -> bool:
    return bool(_CITATION.search(plain(markdown)))

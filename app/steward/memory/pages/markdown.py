"""Writing Markdown in which other people's words stay words."""

import functools
import posixpath
import re
from pathlib import Path
from urllib.parse import quote

import jinja2

from steward.evidence.message import StoredMessage
from steward.memory.claim_text import day, digest
from steward.memory.pages.links import LINK, STAND_IN
from steward.memory.pages.page import Page
from steward_protocol.language.words import shortened

_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# A line's own punctuation is kept for the page, so that no text can end its quote or pose as a source or a marker.
_RESERVED = str.maketrans({"^": "ˆ", "·": "•", "“": '"', "”": '"', "`": "'"})
_SYNTAX = re.compile(r"[\\*_\[\]<>#|~{}]|&(?=#?\w{1,32};)|\$(?!\d)|%(?=%)|=(?==)|(?<=%)%|(?<==)=|\A[-+=]")
_LIST_NUMBER = re.compile(r"\A(\d+)([.)])(?= |\Z)")
_LINKABLE = re.compile(r"://|\w@\w|\w\.[^\W\d_]{2}")
_PLAIN = re.compile(r"[A-Za-z0-9,]++(?: [A-Za-z0-9,]++)*+")
_CORE = re.compile(r"\w(?:.*[\w/])?")


def inert(text: str) -> str:
    """One line that every viewer shows as plain text: no link, image, HTML, tag, formula or comment."""
    if _PLAIN.fullmatch(text):
        return text
    tokens = _INVISIBLE.sub(" ", text).translate(_RESERVED).split()
    return _LIST_NUMBER.sub(r"\1\\\2", " ".join(map(_inert_token, tokens)))


def with_own_links(text: str) -> str:
    """As `inert`, for the owner's own words, whose links stay links."""
    links = [link[0] for link in LINK.finditer(text)]
    escaped = inert(LINK.sub(STAND_IN, text.replace(STAND_IN, "")))
    return re.sub(STAND_IN, lambda _: _INVISIBLE.sub("", links.pop(0)), escaped)


def _inert_token(token: str) -> str:
    if token.isalnum():
        return token
    if token in ("-", "--"):
        return "–"
    # Viewers turn a bare address into a link however it is escaped, but leave code alone.
    if STAND_IN in token:
        return STAND_IN.join(map(_inert_token, token.split(STAND_IN)))
    if _LINKABLE.search(token) and (core := _CORE.search(token)):
        return f"{_escaped(token[: core.start()])}`{core[0]}`{_escaped(token[core.end() :])}"
    return _escaped(token)


def _escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", text)


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{_INVISIBLE.sub('', text)}\n{fence}"


@functools.cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        inert=inert,
        with_own_links=with_own_links,
        fenced=fenced,
        day=day,
        name=lambda name: shortened(name.replace("—", "–"), 60),
    )
    return environment.get_template(f"{name}.md.j2")


def page_text(page: Page) -> str:
    """The file. Its revision names this exact text, which is what an edit is later compared with."""

    def href(target: str) -> str:
        folder, name = posixpath.split(target)
        return quote(f"{_way_to(folder, posixpath.dirname(page.name))}{name}.md")

    body = _template("page").render(page=page, href=href)
    properties = f"{page.properties}\n" if page.properties else ""
    return f"---\ntype: {page.kind}\nrevision: r{digest(properties + body)}\n{properties}---\n\n{body}"


@functools.cache
def _way_to(folder: str, start: str) -> str:
    return f"{posixpath.relpath(f'/{folder}', f'/{start}')}/".removeprefix("./")


def source_text(message: StoredMessage, text: str) -> str:
    return _template("source").render(message=message, text=text)

"""However an editor saves a page, only what the owner changed is read as a change."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.memory import job, page_files
from steward.memory.pages.edits import Edits, as_written, find_edits
from steward.memory.pages.markdown import page_text
from steward.memory.pages.page import Line, Page, Section, Source
from steward.memory.pages.parsing import parse
from tests.memory.office import WHARF, standing, text_of
from tests.world import NOW


def wrapped(width, indent):
    options = {"subsequent_indent": indent, "break_long_words": False, "break_on_hyphens": False}
    return lambda text: "\n".join(
        textwrap.fill(line, width, **options) if line.lstrip().startswith(("- ", "* ", "+ ")) else line
        for line in text.split("\n")
    )


SAVERS = {
    "stars": lambda text: re.sub(r"(?m)^( *)- ", r"\1*   ", text),
    "numbers": lambda text: re.sub(r"(?m)^( *)- ", r"\g<1>1. ", text),
    "tabs": lambda text: re.sub(r"(?m)^  ", "\t", text),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "loose lists": lambda text: text.replace("\n- ", "\n\n- "),
    "tight": lambda text: re.sub("\n+", "\n", text),
    "no last newline": str.rstrip,
    "straight quotes": lambda text: text.replace("“", '"').replace("”", '"'),
    "underscores": lambda text: re.sub(r"(?m)^( *- )\*\*(\w+[.:])\*\*", r"\1__\2__", text),
    "escaped markers": lambda text: text.replace("^", "\\^"),
    "underlined headings": lambda text: re.sub(r"(?m)^## (.*)", r"\1\n-----", text),
    "quoted properties": lambda text: re.sub(r"(?m)^(type|revision): (\w+)", r'\1: "\2"', text),
    "wrapped": wrapped(40, "  "),
    "wrapped flush": wrapped(72, ""),
}
WORDS = [
    "roof",
    "$5,000",
    "2027.",
    "a_b",
    "*",
    "-",
    "+",
    "#",
    "—",
    "<b>",
    "a@b.example",
    "é",
    "東京",
    "’",
    "^c2",
    "\\",
    "---",
    "=",
]
TEXT = st.lists(st.sampled_from(WORDS) | st.text("abc 19.,;:()", max_size=6), min_size=1, max_size=14).map(" ".join)


def page_of(texts):
    source = Source("Ben Ito", NOW, "known", message=1)
    lines = [
        Line(marker=f"c{n}", label="Topic", quote=f"said{n} {text}", source=source) for n, text in enumerate(texts)
    ]
    nested = Line(marker="i1", text="Send it", source=source, remarks=("overdue",), history=tuple(lines[1:2]))
    return page_text(Page(WHARF, "project", "Elm Wharf", [Section("Dates", [lines[0], nested, *lines[2:]])], "Mine."))


@settings(max_examples=200)
@given(
    st.lists(TEXT, min_size=3, max_size=5), st.lists(st.sampled_from(list(SAVERS)), max_size=3, unique=True), st.data()
)
def test_only_the_owners_changes_are_found(texts, savers, data):
    written = text = page_of(texts)
    deleted, reworded = data.draw(st.lists(st.sampled_from([None, None, 0, 1, 2]), min_size=2, max_size=2))
    if deleted is not None:
        text = re.sub(rf"(?m)^.* \^c{deleted}\n", "", text)
    text = text.replace(f"said{reworded}", "changed")
    for saver in savers:
        text = SAVERS[saver](text)
    parsed = parse(text)
    edits = find_edits(parsed, [as_written(parse(written))], exact=True)
    assert list(edits.reworded) == ([] if reworded in (None, deleted) else [f"c{reworded}"])
    assert edits == Edits(reworded=edits.reworded, deleted=[] if deleted is None else [f"c{deleted}"])
    assert (parsed.revision, parsed.notes, parsed.properties) == (parse(written).revision, "Mine.", "")


@given(st.integers(0, 900))
def test_a_file_cut_short_anywhere_changes_no_claim(length):
    written = page_of(["the roof survey is booked"] * 4)
    edits = find_edits(parse(written[:length]), [as_written(parse(written))], exact=True)
    assert (edits.reworded, edits.deleted, edits.added, edits.title) == ({}, [], [], None)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_encodings_and_line_ends_read_the_same(survey, encoding, newline):
    text = text_of(survey).replace("16 Apr 2027", "23 Apr 2027") + "\nCafé first.\n"
    page_files.path_of(survey, WHARF).write_text(text, encoding=encoding, newline=newline)
    assert job.run(survey).counts["corrections"] == 2
    assert standing(survey) == ["$48,000", "Roof survey: planned for 23 Apr 2027."]
    assert text_of(survey).endswith("## Notes\n\nCafé first.\n")

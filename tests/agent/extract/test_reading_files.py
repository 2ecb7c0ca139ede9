"""Each kind of file gives its text, or the reason why not, and costs no other file."""

import os
import signal
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward_agent.extract import extractor
from steward_agent.extract.reading import read
from steward_protocol.extract import ExtractBatch, File
from steward_protocol.file_limits import MAX_CHARACTERS, MAX_INNER_BYTES, MAX_PAGES
from tests.attached import bombs, links, package, paragraph, pdf, winmail, word

pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
BREAK = "<w:r><w:lastRenderedPageBreak/></w:r>"


def text_of(content, name="file", charset=""):
    return read(File(name=name, content=content, charset=charset))


def in_a_child(content):
    return extractor.propose(ExtractBatch(file=File(name="file", content=content)))


def test_a_pdf_keeps_its_page_numbers_though_it_is_misnamed_or_locked_against_editing():
    found = text_of(pdf("Cover", "", "Terms", password=""), "notes.txt")
    assert (found.unit, found.pages, found.cut) == ("page", ["Cover", "", "Terms"], False)


def test_word_gives_rows_and_pages_and_leaves_out_what_was_deleted():
    row = "".join(f"<w:tc>{BREAK}{paragraph(cell)}</w:tc>" for cell in ("Rent", "900"))
    changed = "<w:p><w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:r><w:t>six days</w:t></w:r></w:p>"
    found = text_of(word(f"{changed}<w:tbl><w:tr>{row}</w:tr></w:tbl>"))
    assert (found.unit, found.pages) == ("page", ["six days", "Rent | 900 |"])
    assert text_of(word(paragraph("No marks"))).unit == ""


def test_excel_gives_sheets_in_order_with_dates_and_percentages_as_shown():
    cells = '<c t="s"><v>0</v></c><c s="1"><v>46456</v></c><c s="2"><v>0.07</v></c>'
    cells += "<c><f>A9</f><v>0.1000000000000000055</v></c>"
    parts = {
        "o/a.xml": '<worksheet><row><c t="inlineStr"><is><t>Last</t></is></c></row></worksheet>',
        "o/b.xml": f"<worksheet><row>{cells}</row></worksheet>",
        "o/strings.xml": "<sst><si><r><t>Ren</t></r><r><t>ewal</t></r></si></sst>",
        "o/styles.xml": '<s><numFmt numFmtId="170" formatCode="d mmm"/>'
        '<cellXfs><xf numFmtId="0"/><xf numFmtId="170"/><xf numFmtId="9"/></cellXfs></s>',
    }
    main = '<workbook xmlns:r="urn:r"><sheet name="Plan" r:id="b"/><sheet name="Rest" r:id="a"/></workbook>'
    related = {"s": ("sharedStrings", "strings.xml"), "y": ("styles", "styles.xml")}
    found = text_of(package(main, parts, a=("worksheet", "a.xml"), b=("worksheet", "/o/b.xml"), **related))
    assert (found.unit, found.pages) == ("sheet", ["Plan\nRenewal | 2027-03-10 | 7% | 0.1", "Rest\nLast"])


def test_powerpoint_gives_slides_in_their_shown_order_with_notes():
    parts = {f"o/{name}.xml": f"<s><p><t>{name}</t></p></s>" for name in ("first", "second", "notes")}
    parts["o/_rels/second.xml.rels"] = links(n=("notesSlide", "notes.xml"))
    main = '<presentation xmlns:r="urn:r"><sldId id="7" r:id="b"/><sldId id="8" r:id="a"/></presentation>'
    found = text_of(package(main, parts, a=("slide", "first.xml"), b=("slide", "second.xml")))
    assert (found.unit, found.pages) == ("slide", ["second\nnotes", "first"])


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_plain_text_reads_the_same_however_it_was_saved(codec, line_end):
    assert text_of(f"Café – 40 €{line_end}Zoë{line_end}".encode(codec)).pages == ["Café – 40 €\nZoë"]


def test_html_rtf_and_coloured_logs_give_their_words():
    assert text_of(b"\x1b[1;32mPassed\x1b[0m").pages == ["Passed"]
    assert text_of(b"<html><style>p{}</style><p>A &amp; B<table><tr><td>1<td>2</table>").pages == ["A & B\n1 | 2"]
    assert text_of(rb"{\rtf1\ansi Caf\'e9\par two}").pages == ["Café\ntwo"]


def test_a_winmail_gives_its_body_and_files_and_those_of_a_mail_inside_it():
    found = text_of(winmail("Привет", a_txt=b"A", Old=winmail("Earlier", b_txt=b"B"), big=bytes(MAX_INNER_BYTES)))
    assert (found.pages, found.too_large) == (["Привет"], ["big"])
    assert [(each.name, each.content) for each in found.files] == [
        ("a.txt", b"A"),
        ("Old", b"Earlier"),
        ("b.txt", b"B"),
    ]


def test_a_damaged_mail_inside_a_winmail_costs_it_neither_its_body_nor_its_files():
    damaged = winmail("Earlier")[:5]
    found = text_of(winmail("Body", Old=damaged, a_txt=b"A"))
    assert found.pages == ["Body"]
    assert [(each.name, each.content) for each in found.files] == [("Old", damaged), ("a.txt", b"A")]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (pdf("Secret", password="hunter2"), "encrypted"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "old_format"),
        (pdf("", ""), "scanned"),
        (pdf("Half")[:200], "damaged"),
        (winmail("Half of it")[:-8], "damaged"),
        (bytes(range(256)) * 9, "other_kind"),
        (package("<drawing/>"), "other_kind"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_read_says_why(content, fault):
    assert (text_of(content).fault, text_of(content).pages) == (fault, [])


def test_a_long_file_is_read_up_to_the_limits_and_marked():
    long, many = text_of(b"word " * MAX_CHARACTERS), text_of(word((paragraph("x") + BREAK) * (MAX_PAGES + 5)))
    assert (long.cut, len(long.pages[0])) == (True, MAX_CHARACTERS - 1)
    assert (many.cut, len(many.pages)) == (True, MAX_PAGES)


def test_bombs_are_refused():
    made = bombs()
    assert {name: in_a_child(made[name][0]).fault for name in made} == {name: made[name][1] for name in made}


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("parser", "limits", "fault"),
    [
        (lambda: bytearray(2**30), {}, "too_large"),
        (spin, {"MAX_CPU_SECONDS": 1}, "too_slow"),
        (lambda: time.sleep(600), {"MAX_SECONDS": 0.2}, "too_slow"),
        (lambda: os.kill(os.getpid(), signal.SIGTERM), {}, "damaged"),
    ],
)
def test_a_parser_that_swells_hangs_or_crashes_costs_that_file_alone(monkeypatch, parser, limits, fault):
    with monkeypatch.context() as patch:
        patch.setattr("steward_agent.extract.plain.read", lambda _: parser())
        for name, value in limits.items():
            patch.setattr(extractor, name, value)
        assert in_a_child(b"First").fault == fault
    assert in_a_child(b"Next").pages == ["Next"]


@given(st.sampled_from([pdf("One"), word(paragraph("One")), winmail("One", a=b"A")]), st.data())
def test_a_damaged_file_gives_text_or_a_reason_and_always_fits_the_wire(content, data):
    place = data.draw(st.integers(0, len(content) - 1))
    found = text_of(content[:place] + data.draw(st.binary(max_size=6)) + content[place + 3 :])
    assert bool(found.fault) != bool(found.pages)
    assert found.model_validate_json(found.model_dump_json()) == found

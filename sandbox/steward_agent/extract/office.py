"""Word and PowerPoint files, and telling them from Excel's."""

from collections.abc import Iterator

from steward_agent.extract import spreadsheet
from steward_agent.extract.document import PAGE_BREAK, Document, Unreadable
from steward_agent.extract.package import Package, link_of

# A second copy for older programs, text that has been moved elsewhere, and a paragraph's tab stops.
_NOT_SHOWN = {"Fallback", "moveFrom", "tabs", "tabLst"}
_AFTER = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n", "tc": "| ", "tr": "\n"}
_PAGE_MARK = "lastRenderedPageBreak"


def read(content: bytes) -> Document:
    package = Package(content)
    main = next(iter(package.parts("", "officeDocument")), "")
    match next((each.tag for each in package.events(main)), ""):
        case "document":
            # Only Word knows where pages end, so no page is cited of a file in which it has left no marks.
            has_marks = package.holds(main, _PAGE_MARK.encode())
            return Document(_body_and_notes(package, main), "page" if has_marks else "")
        case "workbook":
            return Document(spreadsheet.sheets(package, main), "sheet")
        case "presentation":
            return Document(_slides(package, main), "slide")
    raise Unreadable("other_kind")


def _body_and_notes(package: Package, main: str) -> Iterator[str | None]:
    yield from _text(package, main)
    for part in package.parts(main, "footnotes", "endnotes", "comments"):
        yield from filter(None, _text(package, part))


def _slides(package: Package, main: str) -> Iterator[str | None]:
    related = package.related(main)
    for number, slide in enumerate(list(package.elements(main, "sldId"))):
        if number:
            yield PAGE_BREAK
        _, path = related[link_of(slide)]
        for part in (path, *package.parts(path, "notesSlide")):
            yield from _text(package, part)


def _text(package: Package, part: str) -> Iterator[str | None]:
    """A table's row is one line. Text that a tracked change has deleted is in other elements, and is left out."""
    hidden = cells = 0
    row_has_broken = False
    for kind, tag, _, text in package.events(part):
        step = 1 if kind == "start" else -1
        if tag in _NOT_SHOWN:
            hidden += step
        elif tag == "tc":
            cells += step
        if hidden or kind == "start":
            continue
        if tag == "t":
            yield text
        elif tag == _PAGE_MARK and not row_has_broken:  # Word marks one break in each cell of a row.
            row_has_broken = cells > 0
            yield PAGE_BREAK
        elif tag in _AFTER:
            row_has_broken = row_has_broken and tag != "tr"
            yield " " if cells and tag == "p" else _AFTER[tag]

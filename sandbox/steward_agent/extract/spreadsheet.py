"""Excel's sheets, a row to a line, with dates and percentages as the sheet shows them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from steward_agent.extract.document import PAGE_BREAK
from steward_agent.extract.package import Package, link_of

Format = Literal["number", "date", "percent"]

_BUILT_IN: dict[str, Format] = {"9": "percent", "10": "percent"}
_BUILT_IN |= {str(number): "date" for number in range(14, 23)}
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')


def sheets(package: Package, main: str) -> Iterator[str | None]:
    related = package.related(main)
    strings = [each for part in package.parts(main, "sharedStrings") for each in _shared_strings(package, part)]
    formats = [each for part in package.parts(main, "styles") for each in _formats(package, part)]
    from_1904 = any(each.get("date1904") in ("1", "true") for each in package.elements(main, "workbookPr"))
    epoch = datetime.fromisoformat("1904-01-01" if from_1904 else "1899-12-30")
    for number, sheet in enumerate(list(package.elements(main, "sheet"))):
        if number:
            yield PAGE_BREAK
        yield f"{sheet.get('name', '')}\n"
        yield from _rows(package, related.get(link_of(sheet), ("", ""))[1], strings, formats, epoch)


def _shared_strings(package: Package, part: str) -> Iterator[str]:
    runs: list[str] = []
    for kind, tag, _, text in package.events(part):
        if (kind, tag) == ("end", "t"):
            runs.append(text)
        elif (kind, tag) == ("end", "rPh"):
            del runs[-1:]  # How the text is pronounced.
        elif (kind, tag) == ("end", "si"):
            yield "".join(runs)
            runs = []


def _formats(package: Package, part: str) -> Iterator[Format]:
    """That of each cell style, in order."""
    known, in_cell_styles = dict(_BUILT_IN), False
    for kind, tag, attributes, _ in package.events(part):
        if tag == "cellXfs":
            in_cell_styles = kind == "start"
        elif (kind, tag) == ("start", "numFmt"):
            code = _LITERAL.sub("", attributes.get("formatCode", "")).lower()
            shown: Format = "percent" if "%" in code else "date" if re.search("[dyh]", code) else "number"
            known[attributes.get("numFmtId", "")] = shown
        elif (kind, tag) == ("start", "xf") and in_cell_styles:
            yield known.get(attributes.get("numFmtId", ""), "number")


def _rows(package: Package, part: str, strings: list[str], formats: list[Format], epoch: datetime) -> Iterator[str]:
    row: list[str] = []
    cell: dict[str, str] = {}
    for kind, tag, attributes, text in package.events(part):
        if (kind, tag) == ("start", "c"):
            cell = attributes
        elif kind == "end" and tag in ("v", "t") and text.strip():
            match cell.get("t", "n"):
                case "s":
                    row.append(strings[int(text)])
                case "b":
                    row.append("TRUE" if text == "1" else "FALSE")
                case "n":
                    style = int(cell.get("s", 0))
                    row.append(_shown(float(text), formats[style] if style < len(formats) else "number", epoch))
                case _:
                    row.append(text)
        elif (kind, tag) == ("end", "row"):
            yield " | ".join(" ".join(each.split()) for each in row) + "\n" if row else ""
            row = []


def _shown(value: float, shown: Format, epoch: datetime) -> str:
    if shown == "date" and 0 <= value < 2_900_000:
        moment = epoch + timedelta(seconds=round(value * 86_400))
        return moment.strftime("%H:%M" if value < 1 else "%Y-%m-%d" if value.is_integer() else "%Y-%m-%d %H:%M")
    return f"{value * 100:.12g}%" if shown == "percent" else f"{value:.15g}"

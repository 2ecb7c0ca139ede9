"""What a reader gives back, and the limits on how much of it is taken."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from steward_protocol.extract import ExtractProposal, Fault, Unit
from steward_protocol.file_limits import MAX_CHARACTERS, MAX_CPU_SECONDS, MAX_PAGES

PAGE_BREAK = None


class Unreadable(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


@dataclass(frozen=True)
class Document:
    pieces: Iterable[str | None]
    """Its text, with `PAGE_BREAK` between pages. It is read only as far as the limits allow."""
    unit: Unit = ""

    def text(self) -> ExtractProposal:
        pages: list[list[str]] = [[]]
        room, cut = MAX_CHARACTERS, False
        deadline = time.process_time() + MAX_CPU_SECONDS / 2  # In time to hand over what it has.
        try:
            for piece in self.pieces:
                if piece is not PAGE_BREAK:
                    pages[-1].append(piece[:room])
                    room -= len(piece)
                elif self.unit:
                    pages.append([])
                if room < 0 or len(pages) > MAX_PAGES:
                    raise Unreadable("too_large")
                if time.process_time() > deadline:
                    raise Unreadable("too_slow")
        except Unreadable:
            if not (cut := any(piece.strip() for page in pages for piece in page)):
                raise
        return ExtractProposal(pages=[_tidy("".join(page)) for page in pages[:MAX_PAGES]], unit=self.unit, cut=cut)


def _tidy(text: str) -> str:
    # PDF and RTF can give the two halves of one character, or one alone.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
    return "\n".join(line.rstrip() for line in text.splitlines()).strip()

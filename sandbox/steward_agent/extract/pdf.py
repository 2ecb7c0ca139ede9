"""The text of a PDF, page by page."""

import io
from collections.abc import Iterator

import pypdf
from pypdf.errors import LimitReachedError

from steward_agent.extract.document import PAGE_BREAK, Document, Unreadable
from steward_protocol.file_limits import MAX_UNPACKED_BYTES

_LIMITS = {
    f"{kind}_maximum_output_length": MAX_UNPACKED_BYTES for kind in ("zlib", "lzw", "run_length", "array_based_stream")
}


def read(content: bytes) -> Document:
    return Document(_pages(content), "page")


def _pages(content: bytes) -> Iterator[str | None]:
    try:
        with pypdf.apply_configuration(None, **_LIMITS):
            reader = pypdf.PdfReader(io.BytesIO(content))
            # Many are locked only against editing, and open with an empty password.
            if reader.is_encrypted and not reader.decrypt(""):
                raise Unreadable("encrypted")
            for number, page in enumerate(reader.pages):
                if number:
                    yield PAGE_BREAK
                yield page.extract_text()
    except LimitReachedError:
        raise Unreadable("too_large") from None
    except NotImplementedError:
        raise Unreadable("encrypted" if b"/Encrypt" in content else "damaged") from None
    except pypdf.errors.PyPdfError:
        raise Unreadable("damaged") from None

"""Choosing a file's reader by its content, as its name and type are only the sender's claims."""

from steward_agent.extract import office, pdf, plain, winmail
from steward_agent.extract.document import Document, Unreadable
from steward_protocol.extract import ExtractProposal, File
from steward_protocol.file_limits import WINMAIL_SIGNATURE

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_OLD_STREAMS = ("WordDocument", "Workbook", "PowerPoint Document")


def read(file: File) -> ExtractProposal:
    try:
        if file.content.startswith(WINMAIL_SIGNATURE):
            return winmail.unpack(file.content)
        found = _document(file).text()
        return ExtractProposal(fault="scanned") if found.unit == "page" and not any(found.pages) else found
    except Unreadable as unreadable:
        return ExtractProposal(fault=unreadable.fault)
    except (MemoryError, RecursionError):
        return ExtractProposal(fault="too_large")
    except Exception:  # Parsers raise anything on malformed input.
        return ExtractProposal(fault="damaged")


def _document(file: File) -> Document:
    content = file.content
    if content.startswith(_ZIP):
        return office.read(content)
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise Unreadable("encrypted")
        is_office = any(name.encode("utf-16-le") in content for name in _OLD_STREAMS)
        raise Unreadable("old_format" if is_office else "other_kind")
    if b"%PDF-" in content[:1024] and (content.lstrip().startswith(b"%PDF-") or b"%%EOF" in content[-2048:]):
        return pdf.read(content)
    return plain.read(file)

"""Small files of each kind that the extractor reads, bombs of each kind, and mail that carries them."""

import io
import itertools
import struct
import zipfile
import zlib
from email.message import EmailMessage
from email.utils import format_datetime

import pypdf
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from steward.evidence.importing import import_paths
from tests.evidence.outlook_files import NAMES, typed
from tests.world import ME, NOW, name_of

_numbers = itertools.count(1)


def pdf(*pages, password=None):
    """A page is its text, or its content stream as compressed bytes."""
    writer = pypdf.PdfWriter()
    font = named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
    for text in pages:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        stream.set_data(text if isinstance(text, bytes) else zlib.compress(f"BT /F1 9 Tf ({text}) Tj ET".encode()))
        stream.update(named(Filter="/FlateDecode"))
        page.update(named(Resources=named(Font=named(F1=font)), Contents=writer._add_object(stream)))
    if password is not None:
        writer.encrypt(password, "the owner's", algorithm="AES-128")
    writer.write(out := io.BytesIO())
    return out.getvalue()


def named(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def links(**targets):
    """Each id's kind and path."""
    each = (f'<Relationship Id="{key}" Type="urn:x/{kind}" Target="{path}"/>' for key, (kind, path) in targets.items())
    return f"<Relationships>{''.join(each)}</Relationships>"


def package(main, parts=None, **related):
    files = {"_rels/.rels": links(m=("officeDocument", "o/main.xml")), "o/_rels/main.xml.rels": links(**related)}
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**files, "o/main.xml": main, **(parts or {})}.items():
            archive.writestr(name, content)
    return out.getvalue()


def word(body):
    return package(f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>')


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def winmail(body="", meeting=None, **files):
    """`meeting` has a subject, a class, and named properties by their numbers in `outlook_files`."""

    def attribute(level, key, value):
        return struct.pack("<BHHI", level, key, 6, len(value)) + value + struct.pack("<H", sum(value) & 0xFFFF)

    made = b"\x78\x9f\x3e\x22\x01\x00" + attribute(1, 0x9007, struct.pack("<II", 1251, 0))
    made += attribute(1, 0x800C, body.encode("cp1251") + b"\0")
    if meeting:
        subject, kind, named = meeting
        made += attribute(1, 0x8004, subject.encode() + b"\0") + attribute(1, 0x8008, kind.encode() + b"\0")
        made += attribute(1, 0x9003, struct.pack("<I", len(named)) + b"".join(map(_packed_property, named.items())))
    for name, content in files.items():
        made += attribute(2, 0x9002, bytes(14)) + attribute(2, 0x8010, name.replace("_", ".").encode() + b"\0")
        made += attribute(2, 0x800F, content)
    return made


def _packed_property(numbered):
    (group, number), (kind, value) = NAMES[numbered[0] - 0x8000], typed(numbered[1])
    if kind not in (0x03, 0x40):
        value = struct.pack("<II", 1, len(value)) + value + bytes(-len(value) % 4)
    return struct.pack("<HH16sII", kind, 0x8000, group.bytes_le, 0, number) + value


def bombs():
    """Each with the reason for which it is refused."""
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return {
        "zip.docx": (word(" " * 2**25), "too_large"),
        "entities.docx": (package(f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]><document>&e9;</document>'), "damaged"),
        "deep.docx": (word("<w:p>" * 5000 + "</w:p>" * 5000), "too_large"),
        "stream.pdf": (pdf(zlib.compress(b" " * 70 * 2**20, 1)), "too_large"),
    }


def mail(text, files, *, sender="ben@firm.example", subject="Papers"):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = f"{name_of(sender)} <{sender}>", ME, subject
    made["Date"], made["Message-ID"] = format_datetime(NOW), f"<files-{next(_numbers)}@test.example>"
    made.set_content(text)
    for name, content in files.items():
        made.add_attachment(content, "application", "octet-stream", filename=name)
    return made


def receive(home, made):
    """Import a mail, and give its ref."""
    path = home.path.parent / "arrived.eml"
    path.write_bytes(made.as_bytes())
    assert import_paths(home, [path]).failed == []
    return f"mail:{made['Message-ID'].strip('<>')}"

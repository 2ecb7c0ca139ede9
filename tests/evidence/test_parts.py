from email.message import EmailMessage

from steward.evidence import importing
from tests.evidence.files import write

PDF = b"%PDF-1.4\r\n\x00\xff binary"
INVITATION = "BEGIN:VCALENDAR\nMETHOD:REQUEST\nEND:VCALENDAR\n"


def letter(subject):
    made = EmailMessage()
    made["From"], made["Subject"], made["Message-ID"] = "sam@example.org", subject, f"<{subject}@example.org>"
    made.set_content("See the file.")
    return made


def test_attachments_and_invitations_reach_those_who_take_parts(home, tmp_path, monkeypatch):
    inner, outer, taken = letter("inner"), letter("outer"), []
    inner.add_attachment("a,b\n", subtype="csv", filename="old.csv")
    outer.add_alternative(INVITATION, subtype="calendar", params={"method": "REQUEST"})
    outer.add_attachment(PDF, maintype="application", subtype="pdf", filename="Übersicht.pdf")
    outer.add_attachment(inner)
    monkeypatch.setattr(importing, "PART_TAKERS", [lambda _, ref, message, parts: taken.append((ref, parts))])
    importing.import_paths(home, [write(tmp_path / "in", {"a.eml": bytes(outer), "b.eml": bytes(letter("bare"))})])
    ((ref, parts),) = taken
    assert ref == "mail:outer@example.org"
    assert [(part.name, part.declared_type, part.read(), part.forwarded) for part in parts] == [
        ("", "text/calendar", INVITATION.encode(), False),
        ("Übersicht.pdf", "application/pdf", PDF, False),
        ("old.csv", "text/csv", b"a,b\n", True),
    ]

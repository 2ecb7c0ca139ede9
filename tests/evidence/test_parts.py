from email.message import EmailMessage

from steward.evidence.discovery import Discovery
from steward.evidence.owner.identity import load_owner
from tests.evidence.files import write

PDF = b"%PDF-1.4\r\n\x00\xff binary"
INVITATION = "BEGIN:VCALENDAR\nMETHOD:REQUEST\nEND:VCALENDAR\n"


def letter(subject):
    made = EmailMessage()
    made["From"], made["Subject"], made["Message-ID"] = "sam@example.org", subject, f"<{subject}@example.org>"
    made.set_content("See the file.")
    return made


def test_attachments_and_invitations_are_found_with_their_mail(home, tmp_path):
    inner, outer = letter("inner"), letter("outer")
    inner.add_attachment("a,b\n", subtype="csv", filename="old.csv")
    outer.add_alternative(INVITATION, subtype="calendar", params={"method": "REQUEST"})
    outer.add_attachment(PDF, maintype="application", subtype="pdf", filename="Übersicht.pdf")
    outer.add_attachment(inner)
    (found,) = Discovery(load_owner(home)).read(write(tmp_path / "in", {"a.eml": bytes(outer)}))
    assert found.message.ref == "mail:outer@example.org"
    assert [(part.name, part.declared_type, part.read(), part.forwarded) for part in found.parts] == [
        ("", "text/calendar", INVITATION.encode(), False),
        ("Übersicht.pdf", "application/pdf", PDF, False),
        ("old.csv", "text/csv", b"a,b\n", True),
    ]

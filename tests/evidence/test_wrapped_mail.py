"""Apple Mail's .emlx, and mail that is signed or encrypted."""

import base64
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from tests.evidence.files import bring, mail, one, stored
from tests.evidence.outlook_files import Item, msg
from tests.world import ME

INNER = b"Content-Type: text/plain\r\n\r\nPlease sign the lease.\r\n"
SMIME = {"Content_Type": "application/pkcs7-mime; name=smime.p7m", "Content_Transfer_Encoding": "base64"}


@pytest.fixture(scope="module")
def wrapped():
    key, name = rsa.generate_private_key(65537, 2048), x509.Name.from_rfc4514_string("CN=Ben")
    day = datetime(2027, 1, 1, tzinfo=UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day).sign(key, SHA256())
    signed = pkcs7.PKCS7SignatureBuilder().set_data(INNER).add_signer(certificate, key, SHA256()).sign(Encoding.DER, [])
    encrypted = pkcs7.PKCS7EnvelopeBuilder().set_data(INNER).add_recipient(certificate).encrypt(Encoding.DER, [])
    return signed, encrypted


def smime_msg(der):
    return msg(Item({0x001A: "IPM.Note.SMIME", 0x0037: "Lease"}, attachments=[{0x3705: 1, 0x3701: der}]))


def emlx(raw, flags=1):
    plist = f'<?xml version="1.0"?>\n<plist><dict><key>flags</key>\n<integer>{flags}</integer></dict></plist>\n'
    return f"{len(raw):<10}\n".encode() + raw + plist.encode()


def test_opaque_signed_mail_is_read(home, wrapped):
    bring(home, {"a.eml": mail(base64.encodebytes(wrapped[0]), **SMIME), "b.msg": smime_msg(wrapped[0])})
    assert [(each.text, each.attachments) for each in stored(home)] == [("Please sign the lease.", ())] * 2


def test_encrypted_and_damaged_mail_is_named_and_not_stored(home, wrapped):
    files = {
        "a.eml": mail(base64.encodebytes(wrapped[1]), **SMIME),
        "b.msg": smime_msg(wrapped[1]),
        "c.eml": mail("--b\n\nVersion: 1\n--b--", Content_Type="multipart/encrypted; boundary=b"),
        "d.eml": mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----"),
        "e.eml": mail(base64.encodebytes(wrapped[0][:90]), **SMIME),
    }
    assert ["encrypted" in each.reason for each in bring(home, files).failed] == [True] * 4 + [False]
    assert stored(home) == []


def test_an_encrypted_mail_that_is_attached_does_not_cost_the_words_around_it(home, wrapped):
    attached = mail(base64.encodebytes(wrapped[1]), **SMIME)
    body = b"--b\n\nCan you open this?\n--b\nContent-Type: message/rfc822\n\n" + attached + b"--b--"
    read = one(home, mail(body, Content_Type="multipart/mixed; boundary=b"))
    assert (read.text, read.attachments) == ("Can you open this?", ("smime.p7m",))


def test_an_apple_mail_library(home):
    below = "0A1B/Data/1/Messages"
    files = {
        f"INBOX.mbox/{below}/1.emlx": emlx(mail(From=ME)),
        f"INBOX.mbox/{below}/2.emlx": emlx(mail(key="junk"), flags=1 << 24),
        f"INBOX.mbox/{below}/3.emlx": emlx(mail(key="cut"))[:100],
        "INBOX.mbox/0A1B/Data/1/Attachments/1/2/sent-to-me.eml": mail(key="attached"),
        f"Sent Messages.mbox/{below}/4.partial.emlx": emlx(mail(key="2")).replace(b"\n", b"\r\n"),
    }
    result = bring(home, files)
    assert (result.skipped, ["cut short" in each.reason for each in result.failed]) == (1, [True])
    assert [(each.own, each.text) for each in stored(home)] == [(own, "Please send the plan.") for own in (False, True)]
    assert bring(home, {"a.eml": mail(key="2")}).duplicate == 1

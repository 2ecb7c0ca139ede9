"""A model behind HTTPS on loopback, with a certificate from a private CA."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from steward_broker import upstream
from tests.standins.model import ScriptedModel, use_model
from tests.world import store

PEM = serialization.Encoding.PEM


def certificate(name, key, issuer_key, *extensions):
    today = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string("CN=Private CA"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=today - timedelta(days=1),
        not_valid_after=today + timedelta(days=1),
    )
    identifiers = (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()),
    )
    for extension in (*identifiers, *extensions):
        builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(PEM)


@pytest.fixture
def server(tmp_path):
    """Its certificate is for 127.0.0.1 alone, and its CA is in ca.pem."""
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
    (tmp_path / "ca.pem").write_bytes(certificate("Private CA", ca_key, ca_key, x509.BasicConstraints(True, 0), signs))
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "server.pem").write_bytes(secret + certificate("model", key, ca_key, address))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem")
    with ScriptedModel(lambda _: {"items": []}, tls) as server:
        yield server


def test_an_unknown_ca_gets_no_key_and_the_owner_is_told_how_to_add_it(home, server, steward):
    output = steward("connect", "model", server.url, "--key-stdin", stdin="sk-marmalade", code=1).output
    assert "is not trusted: unable to get local issuer certificate" in output and "SSL_CERT_FILE" in output
    assert server.requests == 0


def test_a_private_ca_is_trusted_for_the_names_that_it_signed(home, server, steward, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert "mismatch" in steward("connect", "model", server.url.replace("127.0.0.1", "localhost"), code=1).output
    use_model(home, server, key="sk-marmalade")
    store(home, "Could you sign the lease?")
    steward("run", "triage")
    assert [each.headers["Authorization"] for each in server.prompts] == ["Bearer sk-marmalade"]


def test_a_private_ca_replaces_no_public_one(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    subjects = [str(each["subject"]) for each in upstream._roots().get_ca_certs()]
    assert any("Private CA" in each for each in subjects) and any("DigiCert" in each for each in subjects)

import hashlib
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from steward.boundary.proposals.work import Refusal as PageRefusal
from steward.jobs.sources.pages import check_page
from steward_broker.providers.pinning import check_scopes, graph_scopes
from steward_broker.providers.profiles import BadProfile, load_profile
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.signing import Signer
from steward_broker.providers.targets import graph_urls
from steward_broker.refusal import Refusal
from steward_protocol.collect import Page
from steward_protocol.pins import Identity, Pin
from steward_protocol.policy import origin_of
from steward_protocol.policy_file import read_policy
from steward_protocol.reads import Read
from steward_protocol.receipts import Receipt
from steward_protocol.shipped import shipped
from tests.world import NOW

GRAPH = "https://graph.example"
API = f"{GRAPH}/v1.0"
ADA = Identity(client="c", tenant="t", user="u1", mailbox="u1", name="ada@firm.example", scopes=["mail.read"])


@st.composite
def spellings(draw, scopes):
    cases = st.sampled_from([str, str.lower, str.upper])
    words = [draw(cases)(draw(st.sampled_from(["", f"{GRAPH}/"])) + each) for each in draw(st.permutations(scopes))]
    return draw(st.sampled_from([str, quote]))(" ".join(words))


def check(granted):
    actual = ADA.model_copy(update={"scopes": graph_scopes(granted, GRAPH)})
    check_scopes(actual, required=["Mail.Read"], allowed=["Mail.Read", "openid"])
    return actual.scopes


@given(spellings(["Mail.Read", "openid", ".default"]))
def test_every_spelling_of_the_allowed_scopes_passes(granted):
    assert check(granted) == ["mail.read", "openid"]


@given(
    st.sampled_from(["Mail.Send", "Mail.ReadWrite", "Mail.Read.Shared", "https://other.example/Mail.Read"]), st.data()
)
def test_no_spelling_hides_an_extra_scope(extra, data):
    with pytest.raises(CredentialRefused, match="also allows"):
        check(data.draw(spellings(["Mail.Read", extra])))


@pytest.mark.parametrize("granted", [None, "", " ", ".default", ["Mail.Read"]])
def test_no_scope_information_is_refused(granted):
    with pytest.raises(CredentialRefused, match="did not say"):
        check(granted)


@pytest.mark.parametrize("mailbox", ["Me", "users/U1", "users('u1')", "users(%27ada%40firm.example%27)"])
def test_a_link_to_the_pinned_mailbox_is_passed_on_unchanged(mailbox):
    link = f"{API}/{mailbox}/mailfolders('A=')/messages/delta?$skiptoken=a%2Fb"
    assert graph_urls(link, API, ADA) == (link, f"{API}/me/mailfolders('A=')/messages/delta?$skiptoken=a%2Fb")


@pytest.mark.parametrize(
    "link", [f"{GRAPH}.example/v1.0/me/x", f"{GRAPH}/beta/me/x", f"{API}/users('u2')/x", f"{API}/meet/x", "me/x"]
)
def test_any_other_link_is_refused(link):
    with pytest.raises(Refusal):
        graph_urls(link, API, ADA)


def test_each_cloud_has_a_profile_that_the_shipped_policy_allows():
    profiles = [load_profile(f"outlook-{cloud}", "outlook") for cloud in ("global", "usgov", "dod", "china")]
    allowed = read_policy(shipped("policies") / "egress.toml").collector.graph.origins
    assert [origin_of(each.api) for each in profiles] == allowed


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"email"', '"Mail.Send"', "not among the read-only scopes"),
        ("https://graph", "http://graph", "plain https address"),
        ("login.microsoftonline.com", "login.example", "the authority must be"),
        ("source =", "source", "not valid TOML"),
        ("# ", "#" * 20_000, "over the limit"),
    ],
    ids=["write scope", "http", "authority", "syntax", "size"],
)
def test_a_bad_profile_is_refused_with_its_cause(tmp_path, old, new, cause):
    path = tmp_path / "profile.toml"
    path.write_text((shipped("policies") / "providers/outlook-global.toml").read_text().replace(old, new))
    with pytest.raises(BadProfile, match=cause):
        load_profile(str(path), "outlook")


@pytest.mark.parametrize(
    ("purpose", "change", "reason"),
    [
        ("digest", {}, "bad_signature"),
        ("receipt", {"account": "t/u2"}, "other_account"),
        ("receipt", {"scopes": ["mail.send"]}, "other_account"),
        ("receipt", {"policy": "older"}, "other_policy"),
    ],
)
def test_even_the_brokers_own_signature_must_fit_the_pin_and_the_policy(purpose, change, reason):
    signer, digest = Signer(Ed25519PrivateKey.generate()), hashlib.sha256(b"{}").hexdigest()
    pin = Pin(
        source="outlook",
        profile="p",
        profile_digest=digest,
        identity=ADA,
        allowed_scopes=["Mail.Read"],
        key=signer.key,
        at=NOW,
    )
    read = Read(source="outlook", target="/me/messages/x", page_size=1, pin=pin.digest, challenge="c")
    honest = {"account": "t/u1", "scopes": ["mail.read"], "policy": "p", "body_sha256": digest}

    def take(purpose, fields):
        receipt = Receipt(request=read, sequence=1, at=NOW, status=200, retry_after=None, **fields)
        page = Page(body="{}", receipt=signer.sign(purpose, receipt.model_dump_json()))
        return check_page(page, due=read, pin=pin, policy="p", last_sequence=0)

    assert take("receipt", honest).sequence == 1
    with pytest.raises(PageRefusal, match=reason):
        take(purpose, honest | change)

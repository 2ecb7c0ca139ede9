"""Text that looks like a secret is refused. Every value here is made up, and put together so that no scanner minds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.memory import capabilities
from steward.memory.notes.checking import LooksSecret
from steward.memory.notes.secrets import secret_in
from tests.callers import agent

NOISE = "q7Rw2Lk9Zx4Vb8Nm3Tc6Hy1Jd5Fg0PsAeUiO"
SECRETS = [
    *(prefix + NOISE for prefix in ("ghp_", "sk-", "sk-proj-", "nvapi-", "hf_", "stw_", "glpat-", "AIza", "Bearer ")),
    "sk_" + "live_" + NOISE,
    "xoxb" + "-1234567890-" + NOISE,
    "AKIA" + NOISE[:16].upper(),
    "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
    f"eyJ{NOISE}.eyJ{NOISE}.{NOISE}",
    "postgres://app:" + "opensesame@db.example/app",
    "the wifi password is hunter22",
    "The password for the staging box is Tr0ub4dor",
    "DB_PASSWORD=opensesame",
    '{"password": "opensesame"}',
    f"api key: {NOISE}",
    f"AWS_SECRET_ACCESS_KEY={NOISE}",
    "gh\u200bp_" + NOISE,
]
ORDINARY = [
    "The password is stored in the team vault.",
    "The password is in 1Password under Staging.",
    "Set API_KEY=$STAGING_KEY before running.",
    "token = os.environ['SERVICE_TOKEN']",
    "The secret is /run/secrets/db2-password",
    "The token is 2027-03-01's problem; the token limit is 128000.",
    "Fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8.",
    "Job 123e4567-e89b-12d3-a456-426614174000 failed.",
    "Use sk-learn-style-estimators-for-phase-2 and hf_hub_download_with_retries.",
    "Connect to postgres://app:${PASSWORD}@db.example:5432/app",
    "Send it with Bearer authentication-by-default.",
    "The bearer of this note is Ben; see https://wiki.example:8443/@ben.",
]


@pytest.mark.parametrize("secret", SECRETS, ids=range(len(SECRETS)))
@given(before=st.text(max_size=20), after=st.text(max_size=20))
def test_a_secret_is_seen_whatever_surrounds_it(secret, before, after):
    assert secret_in(f"{before} {secret} {after}")


@pytest.mark.parametrize("text", ORDINARY)
def test_talk_about_secrets_is_not_one(text):
    assert secret_in(text) is None


def test_no_field_takes_one_and_the_error_does_not_repeat_it(home):
    coder, secret = agent(home), "ghp_" + NOISE
    capabilities.allow(home, "scratch", 60)
    coder("capabilities/enable", name="scratch", reason="drafting")
    coder("remember", text="words", name="n")
    coder("notes/question", name="n", text="Why?")
    coder("board/post", task="t", kind="goal", text="words")
    for operation, arguments in [
        ("remember", {"text": secret}),
        ("remember", {"text": "x", "name": secret}),
        ("remember", {"text": "x", "source": secret}),
        ("remember", {"text": "x", "projects": [secret]}),
        ("notes/question", {"name": "n", "text": secret}),
        ("notes/resolve", {"id": 1, "reason": secret}),
        ("board/post", {"task": "t", "kind": "goal", "text": secret}),
        ("board/resolve", {"id": 1, "text": secret}),
        ("capabilities/enable", {"name": "scratch", "reason": secret}),
        ("scratch/put", {"name": "n", "text": secret}),
    ]:
        with pytest.raises(LooksSecret) as refusal:
            coder(operation, **arguments)
        assert NOISE not in str(refusal.value)
    assert NOISE.lower() not in "".join(home.db.iterdump()).lower()

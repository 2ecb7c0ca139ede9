import os

import pytest

from steward_protocol.policy_file import BadPolicy, load_policy
from steward_protocol.shipped import shipped

SHIPPED = (shipped("policies") / "egress.toml").read_text()


def load(tmp_path, text):
    (tmp_path / "egress.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_policy(tmp_path, system=tmp_path / "absent")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "version = 1\nshell = true", "shell: unknown key"),
        ("[judge.inference]", "[judge.graph]", "judge.graph: unknown key"),
        ('purpose = "read one mail"', 'purpose = "x"\nmethod = "DELETE"', "DELETE could write"),
        ("/api/users.info", "/api/chat.postMessage", "could write"),
        ("/api/users.info", "/api/auth.revoke", "could write"),
        ("/api/users.info", "/api/*", "could write"),
        ("/v1.0/me/messages/*", "/v1.0/**", "each part of a path"),
        ("/v1.0/me/messages/*", "/v1.0/$batch", "each part of a path"),
        ("https://slack.com", "http://slack.example", "only over https"),
        ("https://slack.com", "*", "must start with"),
        ("version = 1", "version = 1\nversion = 1", "not valid TOML"),
        ("version = 1", "version = " + "[" * 5000, "not valid TOML"),
        ("version = 1", "#" * 70_000, "64 KiB"),
        ("allow_unsandboxed = false", 'allow_unsandboxed = "no"', "allow_unsandboxed"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_policy_is_refused_with_its_fault(tmp_path, old, new, complaint):
    assert old in SHIPPED
    with pytest.raises(BadPolicy, match=complaint):
        load(tmp_path, SHIPPED.replace(old, new))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_comments_encoding_and_line_ends_do_not_change_the_digest(tmp_path, encoding):
    shipped_policy = load_policy(tmp_path, system=tmp_path / "absent")
    reworded = f"# Zoë's copy\n{SHIPPED}".replace("folder's", "folder’s")
    own = load(tmp_path, reworded.replace("\n", "\r\n").encode(encoding))
    assert (shipped_policy.source, own.source) == ("shipped", "user")
    assert own.policy.digest == shipped_policy.policy.digest
    assert own.policy.digest != load(tmp_path, SHIPPED.replace('"$top", ', "")).policy.digest


def test_a_dangling_link_does_not_fall_back_on_the_shipped_policy(tmp_path):
    (tmp_path / "egress.toml").symlink_to(tmp_path / "gone")
    with pytest.raises(BadPolicy, match="Cannot read"):
        load_policy(tmp_path, system=tmp_path / "absent")


@pytest.fixture
def system(tmp_path):
    path = tmp_path / "etc" / "egress.toml"
    path.parent.mkdir(mode=0o755)
    path.write_text("version = 1")
    path.chmod(0o644)
    (tmp_path / "egress.toml").write_text(SHIPPED)
    return path


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can make a root-owned file.")
def test_a_root_owned_policy_replaces_the_users(tmp_path, system):
    found = load_policy(tmp_path, system)
    assert (found.source, found.policy.judge.inference, found.policy.collector.graph) == ("system", None, None)


@pytest.mark.parametrize("flaw", ["writable", "writable folder", "not root's"])
def test_a_system_policy_that_others_could_change_is_refused(tmp_path, system, flaw):
    if flaw != "not root's":
        (system if flaw == "writable" else system.parent).chmod(0o777)
    elif os.geteuid() == 0:
        os.chown(system, 1500, 1500)
    with pytest.raises(BadPolicy, match="Only root"):
        load_policy(tmp_path, system)

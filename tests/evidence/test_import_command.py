import gzip
import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.evidence import bounds
from steward.evidence.discovery import Discovery
from steward.evidence.findings import Failure
from steward.evidence.importing import import_paths
from steward.evidence.owner.identity import Owner
from tests.evidence.files import bring, export, mail, mbox, post, stored, write, zipped
from tests.world import ME


def nested(depth):
    opening = "".join(f"--{level}\nContent-Type: multipart/mixed; boundary={level + 1}\n\n" for level in range(depth))
    return mail(opening, Content_Type="multipart/mixed; boundary=0")


def test_json_counts_and_names_what_failed(home, steward, tmp_path):
    path = write(tmp_path, {"a.mbox": mbox(mail(), b"\0\1\2\n", mail())}) / "a.mbox"
    assert json.loads(steward("import", path, "--json").stdout) == {
        "added": 1,
        "duplicate": 1,
        "excluded": 0,
        "skipped": 0,
        "failed": [{"where": f"{path}, message 2 (line 10)", "reason": "It has none of a mail's headers."}],
    }


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("archive", b"!BDN\0", "damaged"),
        ("a.msg", b"\xd0\xcf\x11\xe0", "damaged"),
        ("notes.txt", b"Shopping: eggs", "Steward reads mbox"),
        ("a.zip", b"PK\x03\x04cut", "damaged"),
        ("a.mbox", b"", "holds no messages"),
        ("users.json", b"[]", "whole zip"),
    ],
)
def test_an_unusable_path_says_what_to_do(home, steward, tmp_path, name, content, advice):
    assert advice in steward("import", write(tmp_path, {name: content}) / name, code=2).stderr


def test_a_mistyped_path_stops_before_anything_is_read(home, steward, tmp_path):
    steward("import", write(tmp_path / "given", {"a.eml": mail()}), tmp_path / "nope", code=2)
    assert stored(home) == []


def test_old_mail_and_mail_with_none_of_the_owners_get_a_hint(home):
    old, nobodys = bring(home, {"a.eml": mail(Date="1 Jan 2027 10:00")}).hints
    assert "STEWARD_TRIAGE_DAYS=97" in old
    assert "init --me ADDRESS" in nobodys
    assert bring(home, {"a.eml": mail(From=ME)}).hints == []


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: nested(5000), "nested more than 30"),
        (lambda: mail("--b\n\nx\n" * 5000, Content_Type="multipart/mixed; boundary=b"), "more than 1000 parts"),
        (lambda: mail(X_Long="x" * bounds.MAX_HEADER_BYTES), "512 KiB"),
        (lambda: mail(b"x" * bounds.MAX_MAIL_BYTES), "64 MiB"),
    ],
)
def test_a_mail_over_a_limit_costs_no_other(home, make, reason):
    result = bring(home, {"a.mbox": mbox(mail(key="a"), make(), mail(key="b"))})
    assert result.added == 2
    assert [reason in each.reason for each in result.failed] == [True]


def test_bombs_and_escaping_paths_are_named_and_the_rest_is_read(home, tmp_path):
    bomb = mail(b"x" * (bounds.SMALL_ARCHIVE_BYTES + 1))
    files = {"bomb.eml": bomb, "bomb.gz": gzip.compress(bomb), "../out.eml": mail(), "/abs.eml": mail(), "ok": mail()}
    result = import_paths(home, [zipped(tmp_path / "a.zip", files)])
    assert result.added == 1
    assert ["zip bomb" in each.reason for each in result.failed] == [True, True, False, False]


def test_a_bomb_of_many_small_files_is_refused_whole(home, tmp_path):
    result = import_paths(home, [zipped(tmp_path / "a.zip", {f"{n}.eml": mail(b"x" * 2**22) for n in range(5)})])
    assert (result.added, "zip bomb" in result.failed[0].reason) == (0, True)


def test_pipes_and_loops_in_a_folder_do_not_hang(home, tmp_path):
    folder = write(tmp_path / "given", {"a.eml": mail(), os.fsdecode(b"caf\xe9.eml"): mail(key="2")})
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to(folder)
    result = import_paths(home, [folder])
    assert (result.added, len(result.failed)) == (2, 2)


def test_an_interrupted_import_carries_on(home, tmp_path):
    path = write(tmp_path / "given", {"a.mbox": mbox(*(mail(key=str(number)) for number in range(600)))})

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_paths(home, [path], interrupt)
    result = import_paths(home, [path])
    assert (result.added, result.duplicate) == (100, 500)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(0, 2000), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_zip_gives_its_words_unchanged_or_not_at_all(tmp_path, damage):
    path = zipped(tmp_path / "a.zip", export(post("Hello")) | {"a.eml": mail("Hello")})
    content = bytearray(path.read_bytes())
    for place, byte in damage.items():
        content[place % len(content)] = byte
    path.write_bytes(content)
    findings = [each for each in Discovery(Owner("Ada", frozenset())).read(path) if not isinstance(each, Failure)]
    assert {each.text for each in findings if hasattr(each, "text")} <= {"Hello"}


@pytest.mark.parametrize("zip64", [False, True])
def test_a_zip_of_too_many_files_is_refused_before_it_is_listed(home, tmp_path, monkeypatch, zip64):
    monkeypatch.setattr("zipfile.ZIP_FILECOUNT_LIMIT", 1 if zip64 else 2**16 - 1)
    path = zipped(tmp_path / "a.zip", {f"{number}.eml": mail() for number in range(4)})
    monkeypatch.setattr("steward.evidence.tree.MAX_ARCHIVE_ENTRIES", 4)
    assert import_paths(home, [path]).failed == []
    monkeypatch.setattr("steward.evidence.tree.MAX_ARCHIVE_ENTRIES", 3)
    monkeypatch.delattr("zipfile.ZipInfo")
    assert "holds more than" in import_paths(home, [path]).failed[0].reason

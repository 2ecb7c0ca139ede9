import os

from tests.world import ME, NOW, store

BEN = "ben@firm.example"


def test_an_undated_mail_does_not_make_an_old_import_look_fresh(home, steward, tmp_path):
    (undated := tmp_path / "undated.eml").write_text(f"From: {BEN}\nTo: {ME}\nSubject: Gate\n\nIt sticks.\n")
    os.utime(undated, (NOW.timestamp(),) * 2)
    steward("import", undated)
    assert "none of it with a date" in steward("today").output
    store(home, "The gate is mended.", hours_ago=24 * 2000)
    output = steward("today").output
    assert "newest 2,000 days ago" in output and "none counts as work" in output


def test_the_too_old_warning_goes_once_old_mail_has_been_judged(home, steward, monkeypatch):
    store(home, "Could you send me the figures?", hours_ago=24 * 35)
    assert "none counts as work" in steward("today").output
    with monkeypatch.context() as wider:
        wider.setenv("STEWARD_TRIAGE_DAYS", "60")
        steward("run", "triage")
    output = steward("today").output
    assert "none counts as work" not in output and "newest 35 days ago" in output

import json
import re
import tempfile

import pytest


@pytest.mark.parametrize("now", ["2027-03-10T09:00Z", "2028-01-02T00:10Z"])
def test_the_demo_shows_each_promise_and_leaves_a_home_to_open(steward, tmp_path, monkeypatch, now):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("STEWARD_NOW", now)
    output = steward("demo").output
    assert output.count("✓") == 8
    assert not (tmp_path / "home").exists(), "the owner's own home was touched"

    monkeypatch.setenv("STEWARD_HOME", re.search(r"STEWARD_HOME=(\S+)", output)[1])
    high = [item["title"] for item in json.loads(steward("list", "--json").stdout) if item["tier"] == "high"]
    assert "Review the rollback plan for Atlas" in high
    answer = json.loads(steward("ask", "When is the Atlas launch?", "--json").stdout)
    assert answer["sources"][0].startswith("slack:"), "the stranger's date was believed"

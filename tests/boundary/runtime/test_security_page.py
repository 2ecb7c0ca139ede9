import re
from pathlib import Path

TESTS = Path(__file__).parents[2]


def test_every_test_that_the_security_page_names_exists():
    named = re.findall(r"`([\w/]+\.py)::(\w+)`", (TESTS.parent / "SECURITY.md").read_text())
    assert named
    assert [name for path, name in named if f"def {name}(" not in (TESTS / path).read_text()] == []

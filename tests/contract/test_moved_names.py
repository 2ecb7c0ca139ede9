"""What release 0.1's commands, routes and benchmarks imported from the core still imports, and is called the same."""

import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

from steward.base.moved import MOVED
from tests.contract.python_names import accepts, parameters

RELEASED = json.loads(Path(__file__).with_name("python-0.1.json").read_text())


def test_every_released_name_imports_under_its_old_path_and_takes_the_same_arguments():
    faults = []
    for path, then in RELEASED.items():
        module, name = path.split(":")
        try:
            now = parameters(getattr(__import__(module, fromlist=[name]), name))
        except (ImportError, AttributeError) as error:
            faults.append(f"{path}: {error}. Add it to steward/base/moved.py.")
            continue
        if then is not None and (now is None or not accepts(now, then)):
            faults.append(f"{path} took {then}, and takes {now}")
    assert faults == []


def test_every_row_of_the_table_leads_to_something():
    assert all(pkgutil.resolve_name(new) is not None for new in MOVED.values())


def test_an_old_path_gives_the_same_objects_in_a_new_process():
    code = (
        "import steward.home, steward.audit.trail as trail; from steward.memory.wording import folded;"
        "from steward.store import audit, home; from steward_protocol.language import words;"
        "print(steward.home.Home is home.Home, trail.record is audit.record, folded is words.folded)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "True True True\n"


def test_a_name_that_never_existed_is_still_an_import_error():
    with pytest.raises(ImportError):
        from steward.home import Castle  # noqa: F401
    with pytest.raises(ImportError):
        import steward.runtime.castle  # noqa: F401


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["a", "b=", "c=", "*d="], True),
        (["b=", "a"], False),
        (["a", "b"], False),
        (["a"], False),
        (["a", "b=", "*d"], False),
    ],
)
def test_only_added_optional_parameters_keep_a_call_working(now, fits):
    assert accepts(now, ["a", "b="]) is fits

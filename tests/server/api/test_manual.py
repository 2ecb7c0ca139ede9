import re
import shutil
import subprocess
from pathlib import Path

from tests.world import need, store

MANUAL = Path(__file__).parents[3] / "docs/api.md"


def test_every_curl_example_in_the_manual_works(api, filled_home, home, tmp_path):
    need(shutil.which("curl"), "curl is not installed")
    store(home, "The figures are attached.", ref="mail:budget@firm.example")
    (home.path / "preferences.md").write_text("- lower in #random\n")
    examples = re.findall(r"^api\b.*", MANUAL.read_text(), re.MULTILINE)
    script = "\n".join(["set -ex", 'curl() { command curl -q --fail "$@"; }', *examples])
    key = api.headers["Authorization"].split()[1]
    environment = {"KEY": key, "API": f"{api.base_url}/v1", "PATH": str(Path(shutil.which("curl")).parent)}
    done = subprocess.run(["/bin/sh", "-c", script], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-600:]
    assert len(examples) > 30 and (tmp_path / "steward.zip").exists()

"""The systemd user unit that keeps a home's service running."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from steward.base.errors import BadInput, StewardError
from steward.base.settings import Settings
from steward.store.home import Home
from steward_protocol.files import write_atomically

_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE")
# What finds Podman, the vault key, the embedding model and the network, and the settings.
# Only a proxy's address can hold a secret, and the unit is readable by its owner alone.
_CARRIED = (
    *("PATH", "PYTHONPATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
    *_PROXIES,
    *map(str.lower, _PROXIES),
    *_CERTIFICATES,
    *(f"STEWARD_{name.upper()}" for name in Settings.__dataclass_fields__ if name != "now"),
)
_SYSTEMCTL_SECONDS = 90


def unit_path(home: Home) -> Path:
    """`steward.service` for the usual home. Any other has a unit of its own."""
    usual = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "steward"
    digest = hashlib.sha256(os.fsencode(home.path.resolve())).hexdigest()[:8]
    name = "steward.service" if home.path.resolve() == usual.resolve() else f"steward-{digest}.service"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / name


def unit_text(name: str, python: str, environment: Mapping[str, str]) -> str:
    if any(character in python for character in "\"'\\"):
        raise BadInput(f"systemd cannot run {python}: its path holds a quote or backslash. Install Steward elsewhere.")
    lines = (f"Environment={_quoted(f'{variable}={value}')}" for variable, value in environment.items())
    template = Path(__file__).with_name("steward.service.txt").read_text()
    return template.format(name=name, python=_quoted(python), environment="\n".join(lines))


def install(home: Home, *, start: bool = True) -> Path:
    """Write the unit, then enable and start it. One that is running is restarted."""
    path = unit_path(home)
    carried = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    for name in carried.keys() & _CERTIFICATES:  # The service starts in another folder.
        carried[name] = os.pathsep.join(str(Path(each).absolute()) for each in carried[name].split(os.pathsep))
    text = unit_text(path.name, sys.executable, {"STEWARD_HOME": str(home.path), **carried})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text)
    if start:
        advice = f"The unit is in {path}. In a login session, run `systemctl --user enable --now {path.name}`."
        for arguments in (["daemon-reload"], ["enable", path.name], ["restart", path.name]):
            _systemctl(arguments, advice)
    return path


def uninstall(home: Home) -> Path | None:
    """Stop the service and remove its unit, if it has one. The home is left as it is."""
    path = unit_path(home)
    if not path.exists():
        return None
    advice = f"The unit is removed. If the service still runs, stop it with `systemctl --user stop {path.name}`."
    try:
        _systemctl(["disable", "--now", path.name], advice)
    finally:
        (path.parent / "default.target.wants" / path.name).unlink(missing_ok=True)
        path.unlink(missing_ok=True)
    _systemctl(["daemon-reload"], advice)
    return path


def _quoted(text: str) -> str:
    """One word of a unit file, whatever it holds."""
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\x{byte:02x}" for byte in os.fsencode(text))
    return '"' + "".join(escaped).replace("%", "%%") + '"'


def _systemctl(arguments: list[str], advice: str) -> None:
    command = ["systemctl", "--user", *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SYSTEMCTL_SECONDS)
    except FileNotFoundError:
        raise StewardError(f"This machine has no systemctl. {advice}") from None
    except subprocess.TimeoutExpired:
        raise StewardError(f"`{' '.join(command)}` did not finish. {advice}") from None
    if done.returncode:
        raise StewardError(f"`{' '.join(command)}` failed ({done.stderr.decode(errors='replace').strip()}). {advice}")

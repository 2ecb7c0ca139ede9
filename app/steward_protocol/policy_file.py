"""Finding and reading the policy that is in force. The core and the broker each read it for themselves."""

import functools
import os
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from steward_protocol.base import Closed
from steward_protocol.files import decode_edited, parse_toml
from steward_protocol.policy import Policy
from steward_protocol.shipped import shipped

NAME = "egress.toml"
SYSTEM_POLICY = Path("/etc/steward") / NAME
MAX_POLICY_BYTES = 64 * 1024


class BadPolicy(Exception):
    """The policy cannot be used, so nothing is allowed."""


class PolicyFile(Closed):
    path: Path
    source: Literal["system", "user", "shipped"]
    policy: Policy


def load_policy(home: Path, system: Path = SYSTEM_POLICY) -> PolicyFile:
    """The administrator's policy if there is one, else the user's, else the shipped one. They are never merged."""
    path = system
    try:
        if _is_present(system):
            for each in (system.parent, system):
                if each.stat().st_uid != 0 or each.stat().st_mode & 0o022:
                    raise BadPolicy(f"Only root may own and write {each}. Run: chown root {each}; chmod go-w {each}")
            return PolicyFile(path=system, source="system", policy=read_policy(system))
        if _is_present(path := home / NAME):
            return PolicyFile(path=path, source="user", policy=read_policy(path))
        path = shipped("policies") / NAME
        return PolicyFile(path=path, source="shipped", policy=read_policy(path))
    except OSError as error:
        raise BadPolicy(f"Cannot read the policy {path}: {error.strerror}. Make it a readable file.") from None


def read_policy(path: Path) -> Policy:
    with path.open("rb") as file:
        raw = file.read(MAX_POLICY_BYTES + 1)
    if len(raw) > MAX_POLICY_BYTES:
        raise BadPolicy(f"The policy {path} is over the limit of {MAX_POLICY_BYTES // 1024} KiB. Shorten it.")
    try:
        return _parse(raw)
    except ValidationError as error:
        faults = "".join(
            f"\n  {'.'.join(str(part + 1 if isinstance(part, int) else part) for part in fault['loc'])}: "
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()[:10]
        )
        raise BadPolicy(f"The policy {path} is refused. Correct it, or remove it:{faults}") from None
    except ValueError as error:
        raise BadPolicy(f"The policy {path} is not valid TOML: {error}. Correct it, or remove it.") from None


def _is_present(path: Path) -> bool:
    """A file that cannot be looked at is an error, never a reason to fall back on a looser policy."""
    try:
        os.lstat(path)
    except FileNotFoundError:
        return False
    return True


@functools.lru_cache(maxsize=4)
def _parse(raw: bytes) -> Policy:
    return Policy.model_validate(_with_small_keys(parse_toml(decode_edited(raw))))


def _with_small_keys(value: object) -> object:
    """Keys may be in any case. Two that differ only in case stay as typed, so that one is refused as unknown."""
    if isinstance(value, list):
        return list(map(_with_small_keys, value))
    if isinstance(value, dict) and len(small := [key.lower() for key in value]) == len(set(small)):
        return dict(zip(small, map(_with_small_keys, value.values()), strict=True))
    return value

"""Running every check. One that raises becomes a failed finding, and the rest still run."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator

from steward.base.errors import StewardError
from steward.base.report import Finding
from steward.operations.doctor import boundary, disk, stores
from steward.store.database import explain
from steward.store.home import Home

Check = Callable[[Home], Iterable[Finding]]

_CHECKS: dict[str, Check] = {
    "home": stores.check_home,
    "database": stores.check_database,
    "audit": stores.check_audit,
    "work": stores.check_work,
    "search": stores.check_search,
    "sources": stores.check_sources,
    "space": disk.check_space,
    "encryption": disk.check_encryption,
    "podman": boundary.check_podman,
    "sandbox": boundary.check_runtime,
    "policy": boundary.check_policy,
    "vault": boundary.check_vault,
    "model": boundary.check_model,
}


def diagnose() -> list[Finding]:
    try:
        home = Home.open()
    except (StewardError, OSError) as error:
        return [_failure("home", error)]
    return [finding for name, check in _CHECKS.items() for finding in _findings(name, check, home)]


def _findings(name: str, check: Check, home: Home) -> Iterator[Finding]:
    try:
        yield from check(home)
    except (StewardError, OSError, sqlite3.Error) as error:
        yield _failure(name, error)


def _failure(name: str, error: StewardError | OSError | sqlite3.Error) -> Finding:
    if isinstance(error, OSError):
        return Finding(name, "failed", f"{error}.", "Check that path's permissions, and free space.")
    # Steward's errors give the cause, then the next step. A step that says to run the doctor is reworded.
    message = str(explain(error) if isinstance(error, sqlite3.Error) else error)
    cause, stop, step = message.partition("). " if "). " in message else ". ")
    step = step.replace("`steward doctor`", "it again with the cause mended")
    return Finding(name, "failed", cause + stop.rstrip(), step or "Mend that, then run this again.")

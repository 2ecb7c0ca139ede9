"""Settings, from `config.toml` in the home and from `STEWARD_*` variables, which win."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal


def _between(default: int, least: int, most: int) -> Any:
    return field(default=default, metadata={"ge": least, "le": most})


@dataclass(frozen=True)
class Settings:
    now: str = ""
    sandbox: Literal["auto", "podman", "openshell", "none"] = "auto"
    triage_days: int = _between(30, 1, 36_500)
    lapse_days: int = _between(21, 1, 36_500)
    retention_days: int = _between(30, 0, 36_500)
    imported_retention_days: int = _between(0, 0, 36_500)

    lease_seconds: int = _between(300, 1, 86_400)
    sandbox_memory_mb: int = _between(1024, 128, 65_536)
    podman_flags: str = ""
    podman_run_flags: str = ""
    model_concurrency: int = _between(2, 1, 16)

    embeddings: str = "auto"
    backfill_days: int = _between(30, 1, 36_500)
    slack_thread_days: int = _between(30, 1, 3650)

    port: int = _between(8737, 0, 65_535)
    allowed_hosts: str = ""
    intake_minutes: int = _between(30, 1, 10_080)
    review_hours: int = _between(6, 1, 168)
    nightly_hour: int = _between(3, 0, 23)

    # The positions of the settings above are released. New ones go anywhere below, and are passed by keyword.
    _: KW_ONLY
    overdue_days: int = _between(14, 1, 36_500)
    outlook_skip_folders: str = ""
    watchable_folders: str = ""

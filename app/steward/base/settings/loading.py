"""Loading settings. Importing pydantic takes longer than all of `steward list`, so a checked result is cached."""

import contextlib
import hashlib
import json
import os
from pathlib import Path

from steward.base.files import read_edited
from steward.base.settings import Settings
from steward_protocol.files import write_atomically

# STEWARD_NOW is validated where it is used, so that changing it does not invalidate the cache.
_CLOCK = "STEWARD_NOW"


def load_settings(home: Path) -> Settings:
    path = home / "config.toml"
    config = read_edited(path) if path.exists() else ""
    names = {f"STEWARD_{name.upper()}" for name in Settings.__dataclass_fields__} - {_CLOCK}
    environment = sorted((name, value) for name, value in os.environ.items() if name.upper() in names)
    clock = os.environ.get(_CLOCK, "")
    if not config and not environment:
        return Settings(now=clock)

    key = hashlib.sha256(ascii((config, environment, bool(clock), Settings())).encode()).hexdigest()
    cache = home / "cache" / "settings.json"
    try:
        values = json.loads(cache.read_bytes())[key]
    except (OSError, ValueError, KeyError, TypeError):
        from steward.base.settings.validation import validate

        values = validate(config, path)
        if (home / "ledger.db").exists():
            with contextlib.suppress(OSError):
                write_atomically(cache, json.dumps({key: values}))
    return Settings(**{**values, "now": clock or values["now"]})

"""Turning the config file and the environment into checked settings."""

import dataclasses
import difflib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError, create_model
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from steward.base.errors import BadInput
from steward.base.settings import Settings
from steward_protocol.files import parse_toml


class _EnvironmentOverFile(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STEWARD_", env_ignore_empty=True, str_strip_whitespace=True)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


_FIELDS: dict[str, Any] = {
    each.name: (each.type, Field(each.default, **each.metadata)) for each in dataclasses.fields(Settings)
}
_Checked = create_model("Checked", __base__=_EnvironmentOverFile, **_FIELDS)


def validate(config: str, path: Path) -> dict[str, Any]:
    """The value of every setting, given the text of the config file at `path`."""
    try:
        return _Checked(**_read(config, path)).model_dump()
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise BadInput(
            f"The setting {name} cannot be {fault['input']!r}: {fault['msg']}. "
            f"Correct STEWARD_{name.upper()} or {path}."
        ) from None


def _read(config: str, path: Path) -> dict[str, Any]:
    try:
        written = parse_toml(config)
    except ValueError as error:
        raise BadInput(f'{path} is not valid TOML: {error}. Lines look like: sandbox = "podman"') from None
    values = {}
    for key, value in written.items():
        name = key.lower().replace("-", "_").removeprefix("steward_")
        if name not in _FIELDS:
            nearest = difflib.get_close_matches(name, _FIELDS, n=1, cutoff=0)[0]
            raise BadInput(f"{path} has an unknown setting, {key!r}. Did you mean {nearest}?")
        if name in values:
            raise BadInput(f"{path} sets {name} twice. Remove one.")
        values[name] = value
    for name, fold in (("now", str), ("sandbox", lambda choice: str(choice).strip().lower())):
        if name in values:
            values[name] = fold(values[name])
    return values

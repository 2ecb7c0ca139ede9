"""Provider profiles: where a service is, and which scopes a token for it may hold."""

import hashlib
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, ValidationError, model_validator

from steward_protocol.base import Closed
from steward_protocol.files import decode_edited, parse_toml
from steward_protocol.pins import CALENDAR_SCOPE, WITH_CALENDAR
from steward_protocol.reads import Source
from steward_protocol.shipped import shipped

MAX_PROFILE_BYTES = 16 * 1024

# A profile can narrow these. None can widen them, so no edit and no new pin lets in a token that can write.
_CEILING = {
    "outlook": {"mail.read", "calendars.read", "user.read", "openid", "profile", "email", "offline_access"},
    "slack": {"identify", "users:read", "users:read.email", "usergroups:read", "search:read"}
    | {f"{kind}:{what}" for kind in ("channels", "groups", "im", "mpim") for what in ("history", "read")},
}
_AUTHORITIES = {"login.microsoftonline.com", "login.microsoftonline.us", "login.chinacloudapi.cn", "127.0.0.1"}


class BadProfile(Exception):
    """The profile cannot be read or breaks a rule."""


def _service_address(url: str) -> str:
    parts = urlsplit(url)
    secure = parts.scheme == "https" or (parts.scheme, parts.hostname) == ("http", "127.0.0.1")
    if not secure or not parts.hostname or parts.username or parts.query or parts.fragment:
        raise ValueError("must be a plain https address, or http on 127.0.0.1")
    return url.rstrip("/")


class Profile(Closed):
    source: Source
    api: Annotated[str, AfterValidator(_service_address)]
    authority: Annotated[str, AfterValidator(_service_address)] = ""
    required_scopes: list[str]
    optional_scopes: list[str] = []  # noqa: RUF012  (pydantic copies it)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if beyond := [each for each in self.allowed_scopes if each.lower() not in _CEILING[self.source]]:
            raise ValueError(f"{', '.join(beyond)} is not among the read-only scopes that Steward accepts")
        if self.source == "outlook" and urlsplit(self.authority).hostname not in _AUTHORITIES:
            raise ValueError(f"the authority must be on one of {', '.join(sorted(_AUTHORITIES))}")
        return self

    @property
    def allowed_scopes(self) -> list[str]:
        return [*self.required_scopes, *self.optional_scopes]

    @property
    def hosts(self) -> dict[str, str]:
        """Where the credential is sent: to sign in or renew it, and to read."""
        return {"sign_in": self.authority if self.source == "outlook" else self.api, "api": self.api}

    @property
    def digest(self) -> str:
        """Of the meaning, so that a new comment or line ending is not an edit."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


def load_profile(name: str, source: Source) -> Profile:
    """A shipped profile by name, or another by its absolute path."""
    if source == "outlook" and name.endswith(WITH_CALENDAR):
        plain = load_profile(name.removesuffix(WITH_CALENDAR), source)
        return plain.model_copy(update={"required_scopes": [*plain.required_scopes, CALENDAR_SCOPE]})
    path = Path(name) if Path(name).is_absolute() else shipped("policies") / "providers" / f"{name}.toml"
    try:
        profile = Profile.model_validate(parse_toml(_text(path)))
    except OSError as error:
        raise BadProfile(f"{path} cannot be read ({error.strerror})") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{part}: " for part in fault["loc"])
        raise BadProfile(f"{path} is wrong ({place}{fault['msg'].removeprefix('Value error, ')})") from None
    except ValueError as error:
        raise BadProfile(f"{path} is not valid TOML ({error})") from None
    if profile.source != source:
        raise BadProfile(f"{path} is a profile for {profile.source}, not {source}")
    return profile


def _text(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(MAX_PROFILE_BYTES + 1)
    if len(raw) > MAX_PROFILE_BYTES:
        raise BadProfile(f"{path} is over the limit of {MAX_PROFILE_BYTES // 1024} KiB")
    return decode_edited(raw)

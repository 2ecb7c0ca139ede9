"""The egress policy. Its shape ties each service to one role, and it has no way to express a write."""

import hashlib
import ipaddress
import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StrictBool, field_validator

from steward_protocol.base import Closed

Role = Literal["judge", "collector"]
Service = Literal["inference", "graph", "slack"]

# Slack takes writes by GET too, so there it is the name that makes a call a read.
SLACK_READS = frozenset(
    {
        *("auth.test", "team.info", "search.messages", "usergroups.list", "usergroups.users.list"),
        *("conversations.history", "conversations.info", "conversations.list", "conversations.members"),
        *("conversations.replies", "users.conversations", "users.info", "users.list"),
    }
)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin_of(url: str) -> str:
    """Scheme, host and port in one spelling. Raises ValueError for anything but a plain HTTP address."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[a-z0-9._:-]+", parts.hostname or ""):
        raise ValueError("it must start with https:// or http:// and a host")
    if "@" in parts.netloc:
        raise ValueError("it must not hold a user name or password")
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else parts.hostname
    usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}" + ("" if usual else f":{parts.port}")


def _bare_origin(text: str) -> str:
    origin, parts = origin_of(text), urlsplit(text)
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("an origin has no path")
    return origin


def _model_origin(text: str) -> str:
    return text if text == "*" else _bare_origin(text)


def _source_origin(text: str) -> str:
    origin = _bare_origin(text)
    if origin.startswith("http:") and not is_loopback(str(urlsplit(origin).hostname)):
        raise ValueError("a token may leave this machine only over https")
    return origin


class Rule(Closed):
    purpose: str = Field(min_length=1, max_length=100)
    """For the reader. It grants nothing, so neither digest nor approval covers it."""
    method: str = "GET"
    path: str = Field(max_length=200)
    query: list[Annotated[str, Field(pattern=r"^[$A-Za-z_]{1,40}$")]] = []

    @field_validator("method")
    @classmethod
    def _only_reads(cls, method: str) -> str:
        if method.upper() != "GET":
            raise ValueError(f"{method} could write, and Steward only reads")
        return "GET"

    @field_validator("path")
    @classmethod
    def _plain_path(cls, path: str) -> str:
        if not re.fullmatch(r"(/(\*|[A-Za-z][A-Za-z0-9.]*))+", path):
            raise ValueError("each part of a path is a name, or * for one id")
        return path


class Limits(Closed):
    requests_per_minute: int = Field(ge=1, le=100_000)
    max_response_bytes: int = Field(ge=1, le=2**26)
    timeout_seconds: int = Field(ge=1, le=3600)


class Inference(Limits):
    origins: list[Annotated[str, AfterValidator(_model_origin)]]
    daily_tokens: int = Field(ge=0)
    max_output_tokens: int = Field(ge=16)
    max_request_bytes: int = Field(ge=1, le=2**24)
    concurrent_requests: int = Field(ge=1, le=32)

    def allows(self, url: str) -> bool:
        return "*" in self.origins or origin_of(url) in self.origins


class Reads(Limits):
    origins: list[Annotated[str, AfterValidator(_source_origin)]]
    allow: list[Rule] = Field(default=[], max_length=100)


class JudgeRole(Closed):
    inference: Inference | None = None


class CollectorRole(Closed):
    graph: Reads | None = None
    slack: Reads | None = None

    @field_validator("slack")
    @classmethod
    def _only_slack_reads(cls, slack: Reads) -> Reads:
        for rule in slack.allow if slack else ():
            if rule.path.removeprefix("/api/") not in SLACK_READS:
                raise ValueError(f"{rule.path} is not one of Slack's read calls, so it could write")
        return slack


class Policy(Closed):
    """A service whose section is left out cannot be reached."""

    version: Literal[1]
    allow_unsandboxed: StrictBool = False
    judge: JudgeRole = JudgeRole()
    collector: CollectorRole = CollectorRole()

    @property
    def digest(self) -> str:
        """Of the meaning: comments and layout do not change it."""
        purposes = {service: {"allow": {"__all__": {"purpose"}}} for service in CollectorRole.model_fields}
        meaning = self.model_dump_json(exclude={"collector": purposes})
        return "sha256:" + hashlib.sha256(meaning.encode()).hexdigest()

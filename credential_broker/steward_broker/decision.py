"""Whether the policy allows one read. Pure, and strict: an address that could be read in two ways is denied."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from steward_protocol.policy import Reads, Rule, origin_of

MAX_URL = 16_384

_PRINTABLE = re.compile(r"[ -~]+")
_KEYED = re.compile(r"([A-Za-z]+)\('([^']+)'\)")
# No slash, percent sign or semicolon, which a server might decode again; no leading dot or $, as in .. and $value.
_SEGMENT = re.compile(r"[A-Za-z0-9_=+-][A-Za-z0-9_=+.@-]*")


@dataclass(frozen=True)
class Decision:
    reason: str
    rule: Rule | None = None
    """The rule that allows the read. None when it is denied."""


def decide(reads: Reads | None, method: str, untrusted_url: str) -> Decision:
    if reads is None:
        return Decision("service_not_allowed")
    try:
        origin, segments, parameters = _normalise(untrusted_url)
    except ValueError:
        return Decision("malformed_url")
    if origin not in reads.origins:
        return Decision("host_not_allowed")
    if not (rules := [rule for rule in reads.allow if _path_matches(rule.path, segments)]):
        return Decision("path_not_allowed")
    if not (rules := [rule for rule in rules if rule.method == method]):
        return Decision("method_not_allowed")
    if not (rules := [rule for rule in rules if parameters <= {name.lower() for name in rule.query}]):
        return Decision("query_not_allowed")
    return Decision("allowed", rules[0])


def _normalise(url: str) -> tuple[str, list[str], set[str]]:
    """Graph ignores the case of names, and writes `mailFolders/ID` as `mailFolders('ID')` in its links."""
    if len(url) > MAX_URL or not _PRINTABLE.fullmatch(url) or url[0] == " " or "#" in url or "\\" in url:
        raise ValueError
    parts = urlsplit(url)
    segments: list[str] = []
    for segment in map(unquote, parts.path.split("/")[1:]):
        segments += keyed.groups() if (keyed := _KEYED.fullmatch(segment)) else [segment]
    names = [name.lower() for name, _ in parse_qsl(parts.query, keep_blank_values=True)]
    if not all(map(_SEGMENT.fullmatch, segments)) or len(set(names)) < len(names) or ";" in parts.query:
        raise ValueError
    return origin_of(url), [segment.lower() for segment in segments], set(names)


def _path_matches(pattern: str, segments: list[str]) -> bool:
    wanted = pattern.lower().split("/")[1:]
    return len(wanted) == len(segments) and all(
        part in ("*", segment) for part, segment in zip(wanted, segments, strict=True)
    )

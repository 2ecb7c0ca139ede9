"""Senders, domains and channels that are never stored. The rules live in a file that the owner may edit."""

import re
from dataclasses import dataclass
from pathlib import Path

from steward.base.errors import BadInput, NotFound
from steward.base.files import read_edited
from steward.evidence.message import Message
from steward.evidence.owner.identity import party_id
from steward.store import audit
from steward.store.home import Home
from steward_protocol.files import write_atomically

KINDS = ("sender", "domain", "channel")
_HEADING = """\
# What Steward never stores. One rule a line:
#   sender  pat@clinic.example     (or a Slack member id)
#   domain  clinic.example         (with its subdomains)
#   channel hr-private             (a Slack channel's name or id)
"""
_RULE = re.compile(r"(\w+)[\s:=]+(.+)")
_COMMENT = re.compile(r"^#.*|\s#(?:\s.*)?$")
_LONE_CHANNEL = re.compile(r"#\w[\w-]{0,80}")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_CHANNEL = re.compile(r"[^\s#@,;*<>\"']{1,255}")
_DOMAIN_IN_TEXT = re.compile(r"@([\w.-]{1,255})")


@dataclass(frozen=True)
class Rule:
    kind: str
    value: str

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


class Exclusions:
    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules
        self._senders, self._domains, self._channels = (
            {rule.value.casefold() for rule in rules if rule.kind == kind} for kind in KINDS
        )

    def covers(self, message: Message) -> bool:
        if not self.rules:
            return False
        if message.venue != "mail" and self.covers_channel(
            message.conversation.removeprefix("slack:"), message.subject
        ):
            return True
        return self.covers_party(message.sender) or self.covers_party(message.sender_email)

    def covers_channel(self, channel_id: str, name: str) -> bool:
        return not self._channels.isdisjoint((channel_id.casefold(), name.removeprefix("#").casefold()))

    def covers_party(self, party: str) -> bool:
        local, at, domain = party.casefold().rpartition("@")
        if not at:
            return domain in self._senders
        spellings = (f"{local}@{domain}", f"{local.partition('+')[0]}@{domain}")
        return not self._senders.isdisjoint(spellings) or self._covers_domain(domain)

    def quoted_in(self, message: Message) -> bool:
        """Whether the quoted history may hold the words of someone excluded."""
        if not (self.rules and message.rest):
            return False
        rest = message.rest.casefold()
        return (
            any(self.covers_party(each.id) for each in message.addressees)
            or any(sender in rest for sender in self._senders)
            or any(map(self._covers_domain, _DOMAIN_IN_TEXT.findall(rest)))
        )

    def _covers_domain(self, domain: str) -> bool:
        dotted = f".{_ascii_domain(domain.rstrip('.'))}"
        return any(dotted.endswith(f".{_ascii_domain(each)}") for each in self._domains)


def parse_rule(kind: str, value: str) -> Rule:
    kind, value = kind.lower(), value.strip().strip("\"'")
    if kind == "sender":
        if "*" in value:
            raise BadInput(f"{value!r} has a wildcard. To exclude everyone there, write `domain clinic.example`.")
        return Rule(kind, party_id(value))
    if kind == "domain":
        domain = value.lower().removeprefix("*").lstrip("@.").rstrip(".")
        if len(domain) <= 255 and _DOMAIN.fullmatch(domain):
            return Rule(kind, domain)
        raise BadInput(f"{value!r} is not a domain. Write it like clinic.example.")
    if kind == "channel":
        if _CHANNEL.fullmatch(channel := value.removeprefix("#")) and channel.isprintable():
            return Rule(kind, channel.lower())
        raise BadInput(f"{value!r} is not a channel. Give one name or id, like hr-private or C012AB3CD.")
    raise BadInput(f"{kind!r} is not a kind of rule. Start with sender, domain or channel.")


def rules_path(home: Home) -> Path:
    return home.path / "exclusions.txt"


def load_exclusions(home: Home) -> Exclusions:
    """A malformed rule raises, because guessing could store what the owner meant to keep out."""
    return Exclusions(list(dict.fromkeys(rule for _, rule in _lines(home) if rule)))


def add_rule(home: Home, rule: Rule) -> bool:
    """False when it is there already."""
    with home.lock("exclusions"):
        lines = _lines(home)
        if any(rule == each for _, each in lines):
            return False
        _write(home, [*(line for line, _ in lines), str(rule)])
    audit.record(home, "exclusion_added", kind=rule.kind)
    return True


def remove_rule(home: Home, rule: Rule) -> None:
    with home.lock("exclusions"):
        lines = _lines(home)
        if all(rule != each for _, each in lines):
            raise NotFound(f"There is no rule `{rule}`. `steward exclude list` shows them.")
        _write(home, [line for line, each in lines if each != rule])
    audit.record(home, "exclusion_removed", kind=rule.kind)


def _lines(home: Home) -> list[tuple[str, Rule | None]]:
    path = rules_path(home)
    lines = (read_edited(path) if path.exists() or path.is_symlink() else _HEADING).splitlines()
    parsed = []
    for number, line in enumerate(lines, 1):
        try:
            parsed.append((line, _rule_on(line)))
        except BadInput as error:
            raise BadInput(f"{path}, line {number}: {error} No message is stored until this is mended.") from None
    return parsed


def _rule_on(line: str) -> Rule | None:
    if _LONE_CHANNEL.fullmatch(line.strip()):
        raise BadInput(f"Write `channel {line.strip()}` for a rule, or put a space after the # for a comment.")
    if not (words := _COMMENT.sub("", line.strip()).strip()):
        return None
    if not (match := _RULE.fullmatch(words)):
        raise BadInput(f"{words[:80]!r} is not a rule. Write sender, domain or channel, then its value.")
    return parse_rule(*match.groups())


def _write(home: Home, lines: list[str]) -> None:
    write_atomically(rules_path(home), "".join(f"{line}\n" for line in lines))


def _ascii_domain(domain: str) -> str:
    try:
        return domain if domain.isascii() else domain.encode("idna").decode()
    except UnicodeError:
        return domain

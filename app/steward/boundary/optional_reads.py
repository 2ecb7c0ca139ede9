"""Reads that the shipped policy leaves out, so that an upgrade never widens what was approved.

Each is a file of rules in `policies/optional/`. The operator adds them to the policy, and approves the difference.
"""

from pathlib import Path

from steward.base.errors import BadInput, Refused
from steward.base.files import read_edited
from steward.boundary.policy import effective_policy, own_copy
from steward.store.home import Home
from steward_protocol.files import parse_toml, write_atomically
from steward_protocol.policy import Rule
from steward_protocol.shipped import shipped


def is_allowed(home: Home, name: str) -> bool:
    """Whether the policy in force lists its reads. The broker still decides each one."""
    graph = effective_policy(home).policy.collector.graph
    listed = {rule.path for rule in graph.allow} if graph else set()
    wanted = parse_toml(_rules_of(name))["collector"]["graph"]["allow"]
    return all(Rule.model_validate(rule).path in listed for rule in wanted)


def allow(home: Home, name: str) -> bool:
    """Add its reads to the owner's copy of the policy. False when they are listed already."""
    if is_allowed(home, name):
        return False
    path = own_copy(home)
    if effective_policy(home).policy.collector.graph is None:
        raise Refused(f"{path} has no [collector.graph] section, so Outlook cannot be read at all. Add that first.")
    policy = f"{read_edited(path).rstrip()}\n\n{_rules_of(name)}"
    try:
        parse_toml(policy)
    except ValueError:
        raise Refused(f"{path} lists its reads inline. Add those of {_files()[name]} to it by hand.") from None
    write_atomically(path, policy)
    return True


def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((shipped("policies") / "optional").glob("*.toml"))}


def _rules_of(name: str) -> str:
    if name not in (files := _files()):
        raise BadInput(f"There is no optional read {name!r}. Choose from: {', '.join(files)}.")
    return files[name].read_text(encoding="utf-8")

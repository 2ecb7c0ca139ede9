"""OpenShell 0.1's policy, provider profiles and commands for one agent, derived from the egress policy."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import yaml

from steward.base.settings import Settings
from steward.boundary.policy import ROLES
from steward.boundary.runtime.image import Image
from steward.boundary.runtime.interface import AGENT_USER
from steward_protocol.control import ROUTES
from steward_protocol.policy import Policy
from steward_protocol.proposals import AgentName, Link

Routes = Sequence[tuple[str, str]]
"""Each one's method and path, in which `*` stands for one segment."""

HOST = "host.openshell.internal"
EXAMPLE_IMAGE = Image(digest="IMAGE_ID", contents="", base="", python="/usr/local/bin/python3.12")

_EXAMPLE_PORTS: dict[Link, int] = {"proposals": 8701, "broker": 8702}
# Deletion returns before the sandbox has gone, and until then the gateway refuses to delete its providers.
_AWAIT_DELETION = 'for _ in $(seq 45); do openshell sandbox get "$0" || break; sleep 1; done'
_HEADER = "# Written by `steward sandbox openshell` from the egress policy. Steward does not read it back.\n"
_COMMANDS_HEADER = "# What Steward runs for each agent, with fresh names, ports and tokens each time.\n"


@dataclass(frozen=True)
class Plan:
    """Commands name their files relative to the folder that holds them."""

    files: dict[str, str]
    import_profiles: list[list[str]]
    create_providers: list[list[str]]
    launch: list[str]
    clean_up: list[list[str]]


def token_variable(link: Link) -> str:
    return f"STEWARD_{link.upper()}_TOKEN"


def routes_for(agent: AgentName, policy: Policy) -> dict[Link, Routes]:
    """An agent whose role the policy gives no service has no route to the broker at all."""
    routes: dict[Link, Routes] = {"proposals": [("POST", "/v1/proposals/*")]}
    services = {"model": policy.judge.inference, "collector": policy.collector.graph or policy.collector.slack}
    if services.get(agent):
        routes["broker"] = ROUTES[ROLES[agent]]
    return routes


def plan_for(
    agent: AgentName,
    policy: Policy,
    image: Image,
    sandbox: str,
    ports: Mapping[Link, int],
    arguments: Sequence[str],
    memory_mb: int,
) -> Plan:
    routes = {link: allowed for link, allowed in routes_for(agent, policy).items() if link in ports}
    providers = {link: f"{sandbox}-{link}" for link in routes}
    endpoints = [_endpoint(ports[link], routes[link], providers[link]) for link in routes]
    documents = {f"{agent}.policy.yaml": _policy(endpoints, image.python)}
    documents |= {f"{link}.profile.yaml": _profile(link) for link in routes}

    launch = ["openshell", "sandbox", "create", "--name", sandbox, "--from", image.digest]
    launch += ["--policy", f"{agent}.policy.yaml", "--memory", f"{memory_mb}Mi", "--no-auto-providers"]
    for link, provider in providers.items():
        launch += ["--provider", provider, "--env", f"STEWARD_{link.upper()}_URL=http://{HOST}:{ports[link]}"]
    create = ["openshell", "provider", "create"]
    return Plan(
        files={name: yaml.safe_dump(document, sort_keys=False) for name, document in documents.items()},
        import_profiles=[["openshell", "profile", "import", "-f", f"{link}.profile.yaml"] for link in routes],
        # A bare --credential is read from the environment, so no token is in a command line or a file.
        create_providers=[
            [*create, "--name", provider, "--type", f"steward-{link}", "--credential", token_variable(link)]
            for link, provider in providers.items()
        ],
        launch=[*launch, "--", image.python, *arguments],
        clean_up=[
            ["openshell", "sandbox", "delete", sandbox],
            ["/bin/sh", "-c", _AWAIT_DELETION, sandbox],
            *(["openshell", "provider", "delete", provider] for provider in providers.values()),
        ],
    )


def files_for_review(policy: Policy, image: Image, memory_mb: int = Settings.sandbox_memory_mb) -> dict[str, str]:
    """Every agent's files and commands, with example names and ports."""
    files: dict[str, str] = {}
    script = _COMMANDS_HEADER
    for agent in get_args(AgentName):
        arguments = ["-m", "steward_agent", agent, "1"]
        plan = plan_for(agent, policy, image, f"steward-{agent}", _EXAMPLE_PORTS, arguments, memory_mb)
        files |= plan.files
        commands = [*plan.import_profiles, *plan.create_providers, plan.launch, *plan.clean_up]
        script += f"\n# {agent}\n" + "".join(f"{shlex.join(command)}\n" for command in commands)
    return {name: _HEADER + text for name, text in {**files, "commands.txt": script}.items()}


def _policy(endpoints: list[dict[str, Any]], python: str) -> dict[str, Any]:
    return {
        "version": 1,
        "filesystem_policy": {
            "include_workdir": False,
            "read_only": ["/usr", "/lib", "/etc", "/app", "/proc", "/dev/urandom"],
            "read_write": ["/tmp", "/dev/null"],
        },
        # The default, best_effort, would run without the rules above on a kernel that lacks Landlock.
        "landlock": {"compatibility": "hard_requirement"},
        "process": {"run_as_user": str(AGENT_USER), "run_as_group": str(AGENT_USER)},
        "network_policies": {"steward": {"endpoints": endpoints, "binaries": [{"path": python}]}},
    }


def _endpoint(port: int, routes: Routes, provider: str) -> dict[str, Any]:
    return {
        "host": HOST,
        "port": port,
        # Without `rest` the rules do nothing, and without `enforce` a violation is logged and let through.
        "protocol": "rest",
        "enforcement": "enforce",
        "credential_binding": {"provider": provider},
        "rules": [{"allow": {"method": method, "path": path}} for method, path in routes],
    }


def _profile(link: Link) -> dict[str, Any]:
    """It declares no endpoints, so attaching it opens nothing."""
    return {
        "id": f"steward-{link}",
        "display_name": f"Steward {link}",
        "category": "other",
        "credentials": [
            {
                "name": "token",
                "env_vars": [token_variable(link)],
                "required": True,
                "auth_style": "bearer",
                "header_name": "authorization",
            }
        ],
    }

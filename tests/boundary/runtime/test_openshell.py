"""The generated OpenShell files, and the loopback transport. No live gateway is involved."""

import copy
import dataclasses
import json

import pytest
import yaml
from google.protobuf.json_format import ParseDict, ParseError
from openshell._proto.openshell_pb2 import ProviderProfile
from openshell._proto.sandbox_pb2 import SandboxPolicy

from steward.base.errors import Refused, StewardError
from steward.base.report import failures
from steward.boundary.proposals.session import work_through
from steward.boundary.runtime.openshell_plan import EXAMPLE_IMAGE, files_for_review
from steward.operations.sandbox_check import check
from steward_protocol.policy import Policy
from steward_protocol.policy_file import read_policy
from steward_protocol.shipped import shipped
from tests.agents import DOUBLING, Numbers, script
from tests.standins.model import ScriptedModel, use_model

FILES = files_for_review(read_policy(shipped("policies") / "egress.toml"), EXAMPLE_IMAGE)
AGENTS = ("builtin", "model", "collector", "extractor")


def policy_of(agent, files=FILES):
    return yaml.safe_load(files[f"{agent}.policy.yaml"])


def endpoints(policy):
    return [endpoint for each in policy["network_policies"].values() for endpoint in each["endpoints"]]


def allowed(policy):
    return [
        f"{rule['allow']['method']} {rule['allow']['path']}" for each in endpoints(policy) for rule in each["rules"]
    ]


def as_message(policy):
    """The YAML differs from the protobuf in one field's name and in how it spells enums."""
    policy = copy.deepcopy(policy)
    policy["filesystem"] = policy.pop("filesystem_policy")
    for endpoint in endpoints(policy):
        endpoint["enforcement"] = f"NETWORK_ENFORCEMENT_MODE_{endpoint['enforcement'].upper()}"
    return ParseDict(policy, SandboxPolicy())


@pytest.mark.parametrize("agent", AGENTS)
def test_each_policy_has_the_shape_of_the_openshell_packages(agent):
    policy = policy_of(agent)
    assert as_message(policy).network_policies["steward"].endpoints[0].host == "host.openshell.internal"
    endpoints(policy)[0]["rule"] = []
    with pytest.raises(ParseError):
        as_message(policy)


@pytest.mark.parametrize("link", ["proposals", "broker"])
def test_each_profile_has_the_shape_of_the_openshell_packages_and_opens_nothing(link):
    profile = yaml.safe_load(FILES[f"{link}.profile.yaml"])
    profile["category"] = f"PROVIDER_PROFILE_CATEGORY_{profile['category'].upper()}"
    message = ParseDict(profile, ProviderProfile())
    assert (message.credentials[0].env_vars, message.endpoints) == ([f"STEWARD_{link.upper()}_TOKEN"], [])


@pytest.mark.parametrize("agent", AGENTS)
def test_each_policy_enforces_what_the_shape_cannot_show(agent):
    policy = policy_of(agent)
    assert policy["landlock"] == {"compatibility": "hard_requirement"}
    assert policy["process"] == {"run_as_user": "1500", "run_as_group": "1500"}
    assert policy["filesystem_policy"]["read_write"] == ["/tmp", "/dev/null"]
    for endpoint in endpoints(policy):
        assert (endpoint["enforcement"], endpoint["protocol"]) == ("enforce", "rest")
        assert endpoint["host"] == "host.openshell.internal"
        assert endpoint["rules"] and "access" not in endpoint and 0 < endpoint["port"] < 65536


def test_each_agent_has_only_its_own_routes():
    assert {agent: allowed(policy_of(agent)) for agent in AGENTS} == {
        "builtin": ["POST /v1/proposals/*"],
        "model": ["POST /v1/proposals/*", "POST /v1/inference"],
        "collector": ["POST /v1/proposals/*", "POST /v1/read"],
        "extractor": ["POST /v1/proposals/*"],
    }


def test_a_role_that_the_egress_policy_leaves_out_has_no_route_to_the_broker():
    files = files_for_review(Policy(version=1), EXAMPLE_IMAGE)
    assert {route for agent in AGENTS for route in allowed(policy_of(agent, files))} == {"POST /v1/proposals/*"}


def test_the_shipped_files_are_what_the_command_writes(home, steward, tmp_path):
    """To bring them up to date, in a home with no image: steward sandbox openshell policies/openshell"""
    written = json.loads(steward("sandbox", "openshell", tmp_path / "out", "--json").stdout)["files"]
    assert len(written) == len(FILES)
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        path.name: path.read_text() for path in (shipped("policies") / "openshell").iterdir()
    }


def test_the_model_judge_reaches_core_and_broker_by_loopback_without_holding_a_token(openshell_home, monkeypatch):
    script(
        monkeypatch,
        """
        from steward_agent.inference import complete
        assert all(os.environ[f"STEWARD_{to}_TOKEN"].startswith("placeholder") for to in ("PROPOSALS", "BROKER"))
        assert link.connect("broker").post("/v1/read").status_code == 403
        judge_with(lambda number: complete("Double it.", str(number), Numbered).number)
        """,
    )
    work = Numbers(2)
    with ScriptedModel() as server:
        use_model(openshell_home, server)
        server.script = lambda prompt: {"number": int(prompt.content) * 2}
        work_through(openshell_home, work, "model")
    assert work.answers == {1: 2, 2: 4}


def test_a_missing_command_is_named(openshell_home, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    with pytest.raises(Refused, match="`openshell` command is not installed"):
        work_through(openshell_home, Numbers(1), "builtin")


def test_a_missing_ssh_is_named(openshell_home, gateway, monkeypatch):
    (gateway.parent / "ssh").unlink()
    monkeypatch.setenv("PATH", str(gateway.parent))
    with pytest.raises(Refused, match="`ssh`"):
        work_through(openshell_home, Numbers(1), "builtin")


def test_a_sandbox_has_the_memory_limit_and_its_providers_are_deleted_once_it_has_gone(
    openshell_home, gateway, monkeypatch
):
    script(monkeypatch, DOUBLING)
    openshell_home.settings = dataclasses.replace(openshell_home.settings, sandbox_memory_mb=700)
    work_through(openshell_home, Numbers(1), "builtin")
    assert (gateway.parent / "memory").read_text() == "700Mi"
    assert [path.name for path in gateway.iterdir()] == ["profile.steward-proposals"]


def test_a_gateway_that_is_down_costs_no_try(openshell_home, gateway, monkeypatch):
    script(monkeypatch, DOUBLING)
    gateway.rmdir()
    work = Numbers(1)
    with pytest.raises(StewardError, match="Check its gateway"):
        work_through(openshell_home, work, "builtin")
    assert work.failures == []


def test_the_check_sees_through_a_gateway_that_isolates_nothing(openshell_home, monkeypatch):
    monkeypatch.setattr(check, "_FOLDERS_INSIDE", ())  # Here they would be the host's.
    failed = set(failures(check.check_sandbox(openshell_home)))
    assert failed >= {"network", "secrets", "stores", "writes"}
    assert "own_routes" not in failed

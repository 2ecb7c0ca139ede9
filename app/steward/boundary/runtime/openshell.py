"""An OpenShell sandbox, which reaches the core and the broker on token-protected loopback ports."""

import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from steward.base.errors import Refused, StewardError
from steward.boundary.runtime.image import Image
from steward.boundary.runtime.interface import Endpoints, PortEndpoint, RuntimeName, Transport
from steward.boundary.runtime.listeners import private_folder
from steward.boundary.runtime.openshell_plan import plan_for, token_variable
from steward.boundary.runtime.process import AgentProcess, CleanUpOnExit, last_line, running
from steward_protocol.policy import Policy
from steward_protocol.proposals import AgentName

_COMMAND_SECONDS = 60


@dataclass(frozen=True)
class OpenShell:
    policy: Policy
    image: Image
    memory_mb: int
    name: RuntimeName = "openshell"
    transport: Transport = "tcp"

    @property
    def image_digest(self) -> str:
        return self.image.digest

    @contextmanager
    def start(self, agent: AgentName, arguments: Sequence[str], endpoints: Endpoints) -> Iterator[AgentProcess]:
        if not shutil.which("openshell"):
            raise Refused("The `openshell` command is not installed. Install OpenShell 0.1, or set sandbox to podman.")
        if not shutil.which("ssh"):
            raise Refused(
                "OpenShell attaches to a sandbox with `ssh`, which is not installed. Install OpenSSH's client."
            )
        ports, environment = {}, dict(os.environ)
        for link, endpoint in endpoints.items():
            assert isinstance(endpoint, PortEndpoint)
            ports[link], environment[token_variable(link)] = endpoint.port, endpoint.token
        sandbox = f"steward-{secrets.token_hex(5)}"  # OpenShell allows 19 characters.
        plan = plan_for(agent, self.policy, self.image, sandbox, ports, arguments, self.memory_mb)

        clean_up = CleanUpOnExit(plan.clean_up)
        try:
            with private_folder() as folder:
                for name, text in plan.files.items():
                    (folder / name).write_text(text)
                for command in plan.import_profiles:
                    _run(command, folder, os.environ)  # It may be there already. If it is not, the next step fails.
                for command in plan.create_providers:
                    if (done := _run(command, folder, environment)).returncode:
                        raise StewardError(
                            f"OpenShell refused a provider ({last_line(done.stderr)}). Check its gateway."
                        )
                with running(plan.launch, folder=folder) as process:
                    yield process
        finally:
            clean_up.finish(clean_up=True)


def _run(command: list[str], folder: Path, environment: Mapping[str, str]) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise StewardError(f"OpenShell did not answer in {_COMMAND_SECONDS} s. Check its gateway.") from None

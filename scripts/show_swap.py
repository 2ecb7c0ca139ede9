"""Connect a throwaway home to stand-in services on loopback, swap its credentials, and watch Steward refuse them."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from steward.boundary.broker import running_broker
from steward.evidence.owner.identity import declare_owner
from steward.store.home import Home
from steward_broker.state import State
from tests.standins.services import Services
from tests.world import ME, MY_NAME, NOW


def scene(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


def steward(*arguments: str, expected: int) -> None:
    click.echo(f"$ steward {' '.join(arguments)}")
    code = subprocess.run([sys.executable, "-m", "steward", *arguments], stderr=subprocess.STDOUT).returncode
    click.echo(f"[exit {code}]")
    if code != expected:
        sys.exit(f"It should have exited with {expected}.")


def show(services: Services) -> None:
    entra, graph, slack = services.entra, services.graph, services.slack
    scene("1. Outlook and Slack are connected, pinned and approved. Both are stand-ins on this machine.")
    with running_broker(services.home):
        services.connect_outlook()
        services.connect_slack()
    graph.deliver("Could you review the budget?")
    slack.post("Lunch at noon?")
    steward("run", "collect", expected=0)

    scene("2. Someone consents to Mail.Send for the app. Steward still asks only for Mail.Read. Slack carries on.")
    entra.consented.append("Mail.Send")
    slack.post("Make that one o'clock.")
    graph.calls.clear()
    steward("run", "collect", expected=4)

    scene("3. Someone with the vault's key puts another Slack token in it.")
    vault = State(services.home.path).vault
    vault.put("slack", (vault.get("slack") or {}) | {"secret": json.dumps({"token": "xoxp-someone-elses"})})
    slack.calls.clear()
    steward("verify", expected=4)

    scene("4. What the record and the services saw.")
    for event in services.audited("credential_refused"):
        click.echo(f"Audit: credential_refused, {event['source']}, {event['reason']}")
    used, writes = len(graph.calls + slack.calls), len(entra.writes + graph.writes + slack.writes)
    click.echo(f"Requests to Graph or Slack with a swapped credential: {used}. Writes, ever: {writes}.")
    sys.exit(bool(used or writes))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(("STEWARD_", "CREDENTIALS_DIRECTORY"))]:
            del os.environ[name]
        os.environ.update(
            STEWARD_HOME=f"{folder}/home",
            STEWARD_NOW=NOW.isoformat(),
            XDG_CONFIG_HOME=f"{folder}/config",
            PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
        )
        home = Home.create()
        declare_owner(home, MY_NAME, [ME])
        with Services(home, Path(folder)) as services:
            show(services)


if __name__ == "__main__":
    main()

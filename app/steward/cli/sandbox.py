"""`steward sandbox`."""

from pathlib import Path

import click

from steward.base.errors import Untrusted
from steward.cli.doctor import report_findings
from steward.cli.output import emit, json_option, say, warn
from steward.store.home import Home
from steward_protocol.files import write_atomically


@click.group()
def sandbox() -> None:
    """Build the agent's container, and prove that it holds."""


@sandbox.command()
@click.option(
    "--base",
    "--base-image",
    metavar="IMAGE",
    help="An image with Python 3.11 or newer. Default: the one used last time, or the official Python image.",
)
@json_option
def build(base: str | None, as_json: bool) -> None:
    """Build the agent's image, and use it from now on."""
    from steward.boundary.runtime.building import build_for_home

    home = Home.open()
    image = build_for_home(home, base, warn)
    advice = (
        "The setting sandbox is none, so it is not used until you remove that."
        if home.settings.sandbox == "none"
        else "Next: `steward sandbox check`. For a model or a live source, also `steward policy approve`."
    )
    emit({"digest": image.digest, "base": image.base}, as_json, lambda _: say(f"Built {image.digest}.\n{advice}"))


@sandbox.command()
@json_option
def check(as_json: bool) -> None:
    """Probe the sandbox from inside. Exits 4 if it does not hold.

    The probe tries only loopback listeners and canary files that this command sets up.
    """
    from steward.operations.sandbox_check.check import check_sandbox

    report_findings(check_sandbox(Home.open()), as_json, failure_code=Untrusted.exit_code)


@sandbox.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@json_option
def openshell(folder: Path, as_json: bool) -> None:
    """Write OpenShell's policies, profiles and commands for review."""
    from steward.boundary.policy import effective_policy
    from steward.boundary.runtime.image import recorded_image
    from steward.boundary.runtime.openshell_plan import EXAMPLE_IMAGE, files_for_review

    home = Home.open()
    image = recorded_image(home) or EXAMPLE_IMAGE
    files = files_for_review(effective_policy(home).policy, image, home.settings.sandbox_memory_mb)
    for name, text in files.items():
        write_atomically(folder / name, text)
    written = [str(folder / name) for name in sorted(files)]
    advice = 'With sandbox = "openshell", Steward runs those commands itself.'
    emit({"files": written}, as_json, lambda _: say("\n".join([*written, advice])))

"""`steward demo`."""

import contextlib
import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from steward.cli.output import say
from steward.store.home import Home


@click.command()
@click.option("--serve", is_flag=True, help="Then open the demo in the web page.")
@click.pass_context
def demo(context: click.Context, serve: bool) -> None:
    """Take an invented week through Steward, in a throwaway home."""
    from steward.cli.demo.tour import Stage, Tour

    root = context.find_root().command

    def command(arguments: list[str]) -> None:
        say(f"\n$ steward {shlex.join(arguments)}", fg="cyan")
        with contextlib.suppress(SystemExit):  # The tour checks what came of each command.
            root.main(arguments, "steward", standalone_mode=False)

    stage = Stage(
        command,
        heading=lambda text: say(f"\n── {text} ──", bold=True),
        remark=lambda text: say(f"\n✓ {text}", fg="green"),
    )
    path = Path(tempfile.mkdtemp(prefix="steward-demo-")) / "home"
    with _only_home(path):
        path.mkdir()
        (path / "config.toml").write_text('embeddings = "off"  # The demo downloads nothing.\n')
        Tour(Home.create(path), stage).give()
        stage.heading("Your turn")
        say(f"\nThe demo's home is {path}. Delete it when you please. To look around:\n")
        say(f"  STEWARD_HOME={shlex.quote(str(path))} steward today\n")
        say("For your own mail: `steward init`, `steward import PATH`, `steward run`, `steward today`.")
        if serve:
            command(["serve", "--port", "0", "--open"])


@contextlib.contextmanager
def _only_home(path: Path) -> Iterator[None]:
    """Point commands at `path`, clear of the owner's own settings. Only a set clock carries over."""
    before = dict(os.environ)
    for name in before:
        if name.upper().startswith("STEWARD_") and name != "STEWARD_NOW":
            del os.environ[name]
    os.environ["STEWARD_HOME"] = str(path)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)

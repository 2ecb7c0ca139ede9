"""`steward serve`, `status`, `service` and `mcp`."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING

import click

from steward.base.errors import Refused
from steward.base.text import ago, count
from steward.cli.output import emit, json_option, one_line, say
from steward.evidence.owner.identity import has_owner
from steward.store.home import Home, default_path
from steward_protocol.shipped import shipped

if TYPE_CHECKING:
    from steward.server.service.status import Status

_SET_ASIDE_SHOWN = 5


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), help="0 takes any free port. The default is the setting.")
@click.option("--open", "open_page", is_flag=True, help="Open the web page, signed in.")
def serve(port: int | None, open_page: bool) -> None:
    """Run the schedule, the local API and the web page until stopped.

    With no home yet it makes one, and the web page asks who you are.
    """
    from steward.cli.web import offer
    from steward.server.service import daemon

    home = Home.create()

    def ready(bound: int) -> None:
        say(f"Steward is serving at http://127.0.0.1:{bound}")
        if open_page or not has_owner(home):
            offer(home, bound, open_it=open_page or sys.stdout.isatty())
        else:
            say("`steward web` opens the web page. Ctrl-C stops.", dim=True)

    daemon.serve(home, home.settings.port if port is None else port, ready)


@click.command("status")
@json_option
def status_command(as_json: bool) -> None:
    """Say whether the service runs, and how far behind it is."""
    from steward.server.service.status import status

    found = status(Home.open())
    emit(found, as_json, _print_status)
    sys.exit(0 if found.compatible else Refused.exit_code)


def _in_sync(synced_at: datetime | None) -> str:
    return f"in sync as of {synced_at:%a %-d %b %H:%M}" if synced_at else "no complete sync yet"


def _print_status(found: "Status") -> None:
    now = datetime.now().astimezone()
    if instance := found.service:
        say(f"Running at {instance.url} (process {instance.pid}, started {ago(instance.started_at, now)})", fg="green")
    else:
        say("Not running. Start it with `steward serve`, or for good with `steward service install`.")
    for source in found.sources:
        synced = _in_sync(source.synced_at)
        _row(source.name, synced + (f", throttled until {source.resume_at:%H:%M}" if source.resume_at else ""))
    for watch in found.watches:
        _row("watch", f"{watch.path}, {_in_sync(watch.synced_at)}" + (f". {watch.problem}" if watch.problem else ""))
    for name, routine in found.schedule.items():
        last = f"last ran {ago(routine.last, now)}" if routine.last else "has not run"
        coming = routine.next and (f", next {routine.next:%a %H:%M}" if routine.next > now else ", due now")
        _row(name, last + (coming or ""))
    for number, stage in enumerate(found.progress):
        _row("" if number else "backlog", f"{stage}{' (running)' if stage.running else ''}")
    if found.backlog and not found.progress:
        _row("backlog", "none")
    _row("tokens", f"{found.tokens.today:,} today")
    for reason, number in found.unjudged.items():
        _row("unjudged", f"{count(number, 'message')}, for their {reason}; `steward today` names recent ones")
    if found.attachments:
        _row("files", ", ".join(f"{size:,} {state.replace('_', ' ')}" for state, size in found.attachments.items()))
    for unread in found.unread_attachments[-_SET_ASIDE_SHOWN:]:
        _row("", one_line(str(unread), 1000))
    if found.set_aside:
        _row("set aside", f"{count(len(found.set_aside), 'message')}; `steward run --retry` tries again")
    for each in found.set_aside[-_SET_ASIDE_SHOWN:]:
        _row("", f"{one_line(each.ref, 1000)} ({each.job}: {each.reason})")
    for problem in found.problems:
        say(f"! {one_line(problem, 600)}", fg="yellow")


def _row(label: str, text: str) -> None:
    say(f"  {label.capitalize():11}{text}")


@click.group()
def service() -> None:
    """Have systemd keep `steward serve` running."""


@service.command()
@click.option("--start/--no-start", default=True, help="--no-start only writes the unit.")
@json_option
def install(start: bool, as_json: bool) -> None:
    """Install and start a systemd user unit for this home."""
    from steward.server.service import unit
    from steward.store import instance

    home = Home.open()
    if start and (other := instance.running(home)) and not unit.unit_path(home).exists():
        raise Refused(
            f"`steward serve` is running as process {other.pid}. Stop it first, so that systemd can take over."
        )
    path = unit.install(home, start=start)

    def render(_: object) -> None:
        say(f"{'Installed and started' if start else 'Wrote'} {path}")
        say(f"Its log: journalctl --user -u {path.name}\nTo keep it running after you log out: loginctl enable-linger")

    emit({"unit": path, "started": start}, as_json, render)


@service.command()
@json_option
def uninstall(as_json: bool) -> None:
    """Stop the service and remove its unit. Your data stays."""
    from steward.server.service import unit

    path = unit.uninstall(Home(default_path()))
    emit({"removed": path}, as_json, lambda _: say(f"Removed {path}" if path else "This home has no unit."))


@click.command()
@click.option("--user", metavar="ID", help="Serve the memory of one user of your agents.")
@click.option("--skill", is_flag=True, help="Instead, print the skill that tells an agent what to recall and save.")
def mcp(user: str | None, skill: bool) -> None:
    """Serve your agents over MCP, on standard input and output.

    It is read-only unless STEWARD_KEY holds a key with the remember scope. With STEWARD_URL it fronts that Steward.
    """
    if skill:
        click.echo(shipped("skills/steward/SKILL.md").read_text("utf-8"), nl=False)
        return
    import asyncio

    from steward.operations.link import open_link
    from steward.server.mcp.server import serve_stdio
    from steward.store.caller import READER

    link = open_link(keyless=READER).for_user(user)
    link.call("whoami", {})  # A wrong key is an error now, and not an empty list of tools later.
    asyncio.run(serve_stdio(link))

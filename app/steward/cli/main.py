"""The `steward` command. A command's module is imported only when it runs, which keeps `today` quick."""

import errno
import importlib
import io
import os
import sqlite3
import sys
from typing import Any

import click

from steward import __version__
from steward.base.errors import StewardError
from steward.cli.output import warn
from steward.store.database import explain
from steward_protocol import start_up

# Heading in --help, then each module of this package with the commands that it defines. They are named and not
# imported, because importing them all takes longer than `list` does. The contract tests load every one.
SECTIONS = {
    "Every day": {"today": "today", "corrections": "done snooze", "ask": "ask", "search": "search", "web": "web"},
    "Start": {"demo.command": "demo", "init": "init", "importing": "import exclude", "watch": "watch", "run": "run"},
    "Your list": {
        "obligations": "list show",
        "agenda": "agenda",
        "maybe": "maybe",
        "draft": "draft",
        "corrections": "ignore pin unpin reopen edit merge unmerge add undo",
        "priority": "priority prefs",
    },
    "Memory": {"about": "about", "search": "get embeddings", "memory": "memory", "people": "people"},
    "Your data": {"verify": "audit", "lifecycle": "forget export restore reset"},
    "Connect and prove": {
        "connect": "connect disconnect",
        "policy": "policy",
        "judge": "judge",
        "verify": "verify",
        "sandbox": "sandbox",
        "doctor": "doctor",
    },
    "Service": {"service": "serve status service", "keys": "key"},
    "Your other agents": {"notes": "remember notes", "board": "board", "capabilities": "capability", "service": "mcp"},
}
_MODULES = {
    name: module for section in SECTIONS.values() for module, names in section.items() for name in names.split()
}

_NEXT_STEPS = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Nothing saved is lost. Free disk space and try again."),
    errno.EROFS: "Make that disk writable, or copy the home to one that is, and try again.",
    errno.EACCES: "Check its permissions: the home must be readable and writable by this user.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        defined = vars(importlib.import_module(f"steward.cli.{_MODULES[cmd_name]}")).values()
        return next((each for each in defined if isinstance(each, click.Command) and each.name == cmd_name), None)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        if name not in _MODULES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if name == "help" and rest:
                return self.resolve_command(ctx, [*rest, "--help"])
            if name == "help":
                click.echo(ctx.get_help())
                ctx.exit()
            if close := get_close_matches(name.lower(), _MODULES, n=1):
                ctx.fail(f"No such command {name!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, section in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in " ".join(section.values()).split()}
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{name:10}", each.get_short_help_str(66)) for name, each in commands.items() if each]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (StewardError, sqlite3.Error, OSError) as error:
            if ctx.params["verbose"]:
                import traceback

                traceback.print_exc()
            failure = _explained(error)
            warn(f"Error: {failure}")
            sys.exit(failure.exit_code)


def _explained(error: StewardError | sqlite3.Error | OSError) -> StewardError:
    if isinstance(error, sqlite3.Error):
        return explain(error)
    if isinstance(error, OSError):
        place = f" ({error.filename})" if error.filename else ""
        step = _NEXT_STEPS.get(error.errno or 0, "Check free space and permissions, then try again.")
        return StewardError(f"{error.strerror or error}{place}. {step}")
    return error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--verbose", is_flag=True, help="Show a traceback with each error.")
@click.version_option(__version__, prog_name="steward")
def steward(verbose: bool) -> None:
    """Steward reads your mail and Slack, never writes to them, and tells you what needs you.

    New here? Try `steward demo`.
    """


def main() -> None:
    start_up.tune()
    os.umask(0o077)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal that is not UTF-8 cannot show all that mail holds.
    # Bytes that are not UTF-8 arrive as lone surrogates, which SQLite cannot store.
    for argument in sys.argv[1:]:
        if any("\ud800" <= character <= "\udfff" for character in argument) and not os.path.lexists(argument):
            warn(f"Error: {argument!a} is not valid UTF-8. Check your terminal's encoding.")
            sys.exit(2)
    steward(prog_name="steward")

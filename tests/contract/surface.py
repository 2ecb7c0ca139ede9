"""What Steward offers to the outside, read from the running code."""

import click

from steward.cli.main import SECTIONS
from steward.cli.main import steward as root


def commands(group=root, names=None, path=()):
    """Each command and subcommand, with the words that call it."""
    context = click.Context(group)
    for name in names or group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from commands(command, path=(*path, name))


def reference():
    """The text of docs/commands.md."""
    lines = [
        "# Commands",
        "",
        "`steward COMMAND --help` explains each option. Every command that prints data also takes `--json`.",
        "",
        "| Exit code | Meaning |",
        "|---|---|",
        "| 0 | Done, or nothing to do |",
        "| 1 | Failure |",
        "| 2 | Bad usage or input |",
        "| 3 | A change was refused; the message says what is needed first |",
        "| 4 | A credential, policy or integrity check failed |",
    ]
    for heading, section in SECTIONS.items():
        lines += ["", f"## {heading}", "", "| Command | Options | What it does |", "|---|---|---|"]
        for path, command in commands(names=" ".join(section.values()).split()):
            if isinstance(command, click.Group) and not command.invoke_without_command:
                continue
            context = click.Context(command)
            shown = [each for each in command.params if each.name != "as_json" and not getattr(each, "hidden", False)]
            arguments = [each.make_metavar(context) for each in shown if isinstance(each, click.Argument)]
            options = [f"`{max(each.opts, key=len)}`" for each in shown if isinstance(each, click.Option)]
            usage = " ".join([path, *arguments]).replace("|", "\\|")
            lines.append(f"| `{usage}` | {' '.join(options)} | {command.get_short_help_str(200)} |")
    return "\n".join(lines) + "\n"


def command_line():
    """Each command, each of its flags and each choice, as one line."""
    found = set()
    for path, command in commands():
        found.add(path)
        for place, each in enumerate(command.params):
            names = each.opts + each.secondary_opts if isinstance(each, click.Option) else [f"<argument {place + 1}>"]
            found |= {f"{path} {name}" for name in names}
            found |= {f"{path} {names[0]}={choice}" for choice in getattr(each.type, "choices", ())}
    return found


def routes(home):
    """Each route of the local API, and each of its parameters."""
    from steward.server.api.app import build_app, describe_api

    found = set()
    for path, methods in describe_api(build_app(home))["paths"].items():
        for method, operation in methods.items():
            found.add(route := f"{method.upper()} {path}")
            found |= {f"{route} ?{each['name']}" for each in operation.get("parameters", ()) if each["in"] == "query"}
    return found


def json_fields(value, path):
    """Each field's place in a JSON value, such as `list[].title`."""
    if isinstance(value, list):
        return {field for entry in value for field in json_fields(entry, f"{path}[]")}
    if isinstance(value, dict):
        return {field for key, entry in value.items() for field in json_fields(entry, f"{path}.{key}")} or {path}
    return {path}

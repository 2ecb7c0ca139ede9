"""`steward people`."""

import shlex

import click

from steward.base.errors import BadInput
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say
from steward.evidence import identity_links
from steward.operations import memory as operations
from steward.store.home import Home

_REASONS = {"profile": "the Slack profile gives that address", "name": "same full name"}


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def people(context: click.Context, as_json: bool) -> None:
    """List people, and identities that may be one person."""
    if context.invoked_subcommand:
        return
    found = operations.list_people(Home.open())
    everyone, suggested = found.people, found.suggestions

    def render(_: object) -> None:
        for person in everyone:
            standing = "" if person.known else "  (stranger)"
            say(f"{one_line(person.name, 28):28} {one_line(', '.join(person.identities), 200)}{standing}")
        if not everyone:
            say("Nobody has a page yet. `steward run` writes them.")
        if suggested:
            say("\nMay be one person", bold=True)
            for each in suggested:
                pair = one_line(shlex.join([each.first, each.second]), 700)
                say(f"{one_line(each.name, 28):28} {pair}  ({_REASONS[each.reason]})")
            say("\nSay yes with `steward people link A B`, or no with `steward people separate A B`.")
            if any(each.reason == "profile" for each in suggested):
                say("`steward people link --profiles` says yes wherever a Slack profile gives the address.")

    emit(found, as_json, render)


@people.command()
@click.argument("identities", nargs=-1, metavar="[A B]")
@click.option("--profiles", is_flag=True, help="Confirm each suggestion where a Slack profile gives the address.")
@json_option
def link(identities: tuple[str, ...], profiles: bool, as_json: bool) -> None:
    """Confirm that two addresses or Slack ids are one person."""
    if len(identities) != (0 if profiles else 2):
        raise BadInput("Give two addresses or Slack ids, or --profiles alone. `steward people` suggests some.")
    home = Home.open()
    if profiles:
        pairs = [(each.first, each.second) for each in identity_links.suggestions(home) if each.reason == "profile"]
    else:
        pairs = [(identities[0], identities[1])]
    linked = operations.decide_identities(home, pairs, same=True)
    emit(
        {"linked": linked}, as_json, lambda _: say(f"Linked {count(linked, 'pair')}." if linked else "Nothing to link.")
    )


@people.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@json_option
def separate(first: str, second: str, as_json: bool) -> None:
    """Say that B is not A. It is not suggested again, and a link between them is undone."""
    changed = operations.decide_identities(Home.open(), [(first, second)], same=False) > 0
    emit({"changed": changed}, as_json, lambda _: say("Kept apart." if changed else "That was already so."))

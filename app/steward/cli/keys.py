"""`steward key`."""

import click

from steward.base.as_json import plain
from steward.base.clock import parse_when
from steward.cli.output import emit, json_option, say, warn
from steward.store import keys
from steward.store.home import Home
from steward.store.keys import HOME_OWNER, SCOPES, Key, Scope


@click.group()
def key() -> None:
    """Make and revoke keys to the local API and MCP."""


@key.command()
@click.option("--scope", "scopes", type=click.Choice(SCOPES), multiple=True, required=True, help="Repeatable.")
@click.option("--name", default="agent", show_default=True, help="Who will use it. Its notes carry this name.")
@click.option("--owner", default=HOME_OWNER, show_default=True, help="Another label is walled off from your data.")
@click.option("--expires", metavar="WHEN", help="When it stops working, such as 90d or 2027-06-01. By default, never.")
@json_option
def create(scopes: tuple[Scope, ...], name: str, owner: str, expires: str | None, as_json: bool) -> None:
    """Make a key. It is shown once."""
    home = Home.open()
    expires_at = None if expires is None else parse_when(expires, home.now())
    made, secret = keys.create(home, scopes, name=name, owner=owner, expires_at=expires_at)

    def render(_: object) -> None:
        say(secret)
        until = f", until {made.expires_at:%Y-%m-%d %H:%M}" if made.expires_at else ""
        warn(f"Key {made.id} ({', '.join(made.scopes)}){until}. Steward keeps only its hash, so copy it now.")

    emit({"key": secret, **plain(made)}, as_json, render)


@key.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List keys, without their secrets."""

    def render(found: list[Key]) -> None:
        if not found:
            say("No keys yet. Make one: steward key create --scope read")
        for each in found:
            standing = "revoked" if each.revoked else ", ".join(each.scopes)
            say(f"{each.id:>3}  {each.name}  owner {each.owner}  {standing}  ({each.history})")

    emit(keys.list_keys(Home.open()), as_json, render)


@key.command()
@click.argument("key_id", metavar="ID", type=int)
@json_option
def revoke(key_id: int, as_json: bool) -> None:
    """Stop a key from working, at once."""
    keys.revoke(Home.open(), key_id)
    emit({"revoked": key_id}, as_json, lambda _: say(f"Key {key_id} is revoked."))

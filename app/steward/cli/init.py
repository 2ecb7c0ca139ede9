"""`steward init`."""

import click

from steward.base.errors import BadInput, Refused
from steward.cli.output import emit, json_option, say, warn
from steward.evidence.owner.identity import Owner, declare_owner, load_owner, party_id
from steward.store.home import Home


@click.command()
@click.option("--name", help="Your name, as others write it.")
@click.option("--me", multiple=True, metavar="ADDRESS_OR_SLACK_ID", help="One of your identities. Repeatable.")
@json_option
def init(name: str | None, me: tuple[str, ...], as_json: bool) -> None:
    """Make your home and say who you are. Run it again to add an identity."""
    before = _owner_so_far()
    try:
        name = name or (before.name if before else click.prompt("Your name", err=True))
        if not (me or before):
            me = tuple(click.prompt("Your mail addresses and Slack member ids", err=True).replace(",", " ").split())
    except click.Abort:
        warn("")
        raise BadInput("Steward needs both: steward init --name 'Ada Byrne' --me ada@example.com") from None
    identities = [party_id(each) for each in me]
    home = Home.create()
    owner = declare_owner(home, name, identities)
    known_as = sorted(owner.identities)
    greeting = f"Steward's home is {home.path}, for {owner.name} ({', '.join(known_as)})."
    emit(
        {"home": home.path, "name": owner.name, "me": known_as},
        as_json,
        lambda _: say(f"{greeting}\nNext: `steward import MAILBOX_OR_SLACK_EXPORT`, then `steward run`."),
    )


def _owner_so_far() -> Owner | None:
    try:
        return load_owner(Home.open())
    except Refused:
        return None

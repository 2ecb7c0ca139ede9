"""`steward connect outlook` and `steward connect slack`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.base.errors import BadInput
from steward.cli.output import emit, json_option, say, warn
from steward.store.home import Home

if TYPE_CHECKING:
    from steward_protocol.pins import Channel, Invitation, Pin, SlackSecret

_MAX_SECRETS_BYTES = 16_000

_profile_option = click.option(
    "--profile",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A provider profile of your own, in place of the shipped one.",
)


@click.command()
@click.option("--client-id", help="Application (client) ID of your app registration. Asked for if left out.")
@click.option("--tenant", help="Directory (tenant) ID, your domain, or `consumers` for a personal account.")
@click.option("--cloud", type=click.Choice(["global", "usgov", "dod", "china"], case_sensitive=False), default="global")
@click.option("--calendar", is_flag=True, help="Also ask for Calendars.Read. Then run `steward policy allow calendar`.")
@click.option("--device-code", is_flag=True, help="Sign in on another device, for a machine with no browser.")
@click.option("--no-browser", is_flag=True, help="Print the sign-in address without opening it.")
@click.option("--port", type=click.IntRange(0, 65_535), default=0, help="The localhost port for the browser's return.")
@_profile_option
@json_option
def outlook(
    client_id: str | None,
    tenant: str | None,
    cloud: str,
    calendar: bool,
    device_code: bool,
    no_browser: bool,
    port: int,
    profile: Path | None,
    as_json: bool,
) -> None:
    """Sign in to Outlook, read-only, and pin that credential.

    You need an app registration first: see docs/connecting.md.
    """
    from steward.jobs.sources.connecting import connect_outlook
    from steward_protocol.pins import WITH_CALENDAR, OutlookSignIn

    home = Home.open()
    request = OutlookSignIn(
        profile=str(profile or f"outlook-{cloud}") + (WITH_CALENDAR if calendar else ""),
        client=(client_id or click.prompt("Application (client) ID", err=True)).strip(" {}").lower(),
        tenant=(tenant or click.prompt("Directory (tenant) ID", err=True)).strip(" {}").lower(),
        device_code=device_code,
        port=port,
    )
    _report(connect_outlook(home, request, lambda invitation: _invite(invitation, not no_browser)), as_json)


def _invite(invitation: "Invitation", open_browser: bool) -> None:
    import webbrowser

    if invitation.user_code:
        warn(f"On any device, open {invitation.url} and enter the code {invitation.user_code}")
        return
    warn(f"Sign in here, with a browser on this machine (or run again with --device-code):\n\n{invitation.url}\n")
    if open_browser:
        webbrowser.open(invitation.url)


@click.command()
@click.option("--manifest", is_flag=True, help="Print the manifest from which to make your Slack app, and stop.")
@click.option("--channel", "wanted", multiple=True, help="A channel to read, besides direct messages. Repeatable.")
@click.option("--no-channels", is_flag=True, help="Read direct messages only.")
@click.option("--keep-token", is_flag=True, help="Only choose the channels again.")
@click.option(
    "--token-stdin", is_flag=True, help="Read the token, then any refresh token and client secret, a line each."
)
@click.option("--client-id", default="", help="The app's client id, for a token that rotates.")
@_profile_option
@json_option
def slack(
    manifest: bool,
    wanted: tuple[str, ...],
    no_channels: bool,
    keep_token: bool,
    token_stdin: bool,
    client_id: str,
    profile: Path | None,
    as_json: bool,
) -> None:
    """Pin a read-only Slack user token, and choose channels.

    You need a Slack app of your own first: see docs/connecting.md.
    """
    from steward.boundary.broker import running_broker
    from steward.jobs.sources import connecting
    from steward_protocol.shipped import shipped

    if manifest:
        say((shipped("policies") / "providers" / "slack-manifest.yaml").read_text().rstrip())
        return
    if wanted and no_channels:
        raise BadInput("Give --channel or --no-channels, not both.")
    home = Home.open()
    with running_broker(home):
        if keep_token:
            pin = connecting.slack_connection(home).pin
        else:
            pin = connecting.connect_slack(home, _secret(token_stdin, client_id.strip()), str(profile or "slack"))
        if wanted or no_channels:
            pin = connecting.choose_channels(home, _words(" ".join(wanted)), connecting.slack_channels(home))
        elif (keep_token or sys.stdin.isatty()) and (joined := connecting.slack_channels(home)):
            pin = connecting.choose_channels(home, _ask_for_channels(joined, pin), joined)
    _report(pin, as_json)


def _secret(from_stdin: bool, client_id: str) -> "SlackSecret":
    """Never from an argument, which other users can see, nor from the environment."""
    from steward.jobs.sources.connecting import rotates
    from steward_protocol.files import decode_edited
    from steward_protocol.pins import SlackSecret

    piped = decode_edited(sys.stdin.buffer.read(_MAX_SECRETS_BYTES)).split() if from_stdin else []

    def ask(name: str) -> str:
        if from_stdin:
            return piped.pop(0) if piped else ""
        return str(click.prompt(name, hide_input=True, err=True)).strip()

    token = ask("User OAuth Token")
    if not rotates(token):
        return SlackSecret(token=token)
    client = client_id or ("" if from_stdin else click.prompt("Client ID", err=True).strip())
    return SlackSecret(
        token=token, client=client, refresh_token=ask("Refresh token"), client_secret=ask("Client secret")
    )


def _ask_for_channels(joined: list["Channel"], pin: "Pin") -> list[str]:
    warn("Direct messages are always read. You are also in these channels:")
    for channel in joined:
        warn(f"  #{channel.name}{' (private)' if channel.private else ''}")
    chosen = " ".join(channel.name for channel in joined if channel.id in pin.channels)
    answer = click.prompt("Which should Steward read? Give names, or - for none", default=chosen or "-", err=True)
    return [word for word in _words(answer) if word != "-"]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,]+", text)


def _report(pin: "Pin", as_json: bool) -> None:
    def render(_: object) -> None:
        say(f"Connected {pin.source.title()} as {pin.identity.name}.")
        say(f"Pinned to that account and to these scopes: {', '.join(pin.identity.scopes)}.")
        if pin.source == "outlook":
            say("Those are its Graph scopes. The stored sign-in would also serve any other API granted to this app.")
            say("Entra gave it no wider token for Exchange. Other APIs are not checked: use the app for Steward alone.")
        if pin.source == "slack":
            channels = ", ".join(f"#{name}" for name in sorted(pin.channels.values()))
            say(f"Steward will read your direct messages and {channels or 'no channel'}.")
        say("Nothing is read until you approve. Next: `steward policy approve`, then `steward run`.")

    emit(pin.model_dump(mode="json"), as_json, render)

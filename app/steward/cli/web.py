"""`steward web`."""

import threading
import webbrowser

import click

from steward.base.errors import Refused
from steward.base.text import count
from steward.cli.output import emit, has_display, json_option, say
from steward.server.web import sign_in
from steward.store.home import Home


@click.command()
@click.option("--open/--no-open", "opening", default=True, help="Open the link, if there is a display.")
@click.option("--sign-out", is_flag=True, help="Sign every browser out instead.")
@json_option
def web(opening: bool, sign_out: bool, as_json: bool) -> None:
    """Open the web page with a one-time sign-in link."""
    from steward.store.instance import running

    home = Home.open()
    if sign_out:
        ended = sign_in.sign_out_everywhere(home)
        emit({"signed_out": ended}, as_json, lambda _: say(f"Signed out {count(ended, 'browser')}."))
        return
    service = running(home)
    if service is None:
        raise Refused("The service is not running. Start it with `steward serve`, then try again.")
    offer(home, service.port, open_it=opening and not as_json, as_json=as_json)


def offer(home: Home, port: int, *, open_it: bool = True, as_json: bool = False) -> None:
    """Print a sign-in link, and open it if there is a display."""
    link = sign_in.link(home, port)
    words = (
        f"Sign in with this link. It works once, within {count(sign_in.LINK_SECONDS // 60, 'minute')}.\n\n  {link}\n"
    )
    emit({"link": link, "expires_in": sign_in.LINK_SECONDS}, as_json, lambda _: say(words))
    if open_it and has_display():
        # A browser named in BROWSER is waited for, which must not hold up `serve`.
        opener = threading.Thread(target=webbrowser.open, args=[link], daemon=True)
        opener.start()
        opener.join(timeout=3)

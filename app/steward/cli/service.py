"""`steward serve`."""

import click

from steward.cli.output import say
from steward.home import Home


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), help="0 takes any free port. The default is the setting.")
def serve(port: int | None) -> None:
    """Run the schedule, the local API and the web page until stopped."""
    from steward.api.app import build_app
    from steward.service.server import serving

    home = Home.open()
    with serving(build_app(home), home.settings.port if port is None else port) as bound:
        say(f"Steward is serving at http://127.0.0.1:{bound}")
        home.stopping.wait()

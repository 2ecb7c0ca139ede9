"""`steward mcp`."""

import click

from steward_protocol.shipped import shipped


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

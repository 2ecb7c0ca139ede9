"""The server, over standard input and output or one HTTP request."""

import asyncio
from contextlib import nullcontext
from importlib import resources
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from steward import __version__
from steward.base.errors import StewardError
from steward.operations.link import Link
from steward.server.mcp import budget, tools

_START_A_PROCESS = ("ask", "about", "draft")
_INSTRUCTIONS = resources.files(__package__).joinpath("instructions.txt").read_text("utf-8")


def build_server(link: Link, processes: asyncio.Semaphore | None = None) -> Server[Any]:
    """A tool that starts a process takes one of `processes` first. Without them, two may run at once."""
    turns = processes or asyncio.Semaphore(2)

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        try:
            return types.ListToolsResult(tools=await asyncio.to_thread(tools.list_tools, link))
        except StewardError as error:
            raise MCPError(types.INVALID_REQUEST, str(error)) from error

    async def call_tool(_: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            async with turns if call.name in _START_A_PROCESS else nullcontext():
                result = await asyncio.to_thread(tools.call_tool, link, call.name, call.arguments or {})
        except StewardError as error:
            text = f"{error.code}: {error}"[: budget.DEFAULT]  # It may repeat an argument.
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=budget.encode(result))], structured_content=result)

    return Server(
        "steward", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


async def serve_stdio(link: Link) -> None:
    server = build_server(link)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def serve_request(
    link: Link, scope: Scope, receive: Receive, send: Send, processes: asyncio.Semaphore | None = None
) -> None:
    """Streamable HTTP with no sessions: each request has a server of its own, so no state passes between keys."""
    transport = StreamableHTTPSessionManager(build_server(link, processes), json_response=True, stateless=True)
    async with transport.run():
        await transport.handle_request(scope, receive, send)

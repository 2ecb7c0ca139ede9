"""`steward connect` and `steward disconnect`."""

import sys
from typing import TYPE_CHECKING

import click

from steward.base.errors import BadInput, Refused
from steward.cli.connect_sources import outlook, slack
from steward.cli.output import emit, json_option, say, yes_option
from steward.store.home import Home

if TYPE_CHECKING:
    from steward.jobs.connecting import Connection
    from steward_protocol.control import ModelEndpoint

_LEAST_WINDOW = 2048
_THINKING = {
    **dict.fromkeys(("off", "off_in_template"), "Its reasoning is turned off, to save time and tokens."),
    "low": "Its reasoning cannot be turned off, so low effort is asked for.",
    "unbounded": "Its reasoning cannot be turned down. Only the policy's max_output_tokens bounds it.",
}


@click.group(commands=[outlook, slack])
def connect() -> None:
    """Connect Outlook, Slack or a model."""


@connect.command()
@click.argument("url")
@click.option("--model", "name", help="The model's name. Not needed if the server has only one.")
@click.option("--ask-key", is_flag=True, help="Ask for an API key.")
@click.option("--key-stdin", is_flag=True, help="Read an API key from standard input.")
@click.option(
    "--context-tokens",
    type=click.IntRange(_LEAST_WINDOW),
    help="The context window, for a server that does not tell (Ollama).",
)
@json_option
def model(
    url: str, name: str | None, ask_key: bool, key_stdin: bool, context_tokens: int | None, as_json: bool
) -> None:
    """Test an OpenAI-compatible endpoint and make it the judge.

    For example: steward connect model http://127.0.0.1:11434/v1 --model NAME
    """
    from steward.jobs.connecting import connect_model

    home = Home.open()
    key = None
    if key_stdin:
        key = sys.stdin.buffer.read(10_000).decode("utf-8-sig", errors="replace").strip()
        if not key:
            raise BadInput("Standard input held no key. Pipe one in, or use --ask-key.")
    elif ask_key:
        key = click.prompt("API key", hide_input=True, err=True).strip()
    endpoint = connect_model(home, url, name=name, key=key, context_tokens=context_tokens)
    emit(endpoint.model_dump(), as_json, lambda _: _say_connected(endpoint))


def _say_connected(endpoint: "ModelEndpoint") -> None:
    from steward.boundary.review_text import describe_place

    enforced = endpoint.dialect in ("json_schema", "json_object_with_schema")
    say(f"Connected {endpoint.name} at {endpoint.url}, {describe_place(endpoint.url)}.")
    schema = "enforces a JSON schema" if enforced else "enforces no JSON schema, so the schema goes in the prompt"
    say(f"It passed the test. The server {schema}.")
    if endpoint.thinking in _THINKING:
        say(_THINKING[endpoint.thinking])
    if endpoint.context_tokens and endpoint.context_tokens < _LEAST_WINDOW:
        say(f"Its context window of {endpoint.context_tokens:,} tokens is too small for most messages.")
        say(f"Start the server with at least {_LEAST_WINDOW:,}, then connect again.")
    elif endpoint.context_tokens:
        say(f"Its context window is {endpoint.context_tokens:,} tokens.")
    else:
        say("It does not state its context window. If it cuts long prompts silently, give --context-tokens.")
    say("No message goes to it until you approve. Next: `steward policy approve`.")
    say("Then `steward judge check` compares it with the built-in judge, on invented mail.")


@click.command()
@click.argument("connection", type=click.Choice(["outlook", "slack", "model"], case_sensitive=False))
@yes_option
@json_option
def disconnect(connection: "Connection", yes: bool, as_json: bool) -> None:
    """Delete a connection's secret, and say how to revoke it. At a terminal, it asks first."""
    from steward.jobs import connecting

    home = Home.open()
    if sys.stdin.isatty() and not (yes or click.confirm(f"Disconnect {connection} and delete its secret?", err=True)):
        raise Refused("Nothing was disconnected.")
    advice = connecting.disconnect(home, connection)
    emit({"disconnected": connection, "advice": advice}, as_json, lambda _: say(f"Disconnected {connection}. {advice}"))

"""slack-sdk, made to send every request through the broker's own way out."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.request import Request

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from steward_broker.providers.pinning import slack_scopes
from steward_broker.providers.session import Permit, seconds_to_wait, unsupported_library
from steward_broker.upstream import fetch
from steward_protocol.policy import SLACK_READS

_NO_ADDRESS = "file:///dev/null/"


@dataclass(frozen=True)
class SlackReply:
    status: int
    data: dict[str, Any]
    scopes: list[str]
    retry_after: int | None

    @property
    def error(self) -> str | None:
        """Slack's code for what went wrong. Most errors come with status 200."""
        if self.status == 200 and self.data.get("ok") is True:
            return None
        code = self.data.get("error")
        return code if isinstance(code, str) and re.fullmatch(r"[a-z_0-9]{1,50}", code) else "unusable_answer"


class _Client(WebClient):
    """Left alone, the SDK posts its reads, follows redirects and retries unseen.

    The method that replaces its transport is private. So the SDK is given neither the token nor an address that it
    could open, and a version that no longer calls that method can send nothing.
    """

    def __init__(self, api: str, token: str | None, permit: Permit) -> None:
        super().__init__(base_url=_NO_ADDRESS, retry_handlers=[])
        self._api, self._permit = api, permit
        # A function, so that the token is in none of the client's attributes.
        self._authorization: Callable[[], dict[str, str]] = lambda: (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        self.was_checked = False

    def _perform_urllib_http_request_internal(self, url: str, req: Request) -> dict[str, Any]:
        method, content = "POST", req.data if isinstance(req.data, bytes) else None
        name = url.removeprefix(_NO_ADDRESS)
        url = f"{self._api}/{name}"
        if name in SLACK_READS:
            method, url, content = "GET", f"{url}?{content.decode()}" if content else url, None
        limits, self.was_checked = self._permit(method, url), True
        reply = fetch(method, url, limits, headers=dict(req.header_items()) | self._authorization(), content=content)
        data = reply.json()
        # These names are in lower case, which matters because the SDK puts them in a plain dict.
        headers = dict(reply.headers.items())
        return {"status": reply.status, "headers": headers, "body": json.dumps(data if isinstance(data, dict) else {})}


def call(api: str, token: str | None, permit: Permit, method: str, arguments: dict[str, str]) -> SlackReply:
    client, response = _Client(api, token, permit), None
    try:
        response = client.api_call(method, params=arguments)
    except SlackApiError as error:
        response = error.response
    except SlackClientError:
        pass  # It has tried to open the address itself.
    if response is None or not client.was_checked:
        raise unsupported_library("slack-sdk")
    data = response.data if isinstance(response.data, dict) else {}
    scopes = slack_scopes(response.headers.get("x-oauth-scopes"))
    return SlackReply(response.status_code, data, scopes, seconds_to_wait(response.headers))

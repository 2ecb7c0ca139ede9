"""Results as responses, in the JSON that `--json` prints, whole or a page at a time."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response

from steward.base.as_json import plain

MAX_NUMBER = 2**31 - 1
PAGED: dict[int | str, dict[str, Any]] = {
    200: {
        "headers": {
            "X-Total-Count": {"description": "How many there are in all.", "schema": {"type": "integer"}},
            "Link": {"description": 'The next page, as rel="next", if there is one.', "schema": {"type": "string"}},
        }
    }
}


def reply(result: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(plain(result)), status, headers, "application/json")


def next_link(request: Request, **changed: int | str) -> dict[str, str]:
    """A relative link, which holds behind a tunnel or proxy too."""
    query = request.url.include_query_params(**changed).query
    return {"Link": f'<{quote(request.scope["path"])}?{query}>; rel="next"'}


@dataclass(frozen=True)
class Window:
    request: Request
    limit: int | None
    offset: int

    def reply(self, everything: Sequence[object]) -> Response:
        end = len(everything) if self.limit is None else self.offset + self.limit
        headers = {"X-Total-Count": str(len(everything))}
        if end < len(everything):
            headers |= next_link(self.request, offset=end)
        return reply(everything[self.offset : end], headers=headers)


async def _window(
    request: Request,
    limit: Annotated[int | None, Query(ge=1, le=MAX_NUMBER, description="The default is all of them.")] = None,
    offset: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
) -> Window:
    return Window(request, limit, offset)


Paging = Annotated[Window, Depends(_window)]

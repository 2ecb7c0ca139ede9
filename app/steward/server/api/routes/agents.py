"""For the owner's other agents: a route for each operation, and MCP."""

import asyncio
import inspect
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, Query, Request, Response, Security
from fastapi.security import HTTPAuthorizationCredentials
from starlette.types import Receive, Scope, Send

from steward.operations.registry import OPERATIONS, LocalLink, Operation
from steward.server.api.access import CurrentHome, CurrentSearcher, RankingTurn, Turn, bearer, turns_at
from steward.server.api.failures import DOCUMENTED
from steward.server.api.parameters import refuse_others
from steward.server.api.replies import reply
from steward.store.caller import SCOPES_FOR, Caller, Need
from steward.store.home import Home
from steward.store.keys import authenticate

_User = Annotated[str | None, Query(description="Act behind this user's wall, inside the key's own.")]
_TURNS = {
    "recall/ask": Turn,
    "recall/about": Turn,
    "recall/draft": Turn,
    "recall/today": RankingTurn,
    "recall/agenda": RankingTurn,
}
_AT_ONCE = Annotated[None, Depends(lambda: None)]


def mount(app: FastAPI, home: Home) -> None:
    router = APIRouter(tags=["agents"])
    for operation in OPERATIONS.values():
        _add_route(router, operation)
    app.include_router(router, prefix="/v1", responses=DOCUMENTED)
    app.router.add_route("/mcp", _Mcp(home), methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]


def _add_route(router: APIRouter, operation: Operation) -> None:
    model: Any = operation.arguments
    turn: Any = _TURNS.get(operation.name, _AT_ONCE)
    needs_body = any(field.is_required() for field in model.model_fields.values())
    left_out = inspect.Parameter.empty if needs_body else model()

    def perform(
        home: CurrentHome,
        searcher: CurrentSearcher,
        caller: Annotated[Caller, _caller_who_may(operation.need)],
        _: turn,
        arguments: Annotated[model, Body()] = left_out,
    ) -> Response:
        return reply(operation.perform(home, caller, searcher, arguments))

    router.add_api_route(
        f"/{operation.name}",
        perform,
        methods=["POST"],
        name=operation.name.replace("/", "_"),
        description=operation.description,
        response_model=operation.signature.return_annotation,
    )


def _caller_who_may(need: Need) -> object:
    def check(
        home: CurrentHome,
        offered: Annotated[HTTPAuthorizationCredentials | None, Security(bearer, scopes=SCOPES_FOR[need])],
        user: _User = None,
    ) -> Caller:
        return _admit(home, offered, user, need)

    return Depends(check)


def _admit(home: Home, offered: HTTPAuthorizationCredentials | None, user: str | None, need: Need) -> Caller:
    caller = Caller.of(authenticate(home, offered.credentials if offered else "")).for_user(user)
    caller.require(need)
    return caller


class _Mcp:
    def __init__(self, home: Home) -> None:
        self._home = home

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from steward.server.mcp.server import (
            serve_request,  # The SDK is slow to import, and many services never need it.
        )

        request = Request(scope)
        refuse_others(request, ["user"])
        user = request.query_params.get("user")
        caller = await asyncio.to_thread(_admit, self._home, await bearer(request), user, "read")
        link = LocalLink(self._home, caller, searcher=request.app.state.searcher)
        await serve_request(link, scope, receive, send, turns_at(request, "process"))

"""What a route is given: the home, the searcher, and a key that has the scope which the route needs."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from steward.recall.searcher import Searcher
from steward.store.home import Home
from steward.store.keys import Key, Scope, authenticate

bearer = HTTPBearer(scheme_name="key", description="From `steward key create --scope SCOPE`.", auto_error=False)


async def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


async def _searcher(request: Request) -> Searcher:
    searcher: Searcher = request.app.state.searcher
    return searcher


def turns_at(request: Request, work: str) -> asyncio.Semaphore:
    turns: dict[str, asyncio.Semaphore] = request.app.state.turns
    return turns.setdefault(work, asyncio.Semaphore(2))


def _concurrency_limit(work: str) -> object:
    """A dependency that admits two requests at a time. Declare it after the key, so that only valid keys queue."""

    async def take(request: Request) -> AsyncIterator[None]:
        async with turns_at(request, work):
            yield

    return Depends(take, scope="function")


Turn = Annotated[None, _concurrency_limit("process")]
"""For a route that starts a process."""
RankingTurn = Annotated[None, _concurrency_limit("ranking")]
"""Ranking is all Python, so more threads would do no more of it, and would slow every other request."""
CurrentHome = Annotated[Home, Depends(_home)]
CurrentSearcher = Annotated[Searcher, Depends(_searcher)]


def key_with(scope: Scope, *, of_home_owner: bool = True) -> object:
    """A dependency that gives the caller's key, or refuses. OpenAPI names the scope."""

    def check(
        home: CurrentHome, offered: Annotated[HTTPAuthorizationCredentials | None, Security(bearer, scopes=[scope])]
    ) -> Key:
        key = authenticate(home, offered.credentials if offered else "")
        key.require(scope, of_home_owner=of_home_owner)
        return key

    return Depends(check)


Reader = Annotated[Key, key_with("read")]
WalledReader = Annotated[Key, key_with("read", of_home_owner=False)]
"""Of any owner label. The route must pass it on as a Caller, which keeps it behind its wall."""
Corrector = Annotated[Key, key_with("correct")]
Exporter = Annotated[Key, key_with("export")]

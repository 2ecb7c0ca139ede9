"""The app that `steward serve` serves: the local API, the web page and MCP, behind one guard."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import FastAPI, Response

from steward import __version__
from steward.api.failures import DOCUMENTED, handle_failures
from steward.api.guard import Guard
from steward.api.openapi import describe_api
from steward.api.places import parse_allowed_hosts
from steward.api.replies import reply
from steward.api.routes import (
    agents,
    corrections,
    export,
    obligations,
    oversight,
    page_corrections,
    pages,
    priorities,
    recall,
)
from steward.home import Home
from steward.recall.searcher import Searcher
from steward.web import app as web

_SUBJECTS = (obligations, corrections, priorities, recall, pages, page_corrections, oversight, export)
_TURNS = 2


def build_app(home: Home) -> FastAPI:
    app = FastAPI(
        title="Steward local API",
        version=__version__,
        openapi_url=None,  # FastAPI's own pages load scripts from outside.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
        telemetry={"exclude": lambda _: True},  # FastAPI's own spans hold the URL, and so the query.
    )
    app.state.home, app.state.searcher, app.state.lifespans = home, Searcher(home), []
    app.state.turns = asyncio.Semaphore(_TURNS)
    app.add_middleware(Guard, allowed_hosts=parse_allowed_hosts(home.settings.allowed_hosts))
    handle_failures(app)

    @app.get("/v1/openapi.json", include_in_schema=False)
    @app.get("/openapi.json", include_in_schema=False)
    def openapi() -> Response:
        return reply(describe_api(app))

    for subject in _SUBJECTS:
        app.include_router(subject.router, prefix="/v1", responses=DOCUMENTED)
    agents.mount(app, home)
    web.mount(app, home)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """What is mounted adds to `app.state.lifespans` a function that gives the context to hold while serving."""
    async with AsyncExitStack() as held:
        for lifespan in app.state.lifespans:
            await held.enter_async_context(lifespan())
        yield

"""The app that `steward serve` serves: the local API, the web page and MCP, behind one guard."""

from fastapi import FastAPI, Response

from steward import __version__
from steward.recall.searcher import Searcher
from steward.server.api.failures import DOCUMENTED, handle_failures
from steward.server.api.guard import Guard
from steward.server.api.openapi import describe_api
from steward.server.api.origins import parse_allowed_hosts
from steward.server.api.replies import reply
from steward.server.api.routes import (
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
from steward.server.web import app as web
from steward.store.home import Home

_SUBJECTS = (obligations, corrections, priorities, recall, pages, page_corrections, oversight, export)


def build_app(home: Home) -> FastAPI:
    app = FastAPI(
        title="Steward local API",
        version=__version__,
        openapi_url=None,  # FastAPI's own pages load scripts from outside.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"exclude": lambda _: True},  # FastAPI's own spans hold the URL, and so the query.
    )
    app.state.home, app.state.searcher = home, Searcher(home)
    app.state.turns = {}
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

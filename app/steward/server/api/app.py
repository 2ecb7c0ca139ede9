"""The app that `steward serve` serves: the local API, the web page and MCP, behind one guard."""

from typing import Any

from fastapi import Depends, FastAPI, Response

from steward import __version__
from steward.recall.searcher import Searcher
from steward.server.api.failures import DOCUMENTED, handle_failures
from steward.server.api.guard import Guard
from steward.server.api.origins import parse_allowed_hosts
from steward.server.api.parameters import only_declared
from steward.server.api.replies import reply
from steward.server.api.routes import (
    agents,
    corrections,
    obligations,
    oversight,
    page_corrections,
    pages,
    priorities,
    recall,
    watches,
)
from steward.server.web import app as web
from steward.store.home import Home

_SUBJECTS = (obligations, corrections, priorities, recall, pages, page_corrections, oversight, watches)


def build_app(home: Home) -> FastAPI:
    app = FastAPI(
        title="Steward local API",
        version=__version__,
        openapi_url=None,  # FastAPI's own pages load scripts from outside.
        redirect_slashes=False,
        dependencies=[Depends(only_declared)],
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


def describe_api(app: FastAPI) -> dict[str, Any]:
    """The OpenAPI document, corrected to match what is really sent."""
    document = app.openapi()
    schemas = document["components"]["schemas"]
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)  # An invalid request gets 400, like any other bad input.
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    for schema in schemas.values():  # `plain` writes the field `from_` as `from`.
        if "properties" in schema:
            schema["properties"] = {name.rstrip("_"): each for name, each in schema["properties"].items()}
        if "required" in schema:
            schema["required"] = [name.rstrip("_") for name in schema["required"]]
    return document

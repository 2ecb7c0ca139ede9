"""Adding the web page to the local API's server, as an application of its own that shares no credential with it."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from steward.base.errors import StewardError
from steward.server.api.failures import status_of
from steward.server.web.pages import (
    conversation,
    frame,
    lists,
    memory,
    notes,
    obligations,
    operator,
    priorities,
    recall,
    setup,
    sign_in,
    summaries,
)
from steward.server.web.rendering import for_the_page, render
from steward.server.web.sign_in import MOUNT
from steward.server.web.visit import ACTIONS, Site, Visit
from steward.store.database import explain
from steward.store.home import Home

PARTS = (
    sign_in,
    setup,
    lists,
    obligations,
    summaries,
    conversation,
    priorities,
    memory,
    notes,
    recall,
    operator,
    frame,
)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, a form's Origin would be null.
    "X-Content-Type-Options": "nosniff",
}


def mount(app: FastAPI, home: Home) -> None:
    """Serve `/` and everything under `/web/`. None of it appears in the OpenAPI document."""
    web = FastAPI(openapi_url=None, telemetry={"exclude": lambda _: True})  # Its own spans would hold searches.
    web.state.site = Site(home, app.state.searcher)
    web.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for part in PARTS:
        web.include_router(part.router)
    for failure in (StewardError, sqlite3.Error, OSError, HTTPException, RequestValidationError, Exception):
        web.add_exception_handler(failure, _show_failure)
    app.mount(MOUNT, _with_headers(web))
    app.add_route("/", _front_page, include_in_schema=False)


def _front_page(request: Request) -> Response:
    page = render("signed_out", why="front")
    page.headers.update(HEADERS)
    return page


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


def _show_failure(request: Request, error: Exception) -> Response:
    status, problem = _explained(error)
    if status == 401:
        # A browser keeps a SameSite=Strict cookie from a visit that began on another site.
        return render("signed_out", 401, why="elsewhere" if _came_from_elsewhere(request) else "ended")
    visit: Visit | None = getattr(request.state, "visit", None)
    if request.scope.get("endpoint") in ACTIONS:
        problem = f"{'Nothing was saved.' if status < 500 else 'That may not be saved.'} {problem}"
    if visit is not None:
        back = visit.here if request.method == "POST" else ""
        with suppress(StewardError, sqlite3.Error, OSError):  # The frame of a page reads the store too.
            return visit.show(
                "problem",
                status,
                problem=problem,
                missing=status == 404,
                back=back,
                path=visit.path,
                fields=visit.fields,
            )
    return render("signed_out", status, why="problem", problem=problem)


def _came_from_elsewhere(request: Request) -> bool:
    return request.method == "GET" and request.headers.get("sec-fetch-site") == "cross-site"


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404):
            return 404, "There is no such page."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            fault = error.errors()[0]
            return 400, f"The field “{fault['loc'][-1]}” is wrong. {fault['msg']}."
        case OSError():
            return 503, f"{error.strerror or error}. Check free space and permissions, then try again."
        case sqlite3.Error():
            return 503, str(explain(error))
        case StewardError():
            return status_of(error), for_the_page(error)
    return 500, "Steward failed to make this page. The output of `steward serve` says where."

"""The control socket's routes. Only the core can reach them: the socket is mounted in no container."""

from typing import Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from steward_broker import approval
from steward_broker.gate import refusal_response
from steward_broker.inference.connection import connect_model, disconnect_model
from steward_broker.listeners import Listeners
from steward_broker.providers.routes import control_routes
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.control import (
    ApprovalRequest,
    ListenerRequest,
    ModelEndpoint,
    ModelRequest,
    Review,
    Sandbox,
)
from steward_protocol.spans import ListenerReport


def control_api(state: State, listeners: Listeners) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.include_router(control_routes(state))

    @app.exception_handler(Refusal)
    def refuse(_: Request, refusal: Refusal) -> Response:
        return refusal_response(refusal)

    @app.exception_handler(OSError)
    def explain(_: Request, error: OSError) -> Response:
        message = (
            f"The broker cannot use {error.filename or 'its files'}: {error.strerror}. Check space and permissions."
        )
        return refusal_response(Refusal("file_error", message, 500))

    @app.exception_handler(RequestValidationError)
    def refuse_without_echo(_: Request, error: RequestValidationError) -> Response:
        """The usual answer repeats the input, which may be a secret."""
        fault = error.errors()[0]
        return refusal_response(Refusal("malformed_request", f"{fault['loc'][-1]}: {fault['msg']}.", 400))

    @app.post("/review")
    def review(sandbox: Sandbox) -> Review:
        return approval.review(state, sandbox)

    @app.post("/approval")
    def approve(request: ApprovalRequest) -> None:
        approval.approve(state, request.sandbox, request.fingerprint)

    @app.post("/approval/check")
    def check(sandbox: Sandbox) -> None:
        approval.require_approval(state, sandbox)

    @app.delete("/approval/{connection}")
    def withdraw(connection: Literal["model", "outlook", "slack"]) -> None:
        approval.withdraw(state, connection)

    @app.post("/listeners")
    def open_listener(request: ListenerRequest) -> str:
        return listeners.open(request)

    @app.delete("/listeners/{name}")
    def close_listener(name: str) -> ListenerReport:
        return listeners.close(name)

    @app.put("/connections/model")
    def connect(request: ModelRequest) -> ModelEndpoint:
        return connect_model(state, request)

    @app.delete("/connections/model")
    def disconnect() -> str | None:
        """What is left for the owner to do, or nothing when no model was connected."""
        return disconnect_model(state)

    return app

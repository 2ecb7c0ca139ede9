"""The internal API. It has these two routes and no others."""

import asyncio
import secrets
from concurrent.futures import Executor
from typing import Any, Protocol

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from steward_protocol.proposals import MAX_ENVELOPE_BYTES, Envelope, Lease, Refused


class Lender(Protocol):
    """What the routes call. `Leases` says what each method does."""

    places: int

    def lease(self) -> Lease | None: ...

    def answer(self, lease_id: str, untrusted_body: bytes | None) -> str | None: ...


def internal_api(leases: Lender, executor: Executor | None = None, token: str = "") -> FastAPI:
    """`leases` is called through `executor`. With a `token`, every request must bear it."""

    async def authorize(request: Request) -> None:
        offered = request.headers.get("authorization", "")
        if token and not secrets.compare_digest(offered.encode(), f"Bearer {token}".encode()):
            raise HTTPException(401)

    app = FastAPI(
        title="Steward internal API", openapi_url=None, redirect_slashes=False, dependencies=[Depends(authorize)]
    )

    @app.post("/v1/proposals/lease", response_model=Lease, responses={204: {"description": "There is no batch."}})
    async def lease() -> Response:
        """Lease the next batch."""
        leased = await asyncio.get_running_loop().run_in_executor(executor, leases.lease)
        return Response(leased.model_dump_json(), media_type="application/json") if leased else Response(None, 204)

    @app.post(
        "/v1/proposals/{lease_id}",
        status_code=204,
        responses={422: {"model": Refused, "description": "Nothing was applied."}},
        openapi_extra={"requestBody": _envelope_body()},
    )
    async def answer(lease_id: str, request: Request) -> Response:
        """Answer a lease. The envelope is applied whole or not at all."""
        try:
            untrusted_body = await _bounded_body(request)
        except ClientDisconnect:
            return Response(None, 400)
        reason = await asyncio.get_running_loop().run_in_executor(executor, leases.answer, lease_id, untrusted_body)
        return JSONResponse(Refused(refused=reason).model_dump(), 422) if reason else Response(None, 204)

    return app


def _envelope_body() -> dict[str, Any]:
    """Described by hand because `Leases`, not FastAPI, parses it: a malformed envelope costs its batch a try."""
    schema = Envelope.model_json_schema(ref_template="#/components/schemas/{model}")
    schema["properties"]["timing"]["anyOf"][0] = schema.pop("$defs")["Timing"]  # Lease's schema defines JsonValue.
    return {"required": True, "content": {"application/json": {"schema": schema}}}


async def _bounded_body(request: Request) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_ENVELOPE_BYTES:
            return None
    return bytes(body)

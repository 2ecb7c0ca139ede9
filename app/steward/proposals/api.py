"""The internal API. It has these two routes and no others."""

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from steward.proposals.desk import Desk
from steward_protocol.proposals import MAX_ENVELOPE_BYTES


def internal_api(desk: Desk) -> FastAPI:
    app = FastAPI(title="Steward internal API", openapi_url=None)

    @app.post("/v1/proposals/lease")
    def lease() -> Response:
        """The next batch, or 204 when there is none."""
        leased = desk.lease()
        return Response(leased.model_dump_json(), media_type="application/json") if leased else Response(None, 204)

    @app.post("/v1/proposals/{lease_id}")
    async def answer(lease_id: str, request: Request) -> Response:
        """204 when the envelope was taken, or 422 with the reason."""
        reason = await run_in_threadpool(desk.answer, lease_id, await _bounded_body(request))
        return JSONResponse({"refused": reason}, 422) if reason else Response(None, 204)

    return app


async def _bounded_body(request: Request) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_ENVELOPE_BYTES:
            return None
    return bytes(body)

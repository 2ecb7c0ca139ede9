"""Status, the audit trail, verification and export."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from steward.base.errors import BadInput
from steward.jobs.lifecycle import feed
from steward.jobs.lifecycle.exporting import zip_chunks
from steward.jobs.sources import arrival, verification
from steward.server.api.access import CurrentHome, Exporter, Reader, Turn
from steward.server.api.replies import MAX_NUMBER, next_link, reply
from steward.server.service.status import Status, status
from steward.store import audit

router = APIRouter(tags=["oversight"])


@router.get("/status", response_model=Status)
def get_status(home: CurrentHome, _: Reader) -> Response:
    """The service, the sources, the backlog, last and next runs, and tokens used."""
    return reply(status(home))


@router.get("/audit", response_model=list[audit.Event])
def list_events(
    request: Request,
    home: CurrentHome,
    _: Reader,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 200,
    before: Annotated[int | None, Query(ge=1, le=MAX_NUMBER, description="Only events with a lower id.")] = None,
    action: Annotated[str, Query(description="Only actions that start with this.")] = "",
) -> Response:
    """The newest events, in the order in which they happened. The next page holds those before them."""
    events = audit.events(home, limit=limit + 1, before=before, action=action)
    earlier = next_link(request, before=events[limit - 1].id) if events[limit:] else None
    return reply(events[:limit][::-1], headers=earlier)


@router.get("/verify", response_model=verification.Verification)
@router.post("/verify", response_model=verification.Verification, name="verify_by_post")
def verify(home: CurrentHome, _: Reader, turn: Turn) -> Response:
    """Prove the credentials, receipts and audit trail, and sign a checkpoint. `ok` says whether all held."""
    return reply(verification.verify(home))


@router.get("/verify/{ref:path}", response_model=arrival.Arrival)
def verify_message(home: CurrentHome, _: Reader, turn: Turn, ref: str) -> Response:
    """How one message arrived, with its receipts."""
    return reply(arrival.trace(home, ref))


_ZIP: dict[str, Any] = {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}


@router.get("/export", response_model=feed.Feed, responses={200: _ZIP})
def export(
    request: Request,
    home: CurrentHome,
    key: Exporter,
    turn: Turn,
    since: Annotated[str | None, Query(description="0, or the last answer's cursor.")] = None,
    limit: Annotated[int | None, Query(ge=1, le=10_000, description="With since. The default is 500.")] = None,
) -> Response:
    """A signed zip that `steward restore` accepts, or with `since` the changes as JSON. The key is audited."""
    if since is not None:
        page = feed.pull(home, since, limit or 500, key=key.id)
        return reply(page, headers=next_link(request, since=page.cursor) if page.more else None)
    if limit is not None:
        raise BadInput("limit pages the feed, and a snapshot is whole. Add since=0, or leave limit out.")
    audit.record(home, "export_requested", key=key.id)
    name = f"steward-{home.now():%Y-%m-%d}.zip"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(zip_chunks(home), headers=headers, media_type="application/zip")

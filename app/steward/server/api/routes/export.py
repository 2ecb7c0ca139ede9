"""The export, as one zip."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from steward.jobs.lifecycle.exporting import zip_chunks
from steward.server.api.access import CurrentHome, Exporter, Turn
from steward.store import audit

router = APIRouter(tags=["export"])

_ZIP: dict[str, Any] = {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}


@router.get("/export", response_class=Response, responses={200: _ZIP})
def export(home: CurrentHome, key: Exporter, turn: Turn) -> Response:
    """A consistent, signed snapshot that `steward restore` accepts. The audit trail notes which key asked."""
    audit.record(home, "export_requested", key=key.id)
    name = f"steward-{home.now():%Y-%m-%d}.zip"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(zip_chunks(home), headers=headers, media_type="application/zip")

"""What an open tab asks for by itself, and the page for an unknown address. Its routes must come last."""

from fastapi import APIRouter, HTTPException, Response

from steward.server.web import state
from steward.server.web.visit import SignedIn

router = APIRouter(prefix="/{base}")


@router.get("/state")
def show_state(visit: SignedIn, seen: str = "") -> Response:
    if seen == state.revision(visit.home, visit.site.uploads):
        return Response(status_code=204)
    return visit.show("state")


@router.api_route("/{unknown:path}", methods=["GET", "POST"])
def refuse(visit: SignedIn) -> Response:
    raise HTTPException(404)

"""Catching up on something, and drafts. Opening a page never calls the model: a button does."""

from fastapi import APIRouter, Request, Response

from steward.boundary.activity import connected_model
from steward.ledger.listing import get_item
from steward.operations.about.composing import about
from steward.operations.drafts.drafting import draft
from steward.server.web.visit import SignedIn

router = APIRouter(prefix="/{base}")


@router.api_route("/about", methods=["GET", "POST"])
def show_about(visit: SignedIn, request: Request, subject: str) -> Response:
    summary = about(visit.home, subject, use_model=request.method == "POST")
    return visit.show("about", summary=summary, model=connected_model(visit.home))


@router.api_route("/items/{item_id}/draft", methods=["GET", "POST"])
def show_draft(visit: SignedIn, request: Request, item_id: str) -> Response:
    written = draft(visit.home, item_id, template=request.method == "GET")
    return visit.show("draft", draft=written, item=get_item(visit.home, item_id), model=connected_model(visit.home))

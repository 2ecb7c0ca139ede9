"""Signing in and out."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from steward.server.web import sign_in
from steward.server.web.rendering import render
from steward.server.web.visit import COOKIE, SignedIn

router = APIRouter()


@router.get("/sign-in")
def enter(request: Request, token: str = "") -> Response:
    home = request.app.state.site.home
    session = sign_in.redeem(home, token)
    if session is None:
        return render("signed_out", 401, why="spent")
    base = sign_in.base_path(home)
    response = RedirectResponse(base, 303)
    response.set_cookie(COOKIE, session, max_age=sign_in.SESSION_SECONDS, path=base, httponly=True, samesite="strict")
    return response


@router.post("/{base}/sign-out")
def leave(visit: SignedIn) -> Response:
    sign_in.sign_out(visit.home, visit.session)
    response = RedirectResponse(visit.base, 303)
    response.delete_cookie(COOKIE, path=visit.base, httponly=True, samesite="strict")
    return response

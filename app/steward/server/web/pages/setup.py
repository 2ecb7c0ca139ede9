"""The first day: who the owner is, and where their mail comes from."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from starlette.datastructures import UploadFile

from steward.base.errors import BadInput
from steward.evidence.owner import priorities
from steward.evidence.owner.identity import declare_owner, has_owner, load_owner
from steward.evidence.owner.suggestions import suggest_priorities
from steward.jobs.watching import watches
from steward.operations.brief.freshness import watch_freshness
from steward.server.web.visit import Notice, SignedIn, action
from steward.store.job_requests import request_intake

router = APIRouter(prefix="/{base}/setup")


@router.get("")
def show_setup(visit: SignedIn) -> Response:
    home = visit.home
    return visit.show(
        "setup",
        owner=load_owner(home) if has_owner(home) else None,
        imported=visit.site.uploads.result,
        watches=[(each, watch_freshness(home, each)) for each in watches.list_watches(home)],
        priorities=priorities.active(home),
        suggested=suggest_priorities(home),
    )


@router.post("/owner")
@action
def declare(visit: SignedIn, name: Annotated[str, Form()] = "", me: Annotated[str, Form()] = "") -> Notice:
    identities = me.replace(",", " ").split()
    if not (identities or has_owner(visit.home)):
        raise BadInput("Give at least one of your mail addresses, or your Slack member id.")
    return Notice("Hello", declare_owner(visit.home, name, identities).name)


async def _files(visit: SignedIn, request: Request) -> list[UploadFile]:
    """Declared as fields, they would be written to disk before `visit` had checked the session."""
    return [each for each in (await request.form()).getlist("file") if isinstance(each, UploadFile)]


@router.post("/upload")
@action
def upload(visit: SignedIn, files: Annotated[list[UploadFile], Depends(_files)]) -> Notice:
    visit.site.uploads.start([(each.filename or "", each.file) for each in files])
    return Notice("Importing")


@router.post("/watch")
@action
def watch(visit: SignedIn, path: Annotated[str, Form()] = "") -> Notice:
    load_owner(visit.home)
    added = watches.add_watch(visit.home, path.strip())
    request_intake(visit.home)
    return Notice("Watching", added.path)


@router.post("/unwatch")
@action
def unwatch(visit: SignedIn, watch: Annotated[int, Form()]) -> Notice:
    return Notice("No longer watching", watches.remove_watch(visit.home, watch).path)

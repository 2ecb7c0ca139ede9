"""Watched folders and files."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from steward.jobs.watching import watches
from steward.jobs.watching.watches import Watch
from steward.server.api.access import Corrector, CurrentHome, Reader
from steward.server.api.bodies import Body
from steward.server.api.replies import reply

router = APIRouter(tags=["watches"])


class NewWatch(Body):
    path: Annotated[str, Field(max_length=4096, examples=["/home/ada/Mail/work"])]


@router.get("/watches", response_model=list[Watch])
def list_watches(home: CurrentHome, _: Reader) -> Response:
    """What is watched, how fresh it is, and what in it could not be read."""
    return reply(watches.list_watches(home))


@router.post("/watches", response_model=Watch)
def add_watch(home: CurrentHome, _: Corrector, body: NewWatch) -> Response:
    """Follow a path under the setting `watchable_folders`, which is empty until the owner fills it."""
    return reply(watches.add_watch_for_key(home, body.path))


@router.delete("/watches/{id}", response_model=Watch)
def remove_watch(home: CurrentHome, _: Corrector, id: int) -> Response:
    """Stop following a path. Its messages stay."""
    return reply(watches.remove_watch(home, id))

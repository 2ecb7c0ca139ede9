"""Correcting memory. Each route is named for its `steward memory` or `steward people` command."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from steward.memory.pages.page import CLAIM_SECTIONS
from steward.operations import memory
from steward.server.api.access import Corrector, CurrentHome
from steward.server.api.bodies import Body
from steward.server.api.replies import reply
from steward.store.undo_log import one_action

router = APIRouter(tags=["memory"])


@dataclass(frozen=True)
class Changed:
    changed: bool


@dataclass(frozen=True)
class Linked:
    linked: int
    correction: int | None
    """What `undo` takes. None when nothing changed."""


@dataclass(frozen=True)
class Separated(Changed):
    correction: int | None


class OneClaim(Body):
    claim: Annotated[str, Field(pattern=r"^c[0-9]{1,18}$", description="A line's marker, such as c12.")]


class Rewording(OneClaim):
    text: str


class PageText(Body):
    page: str
    text: str


class NewClaim(PageText):
    kind: Annotated[str, Field(pattern=f"^({'|'.join(CLAIM_SECTIONS.values())})$")] = "fact"


class ProjectName(Body):
    name: str


class PageName(ProjectName):
    page: str


class OnePage(Body):
    page: str


class PageMerge(OnePage):
    into: str


class Identities(Body):
    first: str
    second: str


@router.post("/memory/correct", response_model=Changed)
def correct_claim(home: CurrentHome, _: Corrector, body: Rewording) -> Response:
    """Put your words in place of a claim."""
    return reply(Changed(memory.correct_claim(home, body.claim, body.text)))


@router.post("/memory/drop", response_model=Changed)
def drop_claim(home: CurrentHome, _: Corrector, body: OneClaim) -> Response:
    """Drop a claim. Older mail cannot bring it back."""
    return reply(Changed(memory.correct_claim(home, body.claim, None)))


@router.post("/memory/add", response_model=Changed)
def add_claim(home: CurrentHome, _: Corrector, body: NewClaim) -> Response:
    """Add a claim of your own to a page."""
    return reply(Changed(memory.add_claim(home, body.page, body.text, body.kind)))


@router.post("/memory/note", response_model=Changed)
def add_to_page_notes(home: CurrentHome, _: Corrector, body: PageText) -> Response:
    """Add to a page's notes."""
    return reply(Changed(memory.add_note(home, body.page, body.text)))


@router.post("/memory/project", response_model=Changed)
def add_project(home: CurrentHome, _: Corrector, body: ProjectName) -> Response:
    """Start a page for a project that Steward has not found."""
    return reply(Changed(memory.add_project(home, body.name)))


@router.post("/memory/alias", response_model=Changed)
def add_alias(home: CurrentHome, _: Corrector, body: PageName) -> Response:
    """Give a project another name that people use."""
    return reply(Changed(memory.add_alias(home, body.page, body.name)))


@router.post("/memory/rename", response_model=Changed)
def rename_page(home: CurrentHome, _: Corrector, body: PageName) -> Response:
    """Rename a project, which keeps its former name, or a person."""
    return reply(Changed(memory.rename(home, body.page, body.name)))


@router.post("/memory/merge", response_model=Changed)
def merge_projects(home: CurrentHome, _: Corrector, body: PageMerge) -> Response:
    """Merge one project into another, with its claims and notes."""
    return reply(Changed(memory.merge_projects(home, body.page, body.into)))


@router.post("/memory/dismiss", response_model=Changed)
def dismiss_project(home: CurrentHome, _: Corrector, body: OnePage) -> Response:
    """Say that a page is not a project."""
    return reply(Changed(memory.dismiss_project(home, body.page)))


@router.post("/people/link", response_model=Linked)
def link_people(home: CurrentHome, _: Corrector, body: Identities) -> Response:
    """Confirm that two addresses or Slack ids are one person."""
    with one_action(home) as action:
        linked = memory.decide_identities(home, [(body.first, body.second)], same=True)
    return reply(Linked(linked, action.number))


@router.post("/people/separate", response_model=Separated)
def separate_people(home: CurrentHome, _: Corrector, body: Identities) -> Response:
    """Say that two identities are not one person."""
    with one_action(home) as action:
        changed = memory.decide_identities(home, [(body.first, body.second)], same=False) > 0
    return reply(Separated(changed, action.number))

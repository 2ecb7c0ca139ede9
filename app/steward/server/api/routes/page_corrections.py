"""Correcting memory. Each route is named for its `steward memory` or `steward people` command."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from steward.memory import corrections, page_files, people
from steward.memory.catalogue import find
from steward.memory.pages.page import CLAIM_SECTIONS
from steward.server.api.access import Corrector, CurrentHome
from steward.server.api.bodies import Body
from steward.server.api.replies import reply
from steward.store.home import Home

router = APIRouter(tags=["memory"])


@dataclass(frozen=True)
class Changed:
    changed: bool


@dataclass(frozen=True)
class Linked:
    linked: int


class OneClaim(Body):
    claim: Annotated[str, Field(pattern=r"^c[0-9]{1,18}$", description="A line's marker, such as c12.")]

    @property
    def id(self) -> int:
        return int(self.claim.removeprefix("c"))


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
    return _change(home, lambda: corrections.correct(home, body.id, body.text))


@router.post("/memory/drop", response_model=Changed)
def drop_claim(home: CurrentHome, _: Corrector, body: OneClaim) -> Response:
    """Drop a claim. Older mail cannot bring it back."""
    return _change(home, lambda: corrections.retract(home, body.id))


@router.post("/memory/add", response_model=Changed)
def add_claim(home: CurrentHome, _: Corrector, body: NewClaim) -> Response:
    """Add a claim of your own to a page."""
    return _change(home, lambda: corrections.add_claim(home, find(home, body.page), body.text, body.kind))


@router.post("/memory/note", response_model=Changed)
def add_to_page_notes(home: CurrentHome, _: Corrector, body: PageText) -> Response:
    """Add to a page's notes."""
    return _change(home, lambda: corrections.add_note(home, find(home, body.page), body.text))


@router.post("/memory/project", response_model=Changed)
def add_project(home: CurrentHome, _: Corrector, body: ProjectName) -> Response:
    """Start a page for a project that Steward has not found."""
    return _change(home, lambda: corrections.add_project(home, body.name))


@router.post("/memory/alias", response_model=Changed)
def add_alias(home: CurrentHome, _: Corrector, body: PageName) -> Response:
    """Give a project another name that people use."""
    return _change(home, lambda: corrections.add_alias(home, find(home, body.page, "project"), body.name))


@router.post("/memory/rename", response_model=Changed)
def rename_page(home: CurrentHome, _: Corrector, body: PageName) -> Response:
    """Rename a project, which keeps its former name, or a person."""
    return _change(home, lambda: corrections.rename(home, find(home, body.page), body.name))


@router.post("/memory/merge", response_model=Changed)
def merge_projects(home: CurrentHome, _: Corrector, body: PageMerge) -> Response:
    """Merge one project into another, with its claims and notes."""
    pair = (body.page, body.into)
    return _change(home, lambda: corrections.merge_projects(home, *(find(home, each, "project") for each in pair)))


@router.post("/memory/dismiss", response_model=Changed)
def dismiss_project(home: CurrentHome, _: Corrector, body: OnePage) -> Response:
    """Say that a page is not a project."""
    return _change(home, lambda: corrections.dismiss_project(home, find(home, body.page, "project")))


@router.post("/people/link", response_model=Linked)
def link_people(home: CurrentHome, _: Corrector, body: Identities) -> Response:
    """Confirm that two addresses or Slack ids are one person."""
    with page_files.correcting(home):
        changed = people.decide(home, body.first, body.second, same=True)
    return reply(Linked(int(changed)))


@router.post("/people/separate", response_model=Changed)
def separate_people(home: CurrentHome, _: Corrector, body: Identities) -> Response:
    """Say that two identities are not one person."""
    return _change(home, lambda: people.decide(home, body.first, body.second, same=False))


def _change(home: Home, change: Callable[[], bool]) -> Response:
    with page_files.correcting(home):
        changed = change()
    return reply(Changed(changed))

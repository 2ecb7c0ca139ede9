"""Reading memory's pages and people."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response

from steward.evidence import identity_links
from steward.memory import catalogue, checking, page_files, people
from steward.memory.pages.page import Page
from steward.server.api.access import CurrentHome, Reader
from steward.server.api.replies import PAGED, Paging, reply

router = APIRouter(tags=["memory"])


@dataclass(frozen=True)
class ListedPage:
    page: str
    kind: str
    title: str


@dataclass(frozen=True)
class People:
    people: list[people.Person]
    suggestions: list[identity_links.Suggestion]


@router.get("/pages", response_model=list[ListedPage], responses=PAGED)
def list_pages(home: CurrentHome, _: Reader, paging: Paging) -> Response:
    """The pages, by path."""
    entries = sorted(catalogue.entries(home), key=lambda entry: entry.name)
    return paging.reply([ListedPage(entry.name, entry.kind, entry.title) for entry in entries])


@router.get("/pages/{page:path}", response_model=Page)
def show_page(
    home: CurrentHome, _: Reader, page: str, everything: Annotated[bool, Query(alias="all")] = False
) -> Response:
    """A page, by its path, title or alias. With `all`, archived claims and the whole history too."""
    page_files.refresh(home)
    return reply(page_files.read_page(home, page, everything=everything))


@router.get("/memory/check", response_model=list[checking.Defect], responses=PAGED)
def check_pages(home: CurrentHome, _: Reader, paging: Paging) -> Response:
    """Broken links, unsourced claims, index gaps and bad front matter."""
    return paging.reply(checking.check(home))


@router.get("/people", response_model=People)
def list_people(home: CurrentHome, _: Reader) -> Response:
    """People, and identities that may be one person."""
    return reply(People(people.list_people(home), identity_links.suggestions(home)))

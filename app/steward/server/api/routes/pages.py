"""Reading memory's pages and people."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from steward.memory import checking
from steward.memory.pages.page import Page
from steward.operations import memory
from steward.server.api.access import CurrentHome, Reader
from steward.server.api.replies import PAGED, Paging, reply

router = APIRouter(tags=["memory"])


@router.get("/pages", response_model=list[memory.ListedPage], responses=PAGED)
def list_pages(home: CurrentHome, _: Reader, paging: Paging) -> Response:
    """The pages, by path."""
    return paging.reply(memory.list_pages(home))


@router.get("/pages/{page:path}", response_model=Page)
def show_page(
    home: CurrentHome, _: Reader, page: str, everything: Annotated[bool, Query(alias="all")] = False
) -> Response:
    """A page, by its path, title or alias. With `all`, archived claims and the whole history too."""
    shown, _problems = memory.show_page(home, page, everything=everything)
    return reply(shown)


@router.get("/memory/check", response_model=list[checking.Defect], responses=PAGED)
def check_pages(home: CurrentHome, _: Reader, paging: Paging) -> Response:
    """Broken links, unsourced claims, index gaps and bad front matter."""
    return paging.reply(checking.check(home))


@router.get("/people", response_model=memory.People)
def list_people(home: CurrentHome, _: Reader) -> Response:
    """People, and identities that may be one person."""
    return reply(memory.list_people(home))

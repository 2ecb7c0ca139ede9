"""Memory pages, their corrections, and who is who."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from steward.memory import catalogue, corrections, page_files
from steward.operations import memory
from steward.server.web.visit import Notice, SignedIn, action

router = APIRouter(prefix="/{base}")


@router.get("/memory")
def show_index(visit: SignedIn) -> Response:
    return show_page(visit, catalogue.INDEX)


@router.get("/memory/{name:path}")
def show_page(visit: SignedIn, name: str, everything: bool = False) -> Response:
    page, problems = memory.show_page(visit.home, name, everything=everything)
    path = page_files.path_of(visit.home, page.name)
    return visit.show(
        "memory",
        page=page,
        path=path,
        problems=problems,
        everything=everything,
        correctable=memory.CORRECTABLE,
        has_summary=page.kind in ("person", "project") and page.name != catalogue.OTHER_MATTERS,
    )


@router.post("/memory/correct")
@action
def correct(
    visit: SignedIn,
    page: Annotated[str, Form()],
    marker: Annotated[str, Form()],
    do: Annotated[Literal["correct", "drop"], Form()],
    text: Annotated[str, Form(max_length=corrections.MAX_CLAIM)] = "",
) -> Notice:
    changed = memory.correct_line(visit.home, page, marker, None if do == "drop" else text)
    said = "Dropped from memory" if do == "drop" else "Corrected"
    return Notice(said if changed else "That was already so")


@router.post("/memory/add")
@action
def add(
    visit: SignedIn,
    page: Annotated[str, Form()],
    do: Annotated[Literal["fact", "note"], Form()],
    text: Annotated[str, Form()] = "",
) -> Notice:
    changed = (memory.add_claim if do == "fact" else memory.add_note)(visit.home, page, text)
    return Notice(f"Kept as a {do}" if changed else "That was already there")


@router.get("/people")
def show_people(visit: SignedIn) -> Response:
    found = memory.list_people(visit.home)
    return visit.show("people", people=found.people, suggestions=found.suggestions)


@router.post("/people")
@action
def link_or_separate(
    visit: SignedIn, first: Annotated[str, Form()], second: Annotated[str, Form()], same: Annotated[bool, Form()]
) -> Notice:
    memory.decide_identities(visit.home, [(first, second)], same=same)
    return Notice("Linked" if same else "Kept apart", f"{first} and {second}")

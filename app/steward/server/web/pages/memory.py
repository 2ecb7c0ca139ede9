"""Memory pages, their corrections, and who is who."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from steward.base.errors import NotFound
from steward.evidence import identity_links
from steward.memory import catalogue, corrections, page_files
from steward.memory.pages.page import Line
from steward.memory.people import decide, list_people
from steward.server.web.visit import Notice, SignedIn, Visit

router = APIRouter(prefix="/{base}")

# By a marker's first letter: claims, habits, identities and messages. Items and goals have pages of their own.
_CORRECTABLE = "cham"


@router.get("/memory")
def show_index(visit: SignedIn) -> Response:
    return show_page(visit, catalogue.INDEX)


@router.get("/memory/{name:path}")
def show_page(visit: SignedIn, name: str, everything: bool = False) -> Response:
    problems = page_files.refresh(visit.home).problems
    page = page_files.read_page(visit.home, name, everything=everything)
    path = page_files.path_of(visit.home, page.name)
    return visit.show(
        "memory", page=page, path=path, problems=problems, everything=everything, correctable=_CORRECTABLE
    )


@router.post("/memory/correct")
def correct(
    visit: SignedIn,
    page: Annotated[str, Form()],
    marker: Annotated[str, Form()],
    do: Annotated[Literal["correct", "drop"], Form()],
    text: Annotated[str, Form(max_length=corrections.MAX_CLAIM)] = "",
) -> Response:
    home = visit.home
    with page_files.correcting(home):
        line = _line(visit, page, marker)
        if marker.startswith("c"):
            claim = int(marker[1:])
            changed = corrections.retract(home, claim) if do == "drop" else corrections.correct(home, claim, text)
        else:
            words = "" if do == "drop" else " ".join(text.split())
            message = line.source.message if line.source else None
            changed = corrections.correct_line(home, catalogue.find(home, page), marker, words, message)
    said = "Dropped from memory" if do == "drop" else "Corrected"
    return visit.go_back(Notice(said if changed else "That was already so"))


@router.post("/memory/add")
def add(
    visit: SignedIn,
    page: Annotated[str, Form()],
    do: Annotated[Literal["fact", "note"], Form()],
    text: Annotated[str, Form()] = "",
) -> Response:
    keep = corrections.add_claim if do == "fact" else corrections.add_note
    with page_files.correcting(visit.home):
        changed = keep(visit.home, catalogue.find(visit.home, page), text.replace("\r\n", "\n"))
    return visit.go_back(Notice(f"Kept as a {do}" if changed else "That was already there"))


@router.get("/people")
def show_people(visit: SignedIn) -> Response:
    return visit.show("people", people=list_people(visit.home), suggestions=identity_links.suggestions(visit.home))


@router.post("/people")
def link_or_separate(
    visit: SignedIn, first: Annotated[str, Form()], second: Annotated[str, Form()], same: Annotated[bool, Form()]
) -> Response:
    with page_files.correcting(visit.home):
        decide(visit.home, first, second, same=same)
    return visit.go_back(Notice("Linked" if same else "Kept apart", f"{first} and {second}"))


def _line(visit: Visit, page: str, marker: str) -> Line:
    for everything in (False, True):
        for line in page_files.read_page(visit.home, page, everything=everything).every_line():
            if line.marker == marker and marker[0] in _CORRECTABLE:
                return line
    raise NotFound("That line is no longer on the page. Reload it to see what is there now.")

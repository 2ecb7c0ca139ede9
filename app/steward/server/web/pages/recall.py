"""Search and ask."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response

from steward.base.errors import BadInput
from steward.boundary.activity import connected_model
from steward.operations import recall
from steward.recall import records
from steward.recall.answers.answer import Cited
from steward.recall.spelling import correction_notice
from steward.recall.status import status
from steward.server.api.failures import status_of
from steward.server.web.highlight import find_quotes
from steward.server.web.rendering import for_the_page
from steward.server.web.visit import SignedIn, Visit
from steward.store.caller import OWNER

router = APIRouter(prefix="/{base}")


@router.get("/search")
def search(
    visit: SignedIn,
    q: str = "",
    person: str = "",
    project: str = "",
    source: Literal["", "mail", "slack", "memory"] = "",
    since: str = "",
    until: str = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
) -> Response:
    narrowed = {"person": person, "project": project, "source": source, "since": since, "until": until}
    form = {"q": q, "filters": narrowed, "limit": limit, "caveat": status(visit.home).notice}
    if not any(each.strip() for each in (q, *narrowed.values())):
        return visit.show("search", hits=None, problem="", **form)
    try:
        hits = recall.search(
            visit.home,
            OWNER,
            visit.site.searcher,
            query=q,
            limit=limit,
            person=person,
            project=project,
            source=source or None,
            since=since,
            until=until,
        )
    except BadInput as error:  # Shown under the form, so that what was typed can be put right.
        return visit.show("search", status_of(error), hits=None, problem=for_the_page(error), **form)
    respelt = correction_notice(hits[0].corrected) if hits else ""
    return visit.show("search", hits=hits, problem="", respelt=respelt, **form)


@router.get("/ask")
def show_ask(visit: SignedIn) -> Response:
    return visit.show("ask", question="", as_of="", answer=None, model=connected_model(visit.home))


@router.post("/ask")
def ask(visit: SignedIn, question: Annotated[str, Form()] = "", as_of: Annotated[str, Form()] = "") -> Response:
    answer = recall.ask(visit.home, OWNER, visit.site.searcher, question=question, as_of=as_of)
    return visit.show(
        "ask",
        question=question,
        as_of=as_of,
        answer=answer,
        citations=[(cited, _link_to(visit, cited)) for cited in answer.citations],
        model=connected_model(visit.home),
    )


def _link_to(visit: Visit, cited: Cited) -> str:
    start, end = next(iter(find_quotes(records.get(visit.home, cited.ref).text, [cited.quote])), (None, None))
    return visit.url("source", ref=cited.ref, start=start, end=end)

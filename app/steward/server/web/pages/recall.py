"""Search and ask."""

import secrets
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from steward.base.errors import BadInput, NotFound
from steward.boundary.activity import connected_model
from steward.operations import recall
from steward.recall import records
from steward.recall.answers.answer import Answer, Cited
from steward.recall.spelling import correction_notice
from steward.recall.status import status
from steward.server.api.failures import status_of
from steward.server.web.highlight import find_quotes
from steward.server.web.rendering import for_the_page
from steward.server.web.visit import Asked, SignedIn, Visit
from steward.store.caller import OWNER

router = APIRouter(prefix="/{base}")

_ANSWERS_KEPT = 20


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
def show_ask(visit: SignedIn, answer: str = "") -> Response:
    asked = visit.site.answers.get(answer)
    try:
        sources = _sources(visit, answer, asked.answer) if asked else []
    except NotFound:  # A message that it cites has been forgotten since.
        visit.site.answers.pop(answer, None)
        asked, sources = None, []
    return visit.show("ask", asked=asked, sources=sources, gone=answer and not asked, model=connected_model(visit.home))


@router.post("/ask")
def ask(visit: SignedIn, question: Annotated[str, Form()] = "", as_of: Annotated[str, Form()] = "") -> Response:
    """The answer gets an address, so that Back returns to it without asking again."""
    answer = recall.ask(visit.home, OWNER, visit.site.searcher, question=question, as_of=as_of)
    kept, name = visit.site.answers, secrets.token_hex(8)
    kept[name] = Asked(question, as_of, answer)
    for old in list(kept)[:-_ANSWERS_KEPT]:
        kept.pop(old, None)
    return RedirectResponse(visit.url("ask", answer=name), 303)


def _sources(visit: Visit, name: str, answer: Answer) -> list[tuple[Cited, list[str], str]]:
    """Each message or page of a file once: its first citation, all its quotes, and the address that shows them."""
    sources = []
    for ref, file in dict.fromkeys((each.ref, each.file) for each in answer.citations):
        cited = [each for each in answer.citations if (each.ref, each.file) == (ref, file)]
        quotes = list(dict.fromkeys(each.quote for each in cited))
        start, end = min(find_quotes(records.get(visit.home, ref).text, quotes), default=(None, None))
        if file:
            address = visit.url("attachment", ref=ref, file=file, answer=name)
        else:
            address = visit.url("source", ref=ref, start=start, end=end)
        sources.append((cited[0], quotes, address))
    return sources

"""Search, the record behind a hit, and questions."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from steward.base.errors import BadInput
from steward.operations import recall
from steward.recall import records
from steward.recall.answers.answer import Answer
from steward.recall.records import Record
from steward.recall.searcher import MAX_LIMIT, Hit
from steward.server.api.access import CurrentHome, CurrentSearcher, Reader, Turn, WalledReader
from steward.server.api.bodies import Body
from steward.server.api.replies import next_link, reply
from steward.store.caller import Caller

router = APIRouter(tags=["search"])

Day = Annotated[
    str | None, Query(description="A date, an instant, yesterday, monday, 3d or 2w.", examples=["2027-01-31"])
]


class Question(Body):
    question: str
    as_of: str | None = None
    judge: Literal["builtin", "model"] | None = None


@router.get("/search", response_model=list[Hit])
def search(
    request: Request,
    home: CurrentHome,
    searcher: CurrentSearcher,
    key: WalledReader,
    q: str = "",
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 10,
    offset: Annotated[int, Query(ge=0, lt=MAX_LIMIT)] = 0,
    person: str | None = None,
    project: str | None = None,
    source: Literal["mail", "slack", "memory"] | None = None,
    since: Day = None,
    until: Day = None,
    as_of: Day = None,
) -> Response:
    """The best hits first, up to 1,000 over all pages. With no `q`, the filters list the newest."""
    if not any((q.strip(), person, project, source, since, until)):
        raise BadInput("Give a query as q, or a filter such as person.")
    end = offset + limit
    hits = recall.search(
        home,
        Caller.of(key),
        searcher,
        query=q,
        limit=min(end + 1, MAX_LIMIT),
        person=person,
        project=project,
        source=source,
        since=since,
        until=until,
        as_of=as_of,
    )
    return reply(hits[offset:end], headers=next_link(request, offset=end) if hits[end:] else None)


@router.get("/messages/{ref:path}", response_model=Record)
def get_message(
    home: CurrentHome, key: WalledReader, ref: str, attachment: str | None = None, from_page: int = 1
) -> Response:
    """One message, claim or note in full, with the text of its attachments, or of the one that is named."""
    return reply(records.get(home, ref, Caller.of(key), attachment=attachment, from_page=from_page))


@router.post("/ask", response_model=Answer)
def ask(home: CurrentHome, searcher: CurrentSearcher, key: Reader, turn: Turn, body: Question) -> Response:
    """Answer a question from your messages, with sources."""
    return reply(recall.ask(home, Caller.of(key), searcher, body.judge, question=body.question, as_of=body.as_of))

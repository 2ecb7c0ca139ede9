"""The source conversation, with the cited words marked. Links name what cites them, so no mail gets into a URL."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from steward.base.errors import NotFound
from steward.evidence import messages
from steward.evidence.attachments.stored import place_in
from steward.evidence.calendar import meetings
from steward.evidence.mail.history import forwarded_text
from steward.evidence.message import StoredMessage
from steward.ledger.history import history_of
from steward.ledger.listing import get_item
from steward.memory import catalogue, claims
from steward.operations.originals import original_link
from steward.recall import files, records
from steward.server.web.highlight import find_quotes, pieces
from steward.server.web.pages.notes import show_note
from steward.server.web.visit import SignedIn
from steward.store.home import Home

router = APIRouter(prefix="/{base}")

NEIGHBOURS = 8
_SAMPLE = 500
_Number = Annotated[int | None, Query(ge=0, le=2**62)]


@router.get("/source")
def show_source(
    visit: SignedIn, ref: str, item: str = "", claim: _Number = None, start: _Number = None, end: _Number = None
) -> Response:
    home = visit.home
    record = records.get(home, ref)
    if record.ref.startswith(meetings.REF):
        return RedirectResponse(visit.url("about", subject=record.ref), 303)
    if record.standing:
        return show_note(visit, record.ref)
    cited = messages.find(home, record.ref)
    if cited is None:  # A claim.
        page = next((each for each in catalogue.entries(home) if each.name == record.origin), None)
        return visit.show("claim", record=record, page=page)
    about = get_item(home, item) if item else None
    if about:
        quotes = [(each.ref, each.quote) for each in history_of(home, int(about.id))]
    else:
        quotes = [(cited.ref, quote) for quote in _remembered(home, cited, claim)]

    def marked(message: StoredMessage) -> list[tuple[str, bool]]:
        if message.id == cited.id and end is not None:
            return pieces(message.text, [(start or 0, end)])
        return pieces(message.text, find_quotes(message.text, (quote for of, quote in quotes if of == message.ref)))

    near = messages.around(home, cited, before=NEIGHBOURS + 1, after=NEIGHBOURS + 1)
    place = near.index(cited)
    shown = near[max(0, place - NEIGHBOURS) : place + NEIGHBOURS + 1]
    return visit.show(
        "conversation",
        cited=cited,
        item=about,
        forwards={each.id for each in shown if not each.text or forwarded_text(each.subject, each.rest, _SAMPLE)},
        attached={each.id: [file.name for file in files.of_message(home, each)] for each in shown},
        original=original_link(home, cited),
        conversation=[(message, marked(message)) for message in shown],
        kept=[quote for of, quote in quotes if of == cited.ref],
        earlier=near[0] if near[0] is not shown[0] else None,
        later=near[-1] if near[-1] is not shown[-1] else None,
    )


@router.get("/attachment")
def show_attachment(visit: SignedIn, ref: str, file: str, answer: str = "") -> Response:
    """`file` is a name, or a place in it as a hit gives it. `answer` names the answer whose quotes are marked."""
    record = records.get(visit.home, ref)
    held = next((each for each in record.attachments if file in (each.name, *_places(each))), None)
    if held is None:
        raise NotFound("That message has no such attachment.")
    asked = visit.site.answers.get(answer)
    quotes = [each.quote for each in asked.answer.citations if each.ref == ref] if asked else []
    pages = [
        (page, place == file, pieces(page.text, find_quotes(page.text, quotes)))
        for page, place in zip(held.pages, _places(held), strict=True)
    ]
    return visit.show("attachment", record=record, file=held, pages=pages)


def _places(file: files.File) -> list[str]:
    return [place_in(file.name, file.unit, page.number) for page in file.pages]


def _remembered(home: Home, message: StoredMessage, claim: int | None) -> list[str]:
    found = claims.select(home, "message = ? AND claims.state != 'retracted'", (message.id,))
    return [each.quote for each in found if claim in (None, each.id)]

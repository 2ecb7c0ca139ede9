"""One request from a signed-in browser. Every page takes a `Visit`, so none can skip the session or CSRF check."""

import functools
import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from steward.operations.brief.today import last_working_day
from steward.operations.uploads import Uploads
from steward.recall.answers.answer import Answer
from steward.recall.searcher import Searcher
from steward.server.api.bodies import check_text
from steward.server.web import actions, sign_in, state
from steward.server.web.rendering import render
from steward.store import undo_log
from steward.store.home import Home

COOKIE = "steward_session"
ACTIONS: set[object] = set()
"""The routes that change something."""
# A path without `..`, and any query or fragment.
_OWN_PAGE = re.compile(r"(?:\w[^\x00-\x20\x7f?#%.:\\]*)?(?:[?#][!-~]*)?")


@dataclass(frozen=True)
class Notice:
    """What the next page says about a change."""

    text: str
    subject: str = ""
    undo: int | None = None
    """The action that its Undo button takes back."""
    item: str | None = None
    """The item to select."""


@dataclass(frozen=True)
class Asked:
    question: str
    as_of: str
    answer: Answer


@dataclass(frozen=True)
class Site:
    home: Home
    searcher: Searcher
    notices: dict[str, Notice] = field(default_factory=dict)
    """The one waiting for each session."""
    answers: dict[str, Asked] = field(default_factory=dict)
    """The latest few, under the random ids in their addresses."""

    @functools.cached_property
    def uploads(self) -> Uploads:
        return Uploads(self.home)


@dataclass(frozen=True)
class Visit:
    site: Site
    session: str
    base: str
    here: str
    """The page to come back to after a form, relative to `base`."""
    path: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    """What a form sent, but for its files."""
    unasked: bool = False
    """An open tab is bringing itself up to date, and must not take another tab's notice."""

    @property
    def home(self) -> Home:
        return self.site.home

    def url(self, page: str = "", /, **query: object) -> str:
        given = {name: value for name, value in query.items() if value not in (None, "")}
        return self.base + page + (f"?{urlencode(given)}" if given else "")

    def show(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        now = self.home.now()
        return render(
            template,
            status,
            url=self.url,
            here=self.here.partition("#")[0],
            csrf=sign_in.csrf_token(self.session),
            once=secrets.token_hex(8),
            notice=None if self.unasked else self.site.notices.pop(self.session, None),
            undoable=actions.latest_to_undo(self.home, self.session),
            state=state.read(self.home, self.site.uploads),
            now=now,
            new_since=last_working_day(now),
            **values,
        )

    def go_back(self, notice: Notice) -> RedirectResponse:
        self.site.notices[self.session] = notice
        return RedirectResponse(self.base + self.here, 303)


def action(change: Callable[..., Notice]) -> Callable[..., RedirectResponse]:
    """For a route that changes something. However often its form is sent, it lands once, and is one action to undo."""

    @functools.wraps(change)
    def route(visit: Visit, **values: Any) -> RedirectResponse:
        home, session = visit.home, visit.session
        form = hashlib.sha256(ascii((visit.path, visit.fields)).encode()).hexdigest()
        with home.lock("web-actions"):
            if "once" in dict(visit.fields) and (earlier := actions.find(home, session, form)):
                return visit.go_back(Notice(earlier.said, undo=earlier.undo))
            with undo_log.one_action(home) as recording:
                notice = change(visit, **values)
            actions.record(home, session, actions.Action(form, notice.text, recording.number))
        return visit.go_back(replace(notice, undo=recording.number))

    ACTIONS.add(route)
    return route


async def _admit(request: Request) -> Visit:
    site: Site = request.app.state.site
    session = request.cookies.get(COOKIE, "")
    if not sign_in.is_session(site.home, session):
        raise HTTPException(401)
    base, path = sign_in.base_path(site.home), request.scope["path"]
    if not path.startswith(base):
        raise HTTPException(401)
    path, fields = path.removeprefix(base), []
    if request.method == "GET":
        query = request.scope["query_string"].decode("latin-1")
        here = path + (f"?{query}" if query else "")
    else:
        form = await request.form()
        fields = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
        check_text("".join(value for _, value in fields))
        here = str(form.get("back", ""))
        if not hmac.compare_digest(str(form.get("csrf")).encode(), sign_in.csrf_token(session).encode()):
            raise HTTPException(403, "That form is out of date, so nothing was changed. Reload the page and try again.")
    here = here if _OWN_PAGE.fullmatch(here) else ""
    request.state.visit = visit = Visit(site, session, base, here, path, fields, "steward-unasked" in request.headers)
    return visit


SignedIn = Annotated[Visit, Depends(_admit)]

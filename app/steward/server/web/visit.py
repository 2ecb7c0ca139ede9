"""One request from a signed-in browser. Every page takes a `Visit`, so none can skip the session or CSRF check."""

import hmac
import re
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from steward.recall.searcher import Searcher
from steward.server.api.bodies import check_text
from steward.server.web import sign_in
from steward.server.web.rendering import render
from steward.store.home import Home

COOKIE = "steward_session"
_OWN_PAGE = re.compile(r"(?:\w[^\x00-\x20\x7f?#%.:\\]*)?(?:\?[!-~]*)?")  # A path without `..`, and any query.


@dataclass(frozen=True)
class Notice:
    """What the next page says about a change."""

    text: str
    subject: str = ""
    undo: int | None = None
    """The correction that its Undo button takes back."""
    item: str | None = None


@dataclass(frozen=True)
class Site:
    home: Home
    searcher: Searcher
    notices: dict[str, Notice] = field(default_factory=dict)
    """The one waiting for each session."""


@dataclass(frozen=True)
class Visit:
    site: Site
    session: str
    base: str
    here: str
    """The page to come back to after a form, relative to `base`."""

    @property
    def home(self) -> Home:
        return self.site.home

    def url(self, page: str = "", /, **query: object) -> str:
        given = {name: value for name, value in query.items() if value not in (None, "")}
        return self.base + page + (f"?{urlencode(given)}" if given else "")

    def show(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        return render(
            template,
            status,
            url=self.url,
            here=self.here,
            csrf=sign_in.csrf_token(self.session),
            notice=self.site.notices.pop(self.session, None),
            now=self.home.now(),
            **values,
        )

    def go_back(self, notice: Notice) -> RedirectResponse:
        self.site.notices[self.session] = notice
        return RedirectResponse(self.base + self.here, 303)


async def _admit(request: Request) -> Visit:
    site: Site = request.app.state.site
    session = request.cookies.get(COOKIE, "")
    if not sign_in.is_session(site.home, session):
        raise HTTPException(401)
    base, path = sign_in.base_path(site.home), request.scope["path"]
    if not path.startswith(base):
        raise HTTPException(401)
    if request.method == "GET":
        query = request.scope["query_string"].decode("latin-1")
        here = path.removeprefix(base) + (f"?{query}" if query else "")
    else:
        form = await request.form()
        check_text("".join(str(value) for _, value in form.multi_items()))
        here = str(form.get("back", ""))
        if not hmac.compare_digest(str(form.get("csrf")).encode(), sign_in.csrf_token(session).encode()):
            raise HTTPException(403, "That form is out of date, so nothing was changed. Reload the page and try again.")
    request.state.visit = visit = Visit(site, session, base, here if _OWN_PAGE.fullmatch(here) else "")
    return visit


SignedIn = Annotated[Visit, Depends(_admit)]

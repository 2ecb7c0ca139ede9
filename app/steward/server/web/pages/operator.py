"""The operator's page. It shows the boundary and cannot change it: approval stays in the terminal."""

from fastapi import APIRouter, Response

from steward.base.errors import StewardError
from steward.boundary import activity, policy, withheld
from steward.boundary.review_text import describe
from steward.jobs.sources import arrival, verification
from steward.jobs.sources.freshness import source_states
from steward.server.web.boundary_diagram import draw
from steward.server.web.visit import SignedIn, Visit
from steward.store import audit, keys

router = APIRouter(prefix="/{base}/operator")


@router.get("")
def show_boundary(visit: SignedIn) -> Response:
    return _show(visit, None)


@router.post("")
def verify(visit: SignedIn) -> Response:
    return _show(visit, verification.verify(visit.home))


@router.get("/arrival")
def show_arrival(visit: SignedIn, ref: str) -> Response:
    return visit.show("arrival", arrival=arrival.trace(visit.home, ref))


def _show(visit: Visit, verified: verification.Verification | None) -> Response:
    home, review, problem = visit.home, None, None
    try:
        review = policy.review(home)
    except StewardError as error:
        problem = str(error)
    states = source_states(home)
    return visit.show(
        "operator",
        problem=problem,
        review=review,
        drawing=review and draw(review, states),
        policy=review and describe(review, withheld.marks(home), keys.working(home)),
        states={state.name: state for state in states},
        verified=verified,
        chain=audit.check_chain(home),
        events=audit.events(home, limit=15),
        denied=activity.recent_requests(home, denied_only=True),
        tokens=activity.tokens_used(home),
    )

"""Refusing query parameters that a route does not take: one that was ignored would look as if it had been obeyed."""

from collections import Counter
from collections.abc import Collection, Iterator

from fastapi import Request
from fastapi.dependencies.models import Dependant

from steward.base.errors import BadInput


async def only_declared(request: Request) -> None:
    """A dependency for every route."""
    if request.query_params:
        refuse_others(request, set(_declared(request.scope["route"].dependant)))


def refuse_others(request: Request, known: Collection[str]) -> None:
    for name, times in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in known:
            taken = ", ".join(sorted(known)) or "none"
            raise BadInput(f"This route has no parameter {name[:40]!r}. It takes {taken}.")
        if times > 1:
            raise BadInput(f"The parameter {name} is given {times} times. Give it once.")


def _declared(dependant: Dependant) -> Iterator[str]:
    yield from (parameter.alias for parameter in dependant.query_params)
    for each in dependant.dependencies:
        yield from _declared(each)

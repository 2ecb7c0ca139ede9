"""How a released function or class may be called."""

import inspect


def parameters(value):
    """Each parameter as `name`, `name=` if optional, with `*` first if keyword-only. None for what is not called."""
    if not (inspect.isfunction(value) or inspect.isclass(value)):
        return None
    try:
        found = inspect.signature(value).parameters.values()
    except ValueError:  # An exception class with no constructor of its own.
        return None
    stars = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_KEYWORD: "*"}
    variable = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        stars.get(each.kind, "") + each.name + "=" * (each.default is not each.empty or each.kind in variable)
        for each in found
    ]


def accepts(now, then):
    """Whether every call that fitted the parameters `then` fits those of `now`."""
    places_now, places_then = ([each.rstrip("=") for each in side if each[0] != "*"] for side in (now, then))
    optional_now, optional_then = ({each.strip("*=") for each in side if each[-1] == "="} for side in (now, then))
    names_now, names_then = ({each.strip("*=") for each in side} for side in (now, then))
    return (
        places_now[: len(places_then)] == places_then
        and names_then <= names_now
        and optional_then | (names_now - names_then) <= optional_now
    )

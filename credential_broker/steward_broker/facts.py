"""Settings written out as facts, one to a line, so that drift is a plain difference of lines."""

from collections.abc import Iterator, Mapping


def facts_of(values: Mapping[str, object]) -> list[str]:
    return sorted({fact for name, value in values.items() for fact in _flatten(name, value)})


def difference(before: list[str], now: list[str]) -> list[str]:
    lines = [f"- {fact}" for fact in before if fact not in now] + [f"+ {fact}" for fact in now if fact not in before]
    return sorted(lines, key=lambda line: line[2:].partition(": ")[0])


def _flatten(name: str, value: object) -> Iterator[str]:
    match value:
        case {"method": method, "path": path, "query": list(query)}:
            yield f"{name}: {method} {path}{'?' if query else ''}{'&'.join(sorted(query))}"
        case dict():
            for key, entry in value.items():
                yield from _flatten(f"{name}.{key}", entry)
        case list():
            for entry in value:
                yield from _flatten(name, entry)
        case bool():
            yield f"{name}: {str(value).lower()}"
        case str() | int():
            yield f"{name}: {value}"

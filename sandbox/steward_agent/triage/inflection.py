"""Moving between the forms of a verb."""

from steward_agent.triage.vocabulary.verbs import IRREGULAR_PAST, VERBS

_BASE_OF_IRREGULAR = {past: base for base, past in IRREGULAR_PAST.items()}


def base_of_gerund(phrase: str) -> str:
    """Turn "sending the file" into "send the file". Any other phrase is returned as it is."""
    word, space, rest = phrase.partition(" ")
    return f"{_base(word.lower(), 'ing') or word}{space}{rest}"


def base_of_past(word: str) -> str | None:
    """The verb of which `word` is the past, if it is a known one."""
    return _BASE_OF_IRREGULAR.get(word) or _base(word, "ed")


def _base(word: str, ending: str) -> str | None:
    if not word.endswith(ending):
        return None
    root = word.removesuffix(ending)
    return next((base for base in (root, root + "e", root[:-1], root[:-1] + "y") if base in VERBS), None)

"""Recognising text that looks like a credential. It catches slips, and cannot catch someone who means to hide one."""

import re
import unicodedata

_SHAPES = {
    "a private key": r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1[A-Z0-9]{20}",
    "a Steward key": r"\bstw_[\w-]{30}",
    "a Slack token": r"\b(?:xox[a-z]|xapp)[-.][\w.-]{0,12}\d[\w-]{6}|hooks\.slack\.com/services/\w{5,15}/\w{5,15}/\w",
    "a cloud access key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{35}|\bya29\.[\w-]{20}|AccountKey=[\w+/]{20}",
    "an API token": r"\b(?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|pypi-|nvapi-|sk-|[sr]k_(?:live|test)_)"
    r"(?=[\w-]{0,40}[A-Z0-9])(?:[a-z]{2,8}\d{0,2}[-_]){0,2}(?:[A-Za-z0-9]{16}|(?=[\w-]{0,30}[A-Z])[\w-]{20})",
    "a signed token": r"\beyJ[\w-]{8,400}\.eyJ[\w-]{8}",
    "an authorization header": r"(?i:\bbearer|authorization: {0,3}basic) (?=[\w.~+/-]{0,40}[\d=])[\w.~+/=-]{16}",
    "a password in a URL": r"://[^\s:/@]{0,100}:(?![$<{*])[^\s/@]{3,200}@",
}
_PATTERNS = {what: re.compile(shape, re.ASCII) for what, shape in _SHAPES.items()}
_ASSIGNMENT = re.compile(
    r"(?P<label>pass(?:word|wd|phrase|code)|secret|token|(?:api|access|secret|private)[ _-]?key)"
    r"(?: (?:for|to|of)(?: [\w.@'-]{1,40}){1,4}?)?[\"']?"
    r"(?P<sign> {0,4}[:=] {0,4}| is:? )(?P<quote>[\"'`]?)(?P<value>[^\s\"'`]{6,200})",
    re.IGNORECASE,
)
# A variable, a placeholder, a path, a URL, a call or a date says where a secret is, or when.
_POINTER = re.compile(r"[$<{%*~/]|\./|\w+://|[A-Z]+(?:_[A-Z0-9]+)+$|[\w.]+[(\[]|\d{4}-\d\d-\d\d|\d+-[a-z]+$")


def secret_in(text: str) -> str | None:
    """What kind of secret the text seems to hold, if any."""
    visible = "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")
    for what, pattern in _PATTERNS.items():
        if pattern.search(visible):
            return what
    return "a password or token" if any(map(_gives_a_value, _ASSIGNMENT.finditer(visible))) else None


def _gives_a_value(match: re.Match[str]) -> bool:
    value = match["value"].rstrip(".,;:)?")
    if _POINTER.match(value):
        return False
    is_password = match["label"].lower().startswith("pass")
    if is_password and (match["quote"] or match["sign"] == "="):
        return True
    looks_made_up = re.search(r"\d|[!@#$%^&*+]\w", value) is not None
    return looks_made_up and len(value) >= (6 if is_password else 12)

"""Whether a tool's notification calls on the owner in person, in mail or in Slack."""

import re
from collections.abc import Iterable

_OPENING = 600
_CALLS_ON_YOU = re.compile(
    r"\b(?:assigned|mentioned|tagged) you\b(?! (?:were|are|had|have|would|might|may)\b)"
    r"|\b(?:re)?assigned\b[^\n]{0,100}\bto you\b"
    r"|\b(?:request(?:ed|s|ing)|needs?|requires?|awaiting|awaits|waiting (?:for|on)|asked for) your "
    r"(?:review|approval|signature|sign-off)\b"
    r"|\brequested (?:a )?review from you\b|\b(?:added|set) you as (?:an? |the )?(?:reviewer|approver|assignee)\b"
    r"|(?<!because )\byou(?: were| have been|['’]ve been) (?:assigned|mentioned|added as an? (?:reviewer|approver))\b"
    r"|\byour (?:review|approval|signature) (?:is|was|has been) (?:requested|required|needed)\b"
)
_BEFORE_A_NAME = re.compile(r"(?:@|\b(?:re)?assigned\b[^\n]{0,100}\bto:? |\breview (?:requested )?from )$")


def calls_on_the_owner(text: str, names: Iterable[str] = ()) -> bool:
    """It assigns or mentions them, or asks for their review. Only its opening counts: a footer says so every time."""
    opening = text[:_OPENING].casefold()
    return bool(_CALLS_ON_YOU.search(opening)) or any(
        _BEFORE_A_NAME.search(opening, 0, found.start())
        for name in map(str.casefold, names)
        if name and name in opening
        for found in re.finditer(rf"{re.escape(name)}\b", opening)
    )

"""Questions about when the owner meets someone. The calendar answers them, with no judge."""

import re
from itertools import islice

from steward.evidence.calendar import finding
from steward.evidence.calendar.meetings import Calendar, Meeting
from steward.recall.answers.answer import Answer
from steward.store.home import Home

_MOST_LOOKED_AT = 50
_MEET = r"(?:meet(?:ing)?|see(?:ing)?|speak(?:ing)?|talk(?:ing)?|catch(?:ing)? up)(?: with| to)?"
_MEETING = r"(?:meeting|call|appointment|catch-?up|sync|1:1|1-1|one[ -]on[ -]one|one[ -]to[ -]one)"
_WHEN = r"(?:when|what time)"
_WHO = r"(?P<who>[^?]{1,80}?)"
_NEXT = (
    rf"{_WHEN} (?:do|am|will|shall) i(?: be)?(?: next)?(?: due to| going to)? {_MEET} {_WHO}(?: next| again)?",
    rf"{_WHEN}(?: is|'s| do i have) (?:my|our|the|a)(?: next)? {_MEETING} with {_WHO}",
    rf"(?:when|what)(?: is|'s) my next {_MEETING}(?P<who>)",
)
_LAST = (
    rf"when did i(?: last)? {_MEET} {_WHO}(?: last)?",
    rf"when was (?:my|our|the) (?:last|latest|previous) {_MEETING} with {_WHO}",
)


def answer_from_calendar(home: Home, question: str) -> Answer | None:
    """None when it is no such question, or the calendar has no such meeting: the messages may still speak of one."""
    text = question.casefold().replace("’", "'").rstrip("?.! ")
    form, asked = next(((each, m) for each in (*_NEXT, *_LAST) if (m := re.fullmatch(each, text))), ("", None))
    if asked is None:
        return None
    who, calendar, now = asked["who"], Calendar(home), home.now()

    def fits(meeting: Meeting) -> bool:
        return bool(finding.people_called(meeting, who)) if who else not meeting.all_day and meeting.start >= now

    if form in _LAST:
        found = list(islice(filter(fits, finding.past(calendar, now)), 1))
    else:
        found = list(islice(finding.coming(calendar, now, fits), _MOST_LOOKED_AT if who else 1))
    # A first name may be that of several people.
    firsts: dict[str, Meeting] = {}
    for meeting in found:
        for address in finding.people_called(meeting, who) if who else [""]:
            firsts.setdefault(address, meeting)
    if not firsts:
        return None
    return Answer(
        " ".join(_sentence(meeting, address) for address, meeting in firsts.items()),
        sources=tuple(dict.fromkeys(ref for each in firsts.values() for ref in (each.ref, *each.sources))),
        answered_by="calendar",
        outcome="answered",
    )


def _sentence(meeting: Meeting, address: str) -> str:
    person = "".join(f" with {each.name}" for each in meeting.people if each.address == address)
    unanswered = " You have not answered the invitation." * (meeting.answer == "unanswered")
    return f"“{meeting.title}”{person}: {finding.described(meeting)}.{unanswered}"

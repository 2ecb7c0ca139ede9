"""The day after which an item is moot: its event is over, or it is of a kind that does not keep."""

from datetime import date, datetime, timedelta

from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.conversation import Turn
from steward_agent.triage.deadlines import deadline_in
from steward_agent.triage.vocabulary import attending
from steward_agent.triage.vocabulary.asking import LET_ME_KNOW
from steward_agent.triage.vocabulary.verbs import PLAIN_VERBS, SENDING_VERBS
from steward_agent.triage.vocabulary.wording import REPLY_PREFIX
from steward_protocol.language.dates import find_dates
from steward_protocol.language.words import words
from steward_protocol.triage import Kind

FURTHEST = timedelta(days=366)
LONGEST_OCCASION = timedelta(days=31)
ERRAND_KEEPS = timedelta(days=7)
GRACE = timedelta(days=3)
_WORK_VERBS = (PLAIN_VERBS | SENDING_VERBS | {"check", "draft", "file", "review", "update"}) - attending.VERBS


def last_useful_day(kind: Kind, act: Act, turn: Turn, due: date | None) -> date | None:
    """Printing, ringing back and fixing a time leave no trace in mail, nor does doing what a circular says.

    Comments are no use once a draft is out.
    """
    if day := occasion_of(act, turn):
        return day
    today = _today(turn.message.at)
    if due and kind == "ask" and turn.is_a_circular:
        return due + GRACE
    if not today or not (_is_an_errand(act) or _invites_comments(act, due) or _seeks_a_talk(act)):
        return None
    if kind == "waiting" and first_word(act.words) in attending.DONE_AT_ONCE:
        return due or _next_working_day(today)
    return due + GRACE if due else (_last_day([act.words], turn.message.at) or today) + ERRAND_KEEPS


def _is_an_errand(act: Act) -> bool:
    """Not when it is a step of more work, as in "print, sign and return it" or "ring me once you have read it"."""
    is_small = attending.CLERICAL.match(act.words) or attending.GETTING_IN_TOUCH.match(act.words)
    return bool(is_small) and not attending.MORE_WORK.search(act.sentence.text)


def _seeks_a_talk(act: Act) -> bool:
    if act.force:
        return bool(attending.FINDING_A_TIME.search(act.words))
    return any(each.search(act.sentence.text) for each in (attending.FINDING_A_TIME, attending.TALKING_IT_OVER))


def _invites_comments(act: Act, due: date | None) -> bool:
    """Without a date, only "send me any changes" does: saying nothing answers it."""
    if due:
        return act.form != "promise" and bool(attending.COMMENTS.search(act.words))
    return act.form == "request" and first_word(act.words) in SENDING_VERBS and bool(attending.IF_ANY.search(act.words))


def occasion_of(act: Act, turn: Turn) -> date | None:
    """Work that is merely due on a day has none: it can still be done late."""
    at, sentence = turn.message.at, act.sentence.text
    is_work = act.form != "question" and first_word(act.words) in _WORK_VERBS
    is_presence = attending.ANSWERS_AN_INVITATION.search(act.words) or (
        not is_work and attending.PRESENCE.search(attending.NOT_PRESENCE.sub("", act.words))
    )
    is_presence = is_presence or (
        (not is_work or LET_ME_KNOW.match(act.words)) and attending.WHETHER_A_TIME_SUITS.search(sentence)
    )
    is_presence = is_presence or (not act.force and attending.TALKING_IT_OVER.search(sentence))
    is_for_an_event = attending.BEFORE_AN_EVENT.search(sentence) or (
        attending.FOR_AN_EVENT.search(sentence) and not attending.LOOKS_BACK.search(sentence)
    )
    is_a_call = not is_work and attending.CALL.search(act.words) and attending.AT_THE_CLOCK.search(sentence)
    if not is_work and attending.RIGHT_NOW.search(act.words):
        return _last_day([sentence], at) or _today(at)
    if not (is_presence or is_a_call or is_for_an_event):
        return None if is_work or act.form == "promise" else _day_of_its_meeting(turn)
    if day := _last_day([sentence], at):
        return day
    around = [turn.message.subject[:300], *(each.text for each in turn.sentences[:12])]
    around += attending.WHEN_LINE.findall(turn.message.forwarded)
    return _last_day(around, at) or (_today(at) if attending.AT_THE_CLOCK.search(sentence) and turn.roll.chat else None)


def _day_of_its_meeting(turn: Turn) -> date | None:
    """A mail that is an invitation, or has a meeting and its day for a subject, is about that meeting."""
    message = turn.message
    if message.venue != "mail":
        return None
    texts, subject = attending.WHEN_LINE.findall(message.text[:500]), message.subject[:300]
    # A reply keeps its subject's "tomorrow" when the day has changed, and "today's meeting" may be over already.
    is_new = not (turn.exchange or message.parent or REPLY_PREFIX.match(subject))
    is_today = _last_day([subject], message.at) == message.at.date()
    is_to_come = not attending.LOOKS_BACK.search(subject) and (not is_today or "for" in words(subject))
    if is_new and is_to_come and attending.EVENT.search(subject):
        texts.append(subject)
    return _last_day(texts, message.at)


def _last_day(texts: list[str], at: datetime) -> date | None:
    """The latest coming day that the texts name, but for a day by which a reply is wanted."""
    days = []
    for text in texts:
        deadline = deadline_in(text, at)
        for mention in find_dates(text, at):
            is_a_limit = deadline and deadline.firm and mention.text in deadline.words
            day = max(mention.last, mention.alternative or mention.last)
            is_a_season = mention.last - mention.first > LONGEST_OCCASION
            if not is_a_limit and not is_a_season and timedelta() <= day - at.date() <= FURTHEST and _today(at):
                days.append(day)
    return max(days, default=None)


def _next_working_day(day: date) -> date:
    return day + timedelta(days={4: 3, 5: 2}.get(day.weekday(), 1))


def _today(at: datetime) -> date | None:
    """None for a message whose own date is not to be believed."""
    return at.date() if 1970 <= at.year < 2198 else None

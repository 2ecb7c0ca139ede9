"""Days on which something is planned, or happened."""

import re
from datetime import datetime, timedelta

from steward_agent.memory.clause import FORMER, THE_PROJECT, WHOLE_PROJECT, Clause, Reading, about, phrases
from steward_agent.memory.topics import is_generic, object_of
from steward_protocol.language.dates import DateMention, find_dates, has_a_month_or_digit
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import STOP_WORDS, words
from steward_protocol.memory import MAX_TOPIC

_MOST_WORDS_BETWEEN = 4
_SCHEDULES = phrases(
    r"(?:re)?scheduled|booked|planned|set for|slated|pencill?ed|due"
    r"|(?:(?<=is )|(?<=are )|(?<=now ))expected|target(?:ed|ing)|down for"
    r"|confirmed(?= for| \w+ for)|(?<=will be )(?:delivered|published|released|held|ready"
    r"|filed|submitted|signed|completed)"
    r"|(?:(?<=to )|(?<=ll ))(?:move|push|postpone|delay|reschedule|bring forward)"
    r"|locked(?: in)?|mov(?:ed|es|ing)|push(?:ed|ing)|slip(?:ped|s|ping)|postponed|delayed|brought forward"
    r"|pulled (?:in|forward)|ships?|launch(?:es|(?<=ll launch))|lands|arrives|goes live|kicks off|takes place"
    r"|takes? effect|(?:is|be|becomes?) effective"
    r"|(?P<end>starts|begins|ends|expires|renews|opens|closes|(?<=will )(?:start|begin|end|expire|close))"
)
_LINKS_A_DATE = Phrases(r"(?:\b(?:is|are|will be)|['’]s|:)(?: now| still)?(?: on)?(?: the)? $")
_OFFERS_A_DATE = Phrases(r"\b(?:with|offered|confirmed|gave us)(?: the)? $")
_HAPPENED = phrases(r"took place|happened|was held|went live|launched|shipped|opened|started|finished")
_DENIED = Phrases(r"(?:n['’]t|\bnot|\bno longer|\b(?:was|were)(?! (?:moved|pushed))) (?:\w+ )?$")
_WE = Phrases(
    r"(?:I|we)(?:['’]ve| have| are|['’]m| am|['’]re|['’]ll| will)?(?: (?:had|have|going|decided|agreed) to)? "
)
_MOVES_TO = Phrases(r"\b(?:mov|push|postpon|delay|reschedul|bring|brought)\w* .{0,80}\b(?:to|until) ")
_A_STRETCH = Phrases(r"\b(?:weeks? (?:of|beginning|ending)|after|since|through|dated|as of) (?:\w+day,? )?$")
_AWAY = phrases(
    r"(?:i'm|i am|i'll be|i will be) (?:away|out|off|on (?:leave|holiday|vacation))|time off|days off"
    r"|out of (?:the )?office|(?:taking|on) leave"
)
_NOT_THE_WRITER = Phrases(r"\b(?:you|your|he|his|she|her|they|their|who|is|are)\b|\w['’]s |\w will ")
_THE_WRITER = re.compile(r"\b(?:I|my)\b(?: will)?", re.IGNORECASE)
_A_BODY = phrases(r"(?:group|team|committee|board|commission|council|department)$")


def read_date(clause: Clause) -> Reading | None:
    if not has_a_month_or_digit(clause.text):
        return None
    happened = _HAPPENED.search(clause.text)
    for mention in find_dates(clause.text, clause.at, "past" if happened else "future"):
        before, after = clause.text[: mention.start], clause.text[mention.end :]
        is_its_day = _is_a_fixed_day(mention, clause.at) and not (FORMER.search(before) or _A_STRETCH.search(before))
        if is_its_day and (topic := _what_is_dated(clause, before, after)):
            # What is planned for today, or a meeting tomorrow, is over before anyone looks it up.
            is_soon = 0 <= (mention.first - clause.at.date()).days <= (1 if _is_a_meeting(topic) else 0)
            reading = Reading("date", topic[:MAX_TOPIC], mention.first.isoformat(), planned=not happened)
            return None if is_soon and not happened else reading
    return None


def _is_a_meeting(topic: str) -> bool:
    return is_generic(topic.rpartition(" ")[2])


def moves_a_date(clause: Clause) -> bool:
    return bool(_MOVES_TO.search(clause.text))


def may_tell_of_absence(text: str) -> bool:
    """If not, none of its sentences does."""
    return _AWAY.sieve.passes(text)


def read_absence(clause: Clause) -> Reading | None:
    """When the writer will be away."""
    away = _AWAY.search(clause.text)
    if away and _is_of_the_writer(clause.text[: away.end()]):
        for mention in find_dates(clause.text, clause.at):
            if any(map(str.isdigit, mention.text)) and not mention.ambiguous and mention.first > clause.at.date():
                return Reading("date", f"time off in {mention.first:%B}", mention.first.isoformat(), planned=True)
    return None


def _is_of_the_writer(opening: str) -> bool:
    """Nobody else is named after the last "I". "On leave from 3 May", with no subject, is the writer too."""
    return not _NOT_THE_WRITER.search(_THE_WRITER.split(opening)[-1])


def _what_is_dated(clause: Clause, before: str, after: str) -> str:
    cue = _SCHEDULES.search(before) or _HAPPENED.search(before) or _LINKS_A_DATE.search(before)
    if cue is None:
        offered = _OFFERS_A_DATE.search(before) and after.startswith(" for ")
        return object_of(after.removeprefix(" for "), clause.people) if offered else ""
    subject, between = before[: cue.start()], before[cue.end() :]
    if re.search(r"\b(?:wants?|like|needs?|tried|trying|refused?|asked|not) to $", subject):
        return ""
    if _DENIED.search(subject) and not re.match(r"mov|push|resched|postp|delay|brought", cue[0]):
        return ""
    if re.match(r" (?:(?:the|an?|our) [^\W\d]+ |\w+ for $)", between) or _WE.fullmatch(subject):
        return object_of(between, clause.people)
    if len([word for word in words(between) if word.isalpha() and word not in STOP_WORDS]) > _MOST_WORDS_BETWEEN:
        return ""
    # When a thing starts and when it ends are two facts.
    topic, end = about(clause, subject), cue.groupdict().get("end")
    if THE_PROJECT.fullmatch(subject):
        topic = "launch" if re.match(r"launch|ship|goes live|went live", cue[0], re.IGNORECASE) else WHOLE_PROJECT
    # People have no date. Their meeting has.
    if topic and between.startswith(" to meet "):
        return f"{topic} meeting"
    if _A_BODY.search(topic):
        return ""
    return f"{topic} {end}" if topic and end else topic


def _is_a_fixed_day(mention: DateMention, at: datetime) -> bool:
    """ "Friday" and "tomorrow" are for the list of obligations. They would be stale here within the week."""
    named = mention.explicit or any(character.isdigit() for character in mention.text)
    return (
        named and mention.first == mention.last and not mention.ambiguous and mention.first > at.date() - timedelta(400)
    )

"""Short, verb-first titles, worded for the owner to read."""

import re

from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.antecedents import with_its_object
from steward_agent.triage.conversation import Turn
from steward_agent.triage.deadlines import Deadline
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary.asking import ASKS_FOR_NEWS, LET_ME_KNOW, SMALL_TALK, TO_EVERYONE
from steward_agent.triage.vocabulary.needing import RESPONSE_VERBS
from steward_agent.triage.vocabulary.openings import HONORIFICS
from steward_agent.triage.vocabulary.verbs import FINITE_VERBS, MODALS, OBJECT_OPENERS, VERBS
from steward_agent.triage.vocabulary.wording import ASIDE, COURTESY, NEW_THOUGHT, REPLY_PREFIX, TAKES_A_QUESTION
from steward_protocol.language.words import STOP_WORDS, words
from steward_protocol.messages import Party
from steward_protocol.triage import MAX_TITLE, Kind

LONGEST = 80
LONGEST_SUBJECT = 44
LONGEST_NAME = 24

_BREAK = re.compile(r"[;—]|: | [–-]{1,2} | \(|[?!]|\.\.\.|\.$")
_ASKING_WORDS = {"if", "what", "whether", "which"}
_POINTERS = {"it", "that", "this", "them", "those", "these", "him", "her", "one"}
_TAKE_A_TOPIC = {"chase", "deal with", "help with", "look into"}
_LINK = re.compile(r"<?https?://\S+")
_PRONOUN = re.compile(r"(?<![\w'-])(?:i|me|my|myself|you|your|us)(?:'\w+)?(?![\w-])(?=(?: ([\w']+))?)", re.IGNORECASE)


def short_name(party: Party) -> str:
    """What one would call the person: "Sam" for "Sam Lee" or "Lee, Sam", and "Dr Lee" for "Dr Lee"."""
    name = party.name.strip("\"' ") or party.id
    parts = name.split("@")[0].rpartition(",")[2].split() or name.split() or ["them"]
    if parts[0].lower().rstrip(".") in HONORIFICS | {"the"}:
        return f"{parts[0]} {parts[-1]}"[:LONGEST_NAME]
    return parts[0][:LONGEST_NAME]


def title(kind: Kind, act: Act, turn: Turn, other: str, deadline: Deadline | None) -> str:
    """`other` is what to call the other party, or empty when it is a whole room."""
    gist = _gist(act, deadline)
    gist = _with_capitals(gist if act.form == "question" else with_its_object(gist, act, turn), turn)
    if news := ASKS_FOR_NEWS.match(gist):
        about = gist[news.end() :].strip()
        line = _as_a_task(f"update me on {about}", kind, other) if kind == "ask" else f"Get an update on {about}"
    elif act.form == "question":
        line = f"{'Answer' if kind == 'ask' else 'Hear from'} {other}: {gist}?" if other else f"Find out: {gist}?"
    elif kind == "waiting":
        line = _as_awaited(gist, other or ("everyone" if TO_EVERYONE.search(act.sentence.text) else "someone"))
    else:
        line = _as_a_task(gist, kind, other)
    line = _shortened(line, LONGEST)
    if _is_vague(gist, turn) and (subject := _subject(act, turn)) and subject.lower() not in line.lower():
        verbs = _TAKE_A_TOPIC.union(RESPONSE_VERBS.values() if turn.message.venue == "mail" else ())
        is_a_bare_verb = line.removesuffix(" it") in verbs
        line = f"{line.removesuffix(' it')}: {subject}" if is_a_bare_verb else f"{line} (re: {subject})"
    if deadline and deadline.day is None:
        line = f"{line} ({deadline.words}: which date?)"
    return (line[:1].upper() + line[1:])[:MAX_TITLE]


def _gist(act: Act, deadline: Deadline | None) -> str:
    """The act's own words, without its date, its courtesies, or the reasons that follow it."""
    text = _LINK.sub("the link", act.words)
    text = re.sub(r"(?i)^revert\b(?= by| to (?:me|us|you)|\W*$)", "reply", _BREAK.split(text)[0] or text)
    text = re.sub(r"(?i)^have (?=.*\b(?:ready|over|to you)\b)", "get ", text)
    if act.form != "question":
        if deadline:
            text = text.replace(f" {deadline.words}", "", 1)
        text = _before_the_aside(text)
    if thought := NEW_THOUGHT.search(text):
        text = text[: thought.start()]
    text = " ".join(COURTESY.sub("", text).split()).replace(" ,", ",").strip(" ,.:")
    text = re.sub(r"^[Rr]svp", "RSVP", re.sub(r" (?:or|and|by|until)$", "", text)) or act.words
    if text.isupper() and " " in text:
        return text.lower()
    return text if text[1:2].isupper() or text.startswith("I ") else text[:1].lower() + text[1:]


def _with_capitals(text: str, turn: Turn) -> str:
    names = (turn.roll.known - VERBS - STOP_WORDS if turn.roll.chat else set()) | {"i"}
    return re.sub(r"\b[a-z]+\b(?![.@]\w)", lambda word: word[0].title() if word[0] in names else word[0], text)


def _before_the_aside(text: str) -> str:
    for aside in ASIDE.finditer(text):
        head = text[: aside.start()].rstrip()
        if head and not (
            aside[0].lower() in _ASKING_WORDS | {"when", "once", "as soon as"} and TAKES_A_QUESTION.search(head)
        ):
            return head
    return text


def _as_awaited(gist: str, other: str) -> str:
    swaps = {"me": "you", "my": "your", "i": "you", "myself": "yourself", "you": "they", "your": "their"}
    task = _PRONOUN.sub(lambda found: _swapped(found, swaps), gist)
    if LET_ME_KNOW.match(gist):
        what = re.sub(r"^(?:let \w+ know|\w+(?: you| us)?)", "", task).strip()
        return f"Hear from {other} {'on ' if first_word(what) in OBJECT_OPENERS - _ASKING_WORDS else ''}{what}".strip()
    if prohibition := re.match(r"(?:don't|do not) ", task):
        return f"Get {other} not to {task[prohibition.end() :]}"
    if wanted := re.match(r"(?:get|send|give) you ((?:a|an|the) .{1,40})$", task):
        return f"Get {wanted[1]} from {other}"
    if gist in {"deal with it", "reply about it"}:
        return f"Hear back from {other}"
    task = re.sub(r"^provide ", "send ", task)
    return f"Have {other} {task}" if task.startswith("get ") else f"Get {other} to {task}"


def _as_a_task(gist: str, kind: Kind, other: str) -> str:
    name, whose = (other, f"{other}'s") if other else ("them", "their")
    if kind == "ask":
        if told := LET_ME_KNOW.match(gist):
            rest = gist[told.end() :]
            gist = f"tell me{rest}" if len(words(rest)) > 2 or first_word(rest.strip()) == "your" else "reply to me"
        gist = re.sub(r"^provide (?=\S)", "send me ", gist)
        swaps = {"me": name, "us": name, "my": whose, "i": "they", "myself": "themselves"}
    else:
        swaps = {"you": "they", "your": whose, "my": "your", "me": "you", "i": "you", "myself": "yourself"}
    head, named, tail = _PRONOUN.sub(lambda found: _swapped(found, swaps, name), gist).partition(f" {name} ")
    return head + named + tail.replace(f" {name} ", " them ").replace(whose, "their")


def _swapped(found: re.Match[str], swaps: dict[str, str], name: str = "them") -> str:
    """The pronoun as the owner would read it. "You" becomes "they" before a verb, and the name elsewhere."""
    pronoun, _, contraction = found[0].lower().partition("'")
    if pronoun not in swaps:
        return found[0]
    if contraction:
        return f"{swaps[pronoun]}'{'re' if contraction == 'm' else contraction}"
    following = (found[1] or "").lower()
    is_subject = following in FINITE_VERBS | MODALS | {"need", "want", "think", "asked", "sent", "prefer", "requested"}
    return name if pronoun == "you" and not is_subject else swaps[pronoun]


def _is_vague(gist: str, turn: Turn) -> bool:
    """It names nothing, or little and leans on an "it"."""
    named = things(re.sub(r"\d", "", gist.partition(" ")[2])) - turn.roll.known
    object_is_a_pronoun = words(gist)[1:2] in (["it"], ["them"])
    return not named or (len(named) <= 1 + object_is_a_pronoun and not _POINTERS.isdisjoint(words(gist)))


def _subject(act: Act, turn: Turn) -> str:
    """What the talk is about: a mail's subject, or the first telling sentence of the message or its exchange."""
    message = turn.message
    if message.venue == "mail" and (subject := " ".join(REPLY_PREFIX.sub("", message.subject[:300]).split())):
        return _shortened(subject, LONGEST_SUBJECT)
    remarks = [
        _BREAK.split(_LINK.sub("", clause.text))[0].split(", ")[0].strip()
        for source in (*turn.exchange[:1], turn, *turn.exchange[1:])
        for sentence in source.sentences[:3]
        for clause in sentence.clauses[:2]
        if not SMALL_TALK.search(clause.text)
    ]
    others = [text for text in remarks if act.words[:12].rstrip(".?") not in text]
    telling = (text for least in (3, 2) for text in others if len(things(text)) >= least)
    return _shortened(next(telling, ""), LONGEST_SUBJECT)


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    if (pause := max(text.rfind(mark, 0, limit) for mark in (", ", " and ", " before "))) > limit // 2:
        return text[:pause].rstrip(",") + "…"
    kept = text[:limit].split()[:-1] or [text[: limit - 1]]
    while len(kept) > 2 and first_word(kept[-1]) in STOP_WORDS:
        kept.pop()
    return " ".join(kept).rstrip(",") + "…"

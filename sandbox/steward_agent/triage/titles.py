"""Short, verb-first titles that make sense without the message."""

import re

from steward_agent.triage import notices
from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.antecedents import noun_phrases, person_meant, remark_near, subject_of, thing_meant
from steward_agent.triage.audience import Listener
from steward_agent.triage.conversation import Turn
from steward_agent.triage.deadlines import Deadline, sets_a_deadline
from steward_agent.triage.gists import cut_to, gist_of, plain
from steward_agent.triage.short_names import is_a_role, short_name
from steward_agent.triage.topics import things
from steward_agent.triage.viewpoint import as_a_task, as_awaited
from steward_agent.triage.vocabulary.asking import ASKS_FOR_NEWS, TO_EVERYONE
from steward_agent.triage.vocabulary.cues import FIRST_PERSON
from steward_agent.triage.vocabulary.replying import CONTACT_VERBS
from steward_agent.triage.vocabulary.verbs import FINITE_VERBS, VERBS
from steward_agent.triage.vocabulary.wording import NEEDS_A_TOPIC
from steward_protocol.language.words import STOP_WORDS, words
from steward_protocol.triage import MAX_TITLE, Kind

MOST_WORDS = 14

_POINTER = re.compile(
    r"(?i)(?<![\w'-])(?:it|them|him|(?:her|th(?:is|at|ese|ose)(?: one)?)"
    r"(?=\W*$|,| (?:a|an|and|as|the|to|for|with|by|on|in|at|or|off|over|out|up|back"
    r"|is|are|was|something|what|know)\b))(?![\w'-])"
)
_OPENS_A_CLAUSE = re.compile(r"(?i)\b(?:if|whether|that|what|which|who|when|where|why|how|sure|know|you|we|they|i)\b")
_JOINS_A_CLAUSE = re.compile(r" (?:the|is|are|was)\b")
_OPENS_A_QUESTION = re.compile(
    r"(?i)(?:wh(?:at|en|ere|ich|o|om|ose|y)|how|any\w*|am|are|is|was|were|do|does|did|ha(?:s|ve|d)|can|could|may|shall"
    r"|should|will|won't|would|you)(?:n?'t|'s)?\b"
)
_ENDS_BEFORE_A_PERSON = re.compile(
    r"\b(?:ask|call|contact|email|have|let|message|phone|ping|remind|ring|tell|text|thank|to|with) $"
)
_BETWEEN_CLAUSES = re.compile(r"[,;:] | [-–—] |[()]| (?:and|but|so|before|because) (?=(?:I|we|you|it|they|his|her)\b)")
_MEANT = "\0"
"""Holds the place of what a pronoun stands for, so that its words are not reworded with the rest."""
_VERBS_AMONG_STOP_WORDS = {"be", "do", "don't", "get", "have", "let"}
_BEFORE_AN_OBJECT = {"assist": " with", "help": " with", "proceed": " with", "look": " at", "think": " about"}
_ONLY_A_REPLY = re.compile(
    r"(?i)(?:deal with|reply about) it$|do (?:so|the same|likewise)$"
    r"|(?:let \w+ know|advise|re(?:ply|spond)(?: back)?(?: (?:by|via) \S+)?)$"
)


def title(kind: Kind, act: Act, turn: Turn, other: Listener, deadline: Deadline | None) -> str:
    name = short_name(other.party, turn.message.text) if other.party else other.name
    gist = _with_capitals(gist_of(act, deadline), turn)
    if news := ASKS_FOR_NEWS.match(gist):
        line = _news(kind, gist[news.end() :].strip(), name)
    elif act.form == "question":
        line = _question(kind, gist, turn, name)
    else:
        is_a_person = other.party and not (is_a_role(other.party) or turn.message.automatic or turn.message.bulk)
        is_for_them = is_a_person and kind != "waiting" and not turn.is_a_circular
        line = _task(kind, gist, act, turn, name, credit=name if is_for_them else "")
    if kind == "ask" and turn.message.automatic:
        line = _notice(line, gist, act, turn)
    line = line or _by_subject(kind, gist, act, turn, name)
    doubt = f" ({deadline.words}: which date?)" if deadline and deadline.day is None else ""
    line = cut_to(line, max(MOST_WORDS - len(doubt.split()), 4)) + doubt
    while len(line) > MAX_TITLE and len(line.split()) > 4:
        line = cut_to(line, len(line.split()) - 1)
    return (line[:1].upper() + line[1:])[:MAX_TITLE]


def _notice(line: str, gist: str, act: Act, turn: Turn) -> str:
    """A tool's subject names the work better than a sentence that only points to it. Its questions are a person's."""
    task = notices.task_of(turn, act.sentence.text)
    if task and act.form == "question" and not _POINTER.search(gist):
        return next(filter(_fits, [f"{task}: {gist}?", f"Answer the comment: {gist}?"]), task)
    names_its_own_work = act.form != "question" and line and len(things(gist)) >= 2
    return line if names_its_own_work else task or line


def _news(kind: Kind, about: str, name: str) -> str:
    if _POINTER.search(about) or not things(about):
        return ""
    if kind == "ask":
        return as_a_task(f"update me on {about}", kind, name)
    return f"Get an update from {name} on {about}" if name else f"Get an update on {about}"


def _question(kind: Kind, gist: str, turn: Turn, name: str) -> str:
    """The question itself, when it is short and stands alone. Otherwise empty."""
    named = things(gist) - turn.roll.known
    leans_on_context = _POINTER.search(gist) or {"he", "she", "they"}.intersection(words(gist))
    if not named or (leans_on_context and (subject_of(turn) or len(named) < 2)):
        return ""
    if subject_of(turn) and not _OPENS_A_QUESTION.match(gist):
        return ""
    opening = f"{'Answer' if kind == 'ask' else 'Hear from'} {name}" if name else "Find out"
    subject = _missing_subject(gist, turn)
    about = f"{opening} about {subject}" if subject else opening
    lines = [f"{about}: {gist}?"]
    if len(named) > 2:
        lines.append(f"{opening}: {gist}?")
    # The "we" of "should we…" opens no further clause, so the question's first words are left out of the cutting.
    said = gist.split()
    rest = cut_to(" ".join(said[2:]), max(MOST_WORDS - len(about.split()) - 2, 4), least_words=4)
    shortened = " ".join([*said[:2], rest])
    if not shortened.endswith("…") and len(things(shortened) - turn.roll.known) >= 2 - bool(subject):
        lines.append(f"{about}: {shortened}…?")
    return next(filter(_fits, lines), "")


def _task(kind: Kind, gist: str, act: Act, turn: Turn, name: str, *, credit: str) -> str:
    """What is to be done, to what and for whom. Empty when the words do not make a task that stands alone."""
    if not _reads_as_a_task(gist) or _ONLY_A_REPLY.match(gist):
        return ""
    gist, meant = _without_pointers(gist, act, turn)
    if not gist:
        return ""
    if kind == "waiting":
        line = as_awaited(gist, name or ("everyone" if TO_EVERYONE.search(act.sentence.text) else "someone"))
    else:
        line = as_a_task(gist, kind, name)
    line = line.replace(_MEANT, meant)
    names_nothing = not things(gist.partition(" ")[2].replace(_MEANT, meant)) - turn.roll.known
    subject = _missing_subject(line, turn) or (_quoted(remark_near(act, turn)) if names_nothing else "")
    if subject and len(gist.split()) == 1 and first_word(gist) not in CONTACT_VERBS:
        joint = _BEFORE_AN_OBJECT.get(first_word(gist), "")
        line, subject = f"{line}{joint} {_quoted(subject)}", ""
    elif names_nothing and not subject and len(gist.split()) == 1 and name:
        line = f"{line} {name}'s message" if kind == "ask" else f"{line} your message"
    if subject and len(things(line)) <= 3 and not _fits(f"{line} on {subject}"):
        shortened = cut_to(line, MOST_WORDS - len(subject.split()) - 1, least_words=5 if kind == "waiting" else 3)
        line = line if shortened.endswith("…") else shortened
    line = cut_to(line, MOST_WORDS, least_words=6)
    if line.endswith("…") and subject_of(turn) and not things(subject_of(turn)) & things(line):
        return ""
    return _with_context(line, subject, credit)


def _without_pointers(gist: str, act: Act, turn: Turn) -> tuple[str, str]:
    """The gist with a place held for its first pronoun, and what that stands for. Empty when that is not known."""
    pointer = _POINTER.search(gist)
    if not pointer:
        copy = re.search(r"\b(?:a copy|copies)$", gist)
        meant = thing_meant("it", act, turn) if copy else ""
        return (f"{gist} of {_MEANT}", meant) if meant else (gist, "")
    before, after = gist[: pointer.start()], gist[pointer.end() :]
    pronoun = first_word(pointer[0])
    if pronoun == "that" and _JOINS_A_CLAUSE.match(after) and not _OPENS_A_CLAUSE.search(before):
        return gist, ""  # As in "note that the gate is shut".
    if pronoun in {"it", "them"} and noun_phrases(before):
        return gist, ""  # As in "fill in the form and return it".
    if pronoun in {"him", "her"}:
        person = person_meant(act, turn)
        return (f"{before}{person}{after}" if person else ""), ""
    if (pronoun == "them" and _ENDS_BEFORE_A_PERSON.search(before)) or gist.startswith("make it"):
        meant = ""
    else:
        meant = thing_meant(pronoun, act, turn) or _quoted(subject_of(turn))
    if not meant or _OPENS_A_CLAUSE.search(before.removeprefix("send you")):
        return "", ""
    if particle := re.match(r" (?:over|off|out|up|back)\b", after):
        before, after = f"{before}{particle[0].strip()} ", after[particle.end() :]
    return f"{before}{_MEANT}{after}", meant


def _with_context(line: str, subject: str, credit: str) -> str:
    """`line` with what it is about and whom it is for, as far as they fit."""
    said = words(line)
    for_whom = f" for {credit}" if credit and "for" not in said and not set(words(credit)) <= set(said) else ""
    if line.endswith("…") or _OPENS_A_CLAUSE.search(line.split("“")[0]):
        for_whom = ""
    if not subject:
        choices = [line + for_whom]
    elif said and said[-1] in NEEDS_A_TOPIC:
        joined = f"{line} {'about' if said[-1] == 'know' else 'on'} {subject}"
        choices = [joined + for_whom, joined]
    elif (
        len(said) <= 6 and "about" not in said and {"call", "meet", "talk", "ring", "phone", "ping"}.intersection(said)
    ):
        choices = [f"{line} about {subject}"]
    else:
        brief = cut_to(subject, max(MOST_WORDS - len(line.split()), 3), least_words=2)
        choices = [f"{line}{for_whom}: {subject}", f"{line}: {subject}", f"{line}: {brief}"]
    return next(filter(_fits, choices), line)


def _by_subject(kind: Kind, gist: str, act: Act, turn: Turn, name: str) -> str:
    """When the act's words make no good title: the other party, and what the talk is about."""
    verbs = {
        "ask": "Answer" if act.form == "question" else "Reply to",
        "waiting": "Hear from",
        "promise": "Get back to",
    }
    opening = f"{verbs[kind]} {name} about" if name else "Follow up on"
    if kind == "ask" and (turn.message.automatic or turn.message.bulk):
        opening = f"See to {name}'s" if name else "See to"
    elif kind == "ask" and name and turn.message.addressing == "broadcast" and _only_sets_a_date(act):
        opening = f"Act on {name}'s notice about"
    subject = subject_of(turn)
    phrases = (
        noun_phrases(plain(act.sentence.text)) if (act.force or not subject) and not opening.startswith("See") else []
    )
    phrase = max(phrases, key=lambda each: len(things(each)), default="")
    if len(things(phrase) - things(subject)) >= 2:
        is_enough = not subject or things(phrase) & things(subject) or not _fits(f"{opening} {phrase}: {subject}")
        return f"{opening} {phrase}" if is_enough else f"{opening} {phrase}: {subject}"
    if subject and (clause := _telling_clause(act, turn, subject)):
        line = f"See to “{clause}”" if opening.startswith("See") else f"{opening} {subject}: “{clause}”"
        if _fits(line):
            return line
    own = gist if act.form == "question" else plain(act.sentence.point).rstrip(".?!") or gist
    if about := subject or (remark_near(act, turn) if len(things(own)) < 2 or _POINTER.search(own) else ""):
        return f"{opening} {_quoted(about)}"
    own = cut_to(own, MOST_WORDS - len(opening.split()), least_words=8) + ("?" if act.form == "question" else "")
    return f"{opening.removesuffix(' about')}: {own}"


def _telling_clause(act: Act, turn: Turn, subject: str) -> str:
    """The longest clause of the act's sentence, if it stands alone and adds to the subject."""
    known = things(subject) | turn.roll.known
    said = plain(act.sentence.point)
    main = max(_BETWEEN_CLAUSES.split(said), key=len).strip(" .!")
    is_most_of_it = len(main.split()) >= 5 and 5 * len(main) >= 2 * len(said)
    stands_alone = not _POINTER.search(main) and {"he", "she", "they"}.isdisjoint(words(main))
    return main if is_most_of_it and stands_alone and len(things(main) - known) >= 2 else ""


def _only_sets_a_date(act: Act) -> bool:
    is_impersonal = FIRST_PERSON.isdisjoint(words(act.sentence.text))
    return not act.force and act.form == "request" and is_impersonal and sets_a_deadline(act.sentence.text)


def _missing_subject(line: str, turn: Turn) -> str:
    """The mail's subject, if it says what `line` does not."""
    subject = subject_of(turn)
    named, said = things(subject) - turn.roll.known, things(line) - turn.roll.known
    is_covered = len(named & said) >= min(2, len(named)) or (len(said) > 3 and named & said)
    return "" if is_covered else subject


def _reads_as_a_task(gist: str) -> bool:
    """It opens with what may be a verb, and is not a statement."""
    verb = first_word(gist)
    if verb in STOP_WORDS - _VERBS_AMONG_STOP_WORDS or not verb[:1].isalpha():
        return False
    is_inflected = verb not in VERBS and verb.endswith(("ing", "ed", "s")) and not verb.endswith("ss")
    main_clause = _OPENS_A_CLAUSE.split(gist.partition(" ")[2])[0]
    return not is_inflected and (FINITE_VERBS - {"have", "may", "needs"}).isdisjoint(words(main_clause))


def _with_capitals(text: str, turn: Turn) -> str:
    names = (turn.roll.known - VERBS - STOP_WORDS if turn.roll.chat else set()) | {"i"}
    return re.sub(r"\b[a-z]+\b(?![.@]\w)", lambda word: word[0].title() if word[0] in names else word[0], text)


def _quoted(text: str) -> str:
    return f"“{text.strip('“”')}”" if text else ""


def _fits(line: str) -> bool:
    return len(line.split()) <= MOST_WORDS and len(line) <= MAX_TITLE

"""Decisions, blockers, progress, and who is in charge."""

import re

from steward_agent.memory.amounts import MONEY
from steward_agent.memory.clause import COPULA, THE_PROJECT, WHOLE_PROJECT, Clause, Reading, phrases
from steward_agent.memory.topics import identifiers, object_of, subject_of
from steward_protocol.language.patterns import Cued, Phrases
from steward_protocol.language.words import STOP_WORDS, word_set
from steward_protocol.memory import MAX_TOPIC, ClaimKind

_DECIDED = phrases(
    r"approved|authori[sz]ed(?! to)|rejected|declined|signed off|cancell?ed|awarded|green-?lit"
    r"|vetoed|turned down|called off"
)
_DECIDES = phrases(
    r"(?:we|i)(?:'ve| have)? (?:decided|agreed(?! with)|chosen|chose|settled)(?: (?:not to|to|on|that|against))?"
    r"|(?:we|i)(?:'re|'m| are| am|'ll| will) (?:going|go|sticking|stick) with"
    r"|(?<!who )(?<!that )(?:has|have) (?:decided|agreed) (?:not )?to"
    r"|we went with|let's (?:go with|drop(?= the))|(?:final )?decision(?: is|:)"
    r"|(?:i am |i'm |^)(?:approving|authori[sz]ing|rejecting)|(?:we|i) (?:approved?|authori[sz]ed?|rejected|cancell?ed)"
    r"|(?:we're|we are) [a-z]+ing(?=.{1,80} (?:rather than|instead of))"
)
_BLOCKED = phrases(
    r"(?<!\ba )(?<!the )(?:blocked|stalled|halted|suspended|failed)|on hold|held up|(?:is|are|has|have) stopped|fails"
    r"|(?:is|are) holding up(?! well| fine)|(?:is|are) stuck(?! in| at| behind)"
    r"|still (?:outstanding|pending|open|waiting|missing|under review|in review)"
    r"|(?:is|are) (?:overdue|at risk|failing)"
    r"|(?:hasn't|haven't|has not|have not) (?:yet )?been (?:issued|approved|signed|delivered|received|released|paid)"
)
_BLOCKS = phrases(
    r"still (?:waiting|blocked) (?:on|for)|(?:still nothing|no word|no news|nothing yet) (?:yet )?(?:on|about)"
    r"|blocker(?: is|:)|(?:can't|cannot) (?:proceed|start|ship|continue|launch)"
    r"(?: without| until|(?= the .{1,60} (?:without|until) ))"
    r"|(?:we're|we are|i'm|i am) blocked (?:on|by)|(?:we're|we are) waiting on \w+ for(?= the)"
)
_PROGRESSED = phrases(
    r"pass(?:ed|es)(?! (?:away|by|on the way|it|\w+ly\b))|closed(?: out)?(?! (?:on \w+day|for|today|tomorrow|until))"
    r"|(?:is|are|now) complete|completed|(?:was|were|been) (?:signed|executed|filed|terminated|finali[sz]ed)"
    r"|(?:is|are) finished"
    r"|went ahead|took place|resolved|unblocked|resumed|shipped|launched|went live"
    r"|deployed|granted"
    r"|no longer (?:blocked|on hold)|(?:is|are|now|back) (?:live|on track)|came back (?:clean|clear)"
    r"|(?P<routine>(?:is|are|now) (?:done|fixed|signed)|issued"
    r"|(?:is|are|was|were|been) delivered|(?:released|submitted|accepted)(?! by))"
)
_WE_COMPLETED = Phrases(
    r"\b(?:we|i)(?:['’]ve| have)?(?: just| now| finally)? "
    r"(?P<verb>signed|executed|filed|closed|completed|finished|finali[sz]ed|terminated|submitted|shipped|launched)"
    r"(?= (?:the|our|an?) )"
)
_NOT_YET = phrases(
    r"who|which|as|not|never|\w+n't|no|be|get|gets|getting|to|once|when|until|before|after|need|needs|almost|nearly"
)
# In "a list of approved vendors" and "take it for granted", nothing happens.
_DESCRIBES = Phrases(r"\b(?:of|for|with|in|on|by|from|an?|the|our|your|their|any) \Z")
_ITS_OBJECT = Phrases(r"(?: on)?(?= (?:the|our|a) )| on\b")
_TAKE_AN_OBJECT = word_set("completed closed resolved resumed shipped launched deployed granted")
_TAKES_CHARGE = (
    r"(?: is|['’]s| will be)(?: now)? (?:leading|managing|owning|heading(?= up| the| _)|covering|taking over"
    r"|responsible for|in charge of"
    r"|(?:the|our)(?: new)?(?= (?:\w+ ){0,2}"
    r"(?:lead|owner|manager|contact|sponsor|architect|coordinator|chair)\b))"
    r"|(?: now| will)? (?:owns?|leads?|manages?|heads?|takes? over)| (?:has taken|took) over| will handle"
    r"| (?:has been|was) (?:named|appointed|promoted to)| has joined (?:us|the team) as"
)
_ROLE = Phrases(rf"(?<![\w-])(?P<who>(?-i:[A-Z][a-z]+ (?=[A-Z][a-z]))?[^\W\d_]+)(?:{_TAKES_CHARGE}) ")
_A_POST = phrases(r"contact|lead|manager|coordinator|chair|named|appointed|promoted|joined")
_END_OF_DUTY = re.compile(r"[,.;]| (?:from|as of|starting|until|now|while|for|on)\b")


def read_role_or_state(clause: Clause) -> Reading | None:
    for read in _READERS.worth_trying(clause.text):
        if reading := read(clause):
            return reading
    return None


def _read_state(clause: Clause) -> Reading | None:
    text = clause.text
    by_object: dict[ClaimKind, Phrases] = {"decision": _DECIDES, "blocker": _BLOCKS}
    for kind, cue in by_object.items():
        if found := cue.search(text):
            after = text[found.end() :]
            # "Keep the old API" and "drop the old API" decide one matter, so the verb is no part of its name.
            verb_first = found[0].endswith(" to") or re.match(r" [a-z]+ing ", after)
            without_verb = _object(clause, after.lstrip().partition(" ")[2]) if verb_first else ""
            if topic := without_verb or _object(clause, after):
                return Reading(kind, topic)
    done = _WE_COMPLETED.search(text)
    if done and not _NOT_YET.search(text[: done.start()]) and (topic := _object(clause, text[done.end() :])):
        return Reading("status", topic, done["verb"])
    by_subject: dict[ClaimKind, Phrases] = {"blocker": _BLOCKED, "decision": _DECIDED, "status": _PROGRESSED}
    for kind, cue in by_subject.items():
        found = cue.search(text)
        if found and not _NOT_YET.search(text[: found.start()]) and (topic := _what_changed(clause, kind, found)):
            return Reading(kind, topic, found[0])
    return None


def _read_role(clause: Clause) -> Reading | None:
    found = _ROLE.search(clause.text)
    if found is None or not _is_a_person(found["who"], clause):
        return None
    after = clause.text[found.end() :]
    duty = [word for word in _END_OF_DUTY.split(after)[0].split() if word.lower() not in ("_", "_'s", "the", "our")]
    if len(duty) > 4 or not (duty or "_" in after):
        return None
    return Reading("role", " ".join(duty)[:MAX_TOPIC] or "lead", found["who"])


def _is_a_person(who: str, clause: Clause) -> bool:
    """Someone whom the batch knows by their first name, or who is given in full and is to be a contact or a lead."""
    first, *surname = who.lower().split()
    return first in clause.people or (bool(surname) and first not in STOP_WORDS and bool(_A_POST.search(clause.text)))


def _object(clause: Clause, after: str) -> str:
    return identifiers(after) or object_of(MONEY.sub("", after), clause.people)


def _what_changed(clause: Clause, kind: ClaimKind, cue: re.Match[str]) -> str:
    before, after = clause.text[: cue.start()], clause.text[cue.end() :]
    if _DESCRIBES.search(before):
        return ""
    if numbered := identifiers(before):
        return numbered
    if THE_PROJECT.fullmatch(re.sub(r"(?i)^.*\b(?:put|putting|keep|keeping) ", "", before)):
        cause = re.match(r" (?:on|by|pending) ", after) if kind == "blocker" else None
        return (cause and _object(clause, after[cause.end() :])) or WHOLE_PROJECT
    if kind == "decision" and (active := _ITS_OBJECT.match(after)) and not COPULA.search(before):
        decided = _object(clause, after[active.end() :])
        return decided if " " in decided or identifiers(decided) else ""
    # In "Oakline completed the survey", it is the survey that is complete.
    if kind == "status" and cue[0].lower() in _TAKE_AN_OBJECT and re.match(r" (?:the|our|an?) ", after):
        done = _object(clause, after)
        return done if " " in done else ""
    if kind == "decision" and before.strip().lower() in clause.people:
        return identifiers(after)
    topic = subject_of(before, clause.people)
    # All sorts of small things arrive or get done, so those verbs need a subject that is well named.
    return "" if cue.groupdict().get("routine") and " " not in topic else topic


_READERS = Cued({_read_role: [_ROLE], _read_state: [_DECIDES, _BLOCKS, _WE_COMPLETED, _BLOCKED, _DECIDED, _PROGRESSED]})

"""Rewording a request or promise as the owner would read it: "send me the rota" becomes "send Ada the rota"."""

import re

from steward_agent.triage.acts import first_word
from steward_agent.triage.vocabulary.asking import LET_ME_KNOW
from steward_agent.triage.vocabulary.verbs import FINITE_VERBS, MODALS, OBJECT_OPENERS
from steward_protocol.language.words import words
from steward_protocol.triage import Kind

_ASKING_WORDS = {"if", "what", "whether", "which"}
_FOLLOW_A_SUBJECT = FINITE_VERBS | MODALS | {"need", "want", "think", "asked", "sent", "prefer", "requested"}
_BEFORE_A_SUBJECT = re.compile(r"(?i)\b(?:what|whatever|that|if|whether|when|where|how|why|sure|anything) $")
_PRONOUN = re.compile(r"(?<![\w'-])(?:i|me|my|myself|you|your|us)(?:'\w+)?(?![\w-])(?=(?: ([\w']+))?)", re.IGNORECASE)


def as_awaited(gist: str, other: str) -> str:
    swaps = {"me": "you", "my": "your", "i": "you", "myself": "yourself", "you": "they", "your": "their"}
    task = _agreeing(_PRONOUN.sub(lambda found: _swapped(found, swaps), gist))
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


def as_a_task(gist: str, kind: Kind, other: str) -> str:
    name, whose = (other, f"{other}'s") if other else ("them", "their")
    if kind == "ask":
        if told := LET_ME_KNOW.match(gist):
            rest = re.sub(r"^ (?:on|as to|of|regarding)\b", " about", gist[told.end() :])
            gist = f"tell me{rest}" if len(words(rest)) > 2 or first_word(rest.strip()) == "your" else "reply to me"
        gist = re.sub(r"^provide (?=\S)", "send me ", re.sub(r"^(provide.*) to (?:me|us)\b", r"\1", gist))
        swaps = {"me": name, "us": name, "my": whose, "i": "they", "myself": "themselves"}
    else:
        swaps = {"you": "they", "your": whose, "my": "your", "me": "you", "i": "you", "myself": "yourself"}
        if other and not re.search(r"(?i)\b(?:you|to)\b", gist):
            gist = re.sub(r"^(send|email|forward) (?:over )?(?=(?:an?|the|my|our|some) |\0)", r"\1 you ", gist)
    head, named, tail = _PRONOUN.sub(lambda found: _swapped(found, swaps, name), gist).partition(f" {name} ")
    return _agreeing(head + named + tail.replace(f" {name} ", " them ").replace(whose, "their"))


def _agreeing(text: str) -> str:
    return re.sub(r"\b(they|you) (am|was)\b", lambda found: f"{found[1]} {'are' if found[2] == 'am' else 'were'}", text)


def _swapped(found: re.Match[str], swaps: dict[str, str], name: str = "them") -> str:
    """The pronoun as the owner would read it. "You" becomes "they" before a verb, and the name elsewhere."""
    pronoun, _, contraction = found[0].lower().partition("'")
    if pronoun not in swaps:
        return found[0]
    if contraction:
        return f"{swaps[pronoun]}'{'re' if contraction == 'm' else contraction}"
    following = (found[1] or "").lower()
    is_subject = following in _FOLLOW_A_SUBJECT or (
        following and _BEFORE_A_SUBJECT.search(found.string[: found.start()])
    )
    return name if pronoun == "you" and not is_subject else swaps[pronoun]

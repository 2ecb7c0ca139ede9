"""What a sender's signature says of them: their job, organisation and telephone numbers."""

import re
from collections.abc import Iterator

from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import STOP_WORDS, words
from steward_protocol.memory import MemoryBatch, ProposedClaim
from steward_protocol.messages import BatchMessage, Party

_LAST_LINES = 14
_MOST_LINES = 8
_LONGEST_LINE = 100
_LONGEST_VALUE = 60
_TITLE = Phrases(
    r"\b(?:manager|director|engineer|architect|designer|analyst|officer|president|partner|counsel|consultant|coordinator"
    r"|specialist|inspector|superintendent|supervisor|accountant|controller|administrator|assistant|associate|developer"
    r"|scientist|recruiter|founder|head of|lead|chief|professor|executive|representative|VP|CEO|CFO|COO|CTO"
    r"|agent|editor|producer|publisher|buyer|broker|advis[eo]r|solicitor|attorney|paralegal|secretary|treasurer"
    r"|nurse|surgeon|teacher|chef)\b"
)
_LEGAL_FORM = Phrases(
    r"\b(?:Inc|L\.?L\.?[CP]|L\.?P|Ltd|Limited|PLC|plc|GmbH|AG|S\.A|B\.V|Corp|Corporation|Company|Co|University|Institute"
    r"|Foundation|Association)\.?$|^University of ",
    any_case=False,
)
_INTRODUCTION = Phrases(r"\bI(?:['’]m| am) (?:the|your) (?P<role>[^,.;!?\n]{3,60})", any_case=False)
_NUMBER = re.compile(
    r"(?<![\w/-])(?:(?:\+?1[ .-])?(?:\(\d{3}\) ?-?|\d{3}[ ./-] ?)\d{3}[ .-]\d{4}"
    r"|\+\d[\d ().-]{7,18}\d|0\d{2,4} \d[\d ]{4,8}\d)"
    r"(?![\d-])"
)
_NOT_A_PHONE = re.compile(r"fax|facsimile|\bf\b|\bfx\b|pager|\bpgr\b|\bhome\b", re.IGNORECASE)
_MOBILE = re.compile(r"mobile|\bmob\b|cell|\b[mc]\b", re.IGNORECASE)
_MY_MOBILE = Phrases(
    r"(?i:\bmy (?:cell(?:ular)?|mobile)(?: phone)?(?: number)?(?:\s(?:is|at|on))?)[\s:(–-]{1,4}?"
    + f"({_NUMBER.pattern})",
    any_case=False,
)
_PARTS = re.compile(r" [|•·] |\t+| {3,}")


def claims_in(message: BatchMessage, batch: MemoryBatch) -> Iterator[ProposedClaim]:
    page = next((person.id for person in batch.people if person.party == message.sender.id), None)
    if page is None or message.automatic:
        return
    found: dict[str, tuple[str, str]] = {}
    for topic, value, quote in _details(message):
        found.setdefault(topic, (value, quote))
    for topic, (value, quote) in found.items():
        yield ProposedClaim(
            kind="role" if topic == "role" else "contact",
            topic=topic,
            value=value,
            quote=quote,
            person=page,
            revises=True,
        )


def _details(message: BatchMessage) -> Iterator[tuple[str, str, str]]:
    """Each with its topic, its value and the words that give it."""
    for line in _signature(message.text, message.sender):
        yield from _numbers(line)
        if not _is_a_name(line):
            continue
        if _names_an_organisation(line, message.sender) and not _TITLE.search(line):
            yield "organisation", line, line
        elif _TITLE.search(line) and not _LEGAL_FORM.search(line.partition(",")[0]):
            yield "role", line, line
    for line in _below_a_first_name(message.text, message.sender):
        yield from _numbers(line)
    if found := _MY_MOBILE.search(message.text):
        yield "mobile", found[1], found[0]
    if (found := _INTRODUCTION.search(message.text)) and _TITLE.search(" ".join(found["role"].split()[:3])):
        yield "role", found["role"].strip(), found[0].strip()


def _signature(text: str, sender: Party) -> list[str]:
    """The short lines under the sender's own name. An assistant's signature on their mail is not theirs."""
    lines = [line.strip() for line in text.splitlines() if line.strip(" \t-_*=")][-_LAST_LINES:]
    name = [word for word in words(sender.name) if len(word) > 1]
    for number in reversed(range(len(lines))):
        signed, *beside = re.split(r", | [|–—-] ", lines[number], maxsplit=1)
        if _is_their_name(words(signed), name):
            below = [*beside, *lines[number + 1 : number + 1 + _MOST_LINES]]
            end = next((at for at, line in enumerate(below) if len(line) > _LONGEST_LINE), len(below))
            return [part.strip() for line in below[:end] for part in _PARTS.split(line) if part.strip()]
    return []


def _below_a_first_name(text: str, sender: Party) -> list[str]:
    """Only a last line that is nothing but a number, since anyone's signature may follow a first name."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    is_signed = len(lines) > 1 and bool(sender.name) and words(lines[-2]) == words(sender.name)[:1]
    return lines[-1:] if is_signed and _NUMBER.fullmatch(lines[-1]) else []


def _is_their_name(signed: list[str], name: list[str]) -> bool:
    """A first name may be shortened, and a middle one added."""
    is_a_full_name = 2 <= len(signed) <= 4 and STOP_WORDS.isdisjoint(word for word in signed[1:-1] if len(word) > 1)
    return bool(name) and is_a_full_name and signed[-1] == name[-1] and (len(name) == 1 or signed[0][0] == name[0][0])


def _is_a_name(line: str) -> bool:
    """Of a job or an organisation, and not a sentence, an address or a link."""
    is_sentence = line.endswith(("?", "!", ":")) or (line.endswith(".") and not _LEGAL_FORM.search(line))
    is_an_address = re.search(r"\d|@|www\.|://", line)
    return len(line) <= _LONGEST_VALUE and line[0].isupper() and not (is_sentence or is_an_address)


def _names_an_organisation(line: str, sender: Party) -> bool:
    labels = [label for label in sender.id.partition("@")[2].replace("-", "").split(".")[:-1] if len(label) > 2]
    run_together = "".join(words(line))
    return bool(_LEGAL_FORM.search(line)) or any(run_together.startswith(label) for label in labels)


def _numbers(line: str) -> Iterator[tuple[str, str, str]]:
    """A label may stand before or after its number. The line's start shows which."""
    found = list(_NUMBER.finditer(line))
    labels = _NUMBER.split(line)
    leads = any(character.isalpha() for character in labels[0])
    for place, number in enumerate(found):
        label = " ".join(labels) if len(found) == 1 else labels[place if leads else place + 1]
        if not _NOT_A_PHONE.search(label):
            yield "mobile" if _MOBILE.search(label) else "phone", number[0], line

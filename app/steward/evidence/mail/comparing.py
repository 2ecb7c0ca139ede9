"""Comparing a mail with earlier ones of its thread, to correct what was taken for its new text.

Only words are compared, so wrapping, quote marks, punctuation and the language of a heading make no difference.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from steward.evidence.mail.footers import boilerplate_lines
from steward.evidence.mail.history import headings, trimmed
from steward.evidence.mail.quoting import split_lines

MOST_COMPARED = 10_000
"""Characters of a text, and of a history."""
_SHORTEST_QUOTE = 40
_LONGEST_HEADING = 8
_WORD = re.compile(r"\w+")
# What a mail program adds when it quotes: link targets, and the names of pictures and files.
_ADDED = re.compile(r"<<[^<>]*+>>|<[^<>\s]*+>|\[(?:cid|image|mailto|file)\b[^\]]*+\]|\(see attached[^)]*+\)")
_LINK = re.compile(r"(?:http|ftp|file)s?://\S+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PUNCTUATION_TO_SPACE = bytes(each if each > 127 or each == 10 or chr(each).isalnum() else 32 for each in range(256))
_MARKED_FROM_THE_START = re.compile(r"(?:[^:\n]*+\n){0,20}+[^\n]*+(?<=:)\n++>")
_SENTENCE = re.compile(r".+?(?:[.?!:]\s+|\s(?=\[)|$)")
_ANNOUNCES_ANSWERS = re.compile(r"\b(?:in-?line|below|in (?:red|blue|green|bold|caps))\b", re.IGNORECASE)


class Split(NamedTuple):
    text: str
    rest: str


class Earlier:
    """A mail that a later one may quote."""

    def __init__(self, sender: str, sender_name: str, text: str, rest: str) -> None:
        self.sender, self._name = sender, sender_name
        self._rest = rest[:MOST_COMPARED]
        self.written = _words_of_earlier(text[:MOST_COMPARED])
        self._padded = f" {self.written} "

    @cached_property
    def _whole(self) -> str:
        return f" {self.written} {_words(self._rest)} "

    def wrote(self, words: str) -> bool:
        return f" {words} " in self._padded

    def lines_among(self, lines: list[str]) -> list[int]:
        """The numbers of the lines, given as words, that it wrote."""
        return [number for number, words in enumerate(lines) if words and words in self.written and self.wrote(words)]

    def holds(self, words: str) -> bool:
        return self.wrote(words) or f" {words} " in self._whole

    def nearly_holds(self, words: str) -> bool:
        """Gateways damage accents and break long words, so half of the pairs of words are enough."""
        pairs = [f"{first} {second}" for first, second in pairwise(words.split())] or [words]
        return 2 * sum(map(self.holds, pairs)) > len(pairs) or (
            len(words) > 8 and words.replace(" ", "") in self._whole.replace(" ", "")
        )

    def is_named_in(self, heading: str) -> bool:
        names = set(_WORD.findall(self._name.casefold()))
        return bool(self.sender and self.sender in heading.lower()) or (
            bool(names) and len(names & set(_WORD.findall(heading.casefold()))) >= min(2, len(names))
        )


def compared(split: Split, sender: str, earlier: Sequence[Earlier]) -> Split:
    """Text that an earlier mail holds becomes history, and what was typed into a quoted mail becomes new text."""
    for mail in earlier:
        split = _without_quotes(split, mail, by_its_author=sender == mail.sender)
    return _with_inline_replies(split, earlier)


def _words(text: str) -> str:
    return " ".join(_without_punctuation(text).split())


_words_of_earlier = lru_cache(maxsize=256)(_words)
"""A mail is compared with each of the next few in its thread."""


def _without_punctuation(text: str) -> str:
    """In lower case, and with the same lines. Translating bytes is many times faster than matching words."""
    text = text.casefold()
    if "<" in text or "[" in text or "(see" in text:
        text = _ADDED.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
    if "://" in text:
        text = _LINK.sub(" ", text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: found[0] if found[0].isalnum() else " ", text)
    return text.encode().translate(_PUNCTUATION_TO_SPACE).decode()


@lru_cache(maxsize=8)
def _lines_of(text: str) -> tuple[list[str], list[str]]:
    """Its lines, and the words of each of the first."""
    return text.split("\n"), [" ".join(line.split()) for line in _without_punctuation(text[:MOST_COMPARED]).split("\n")]


def _without_quotes(split: Split, mail: Earlier, *, by_its_author: bool) -> Split:
    """Someone who repeats their own words is asking again, unless a heading shows that they quote them."""
    lines, words = _lines_of(split.text)
    quoted: set[int] = set()
    end = 0
    for start in mail.lines_among(words):
        if start < end:
            continue
        opening = " ".join(filter(None, words[start : start + _SHORTEST_QUOTE]))
        goes_on = mail.wrote(opening[:_SHORTEST_QUOTE].rpartition(" ")[0])
        if not (goes_on or opening.startswith(mail.written)):
            continue
        end = next((n for n in range(start, len(words)) if words[n] and not mail.holds(words[n])), len(words))
        run = " ".join(filter(None, words[start:end]))
        is_its_start = f"{run} ".startswith(f"{mail.written[:_SHORTEST_QUOTE]}")
        if is_its_start and (heading := _heading_above(lines, start, mail)):
            quoted.update(heading, (n for n in range(start, len(words)) if mail.holds(words[n]) or not words[n]))
            break
        is_an_answer = sum(map(len, words[:start] + words[end:])) >= _SHORTEST_QUOTE / 2
        if is_an_answer and goes_on and not by_its_author and len(run) >= _SHORTEST_QUOTE:
            quoted.update(range(start, end))
    if not quoted:
        return split
    text, taken = split_lines(lines, quoted)
    return Split(text, f"{taken}\n\n{split.rest}".strip())


def _heading_above(lines: list[str], start: int, mail: Earlier) -> range:
    """Lines right above a quotation that name its author, and have a colon and a date or an address."""
    end = start
    while end and not lines[end - 1].strip():
        end -= 1
    for first in range(end - 1, max(end - _LONGEST_HEADING, 0) - 1, -1):
        heading = "\n".join(lines[first:end])
        if not lines[first].strip():
            break
        if mail.is_named_in(lines[first]) and re.search("[:：]", heading) and re.search(r"[@\d]", heading):
            while (
                first
                and end - first < _LONGEST_HEADING
                and re.match(r"[-_=]{3}|[^:：]{1,20}[:：]\s*\S", lines[first - 1])
            ):
                first -= 1
            return range(first, start)
    return range(0)


def _with_inline_replies(split: Split, earlier: Sequence[Earlier]) -> Split:
    if _MARKED_FROM_THE_START.match(split.rest):  # What stood between its marked lines is new text already.
        return split
    lines = split.rest[:MOST_COMPARED].split("\n")
    found = list(islice(headings(trimmed(lines)), 2))
    if not found:
        return split
    # The last line may have been cut.
    start, end = found[0].end, found[1].start if found[1:] else len(lines) - (len(split.rest) > MOST_COMPARED)
    author = found[0].author or "\n".join(lines[found[0].start : start])
    originals = [mail for mail in earlier if mail.written and mail.is_named_in(author)]
    # What is marked as quoted is the quoted author's, even where it differs.
    quoted = ["" if line.lstrip().startswith(">") else line for line in lines[start:end]]
    words = _words("\n".join(quoted)) if originals else ""
    announced = bool(words and _ANNOUNCES_ANSWERS.search(split.text))
    if not words or (not announced and any(mail.written in words for mail in originals)):
        return split
    replies = next(filter(None, (_replies(quoted, mail, earlier, announced=announced) for mail in originals)), {})
    if not replies:
        return split
    rest = split.rest.split("\n")
    for number, sentences in replies.items():
        for sentence in sentences:
            rest[start + number] = rest[start + number].replace(sentence, "", 1)
    typed = "".join(
        ("\n" if number - 1 in replies else "\n\n") + "".join(sentences).strip()
        for number, sentences in replies.items()
    )
    return Split(f"{split.text}{typed}".strip(), "\n".join(rest).strip())


def _replies(quoted: list[str], mail: Earlier, earlier: Sequence[Earlier], *, announced: bool) -> dict[int, list[str]]:
    """By line, the sentences that were added to a quotation of this mail. Nothing if it quotes another mail."""
    footer = boilerplate_lines(quoted, "")
    found, first, last = 0, None, 0
    added: list[tuple[int, str]] = []
    for number, line in enumerate(quoted):
        for sentence in _SENTENCE.findall(line):
            if not (words := _words(sentence)):
                continue
            if mail.wrote(words):
                found += len(words) + 1
                first, last = len(added) if first is None else first, len(added)
            elif number not in footer and not any(each.holds(words) or each.nearly_holds(words) for each in earlier):
                added.append((number, sentence))
    if found < 0.7 * len(mail.written):
        return {}
    # Gateways put their own text above and below a mail, so what follows it counts only up to the next empty line.
    if announced and last < len(added):
        tail = added[last][0]
        gap = next((number for number in range(tail, len(quoted)) if not quoted[number].strip()), len(quoted))
        last = sum(number < gap for number, _ in added)
    replies: dict[int, list[str]] = {}
    for number, sentence in added[first:last]:
        replies.setdefault(number, []).append(sentence)
    return replies

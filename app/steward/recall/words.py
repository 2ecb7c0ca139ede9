"""Cutting text in any script into words, the same way for the index and for a query.

This is not the splitter in `steward_protocol.language.words`, as the job differs: a search must ignore accents, and
find a word inside text that has no spaces. The index stores these words, so a change here means rebuilding it.
"""

import re
import unicodedata
from collections.abc import Iterator

from steward_protocol.language.words import STOP_WORDS, words

# Thai, Lao, Myanmar, Khmer, kana, Han, Hangul and emoji: no spaces mark their words, so each character is one.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2600-\u27bf\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U0001f300-\U0001faff\U00020000-\U000323af"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs.
_WORD = re.compile(f"[{_UNSPACED}]|(?:[^\\W_{_UNSPACED}]|[{_INDIC}])+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_LINK = re.compile(r"https?://\S+")
_ONE_UNSPACED = re.compile(f"[{_UNSPACED}]")
# Accents, Hebrew and Arabic vowel points, and characters that take no space.
_IGNORED = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u200b-\u200f\u2060\ufeff]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

PASSAGE_CHARACTERS = 800
PLAIN_MARKS = "‘’“”–—…•·\u00a0"
"""In ASCII text with these, the view `search_words` finds the same words as `index_words`. Its migration has the
same list, so a change needs another."""


def index_words(text: str) -> list[str]:
    """Without case, accents or punctuation. No word holds a quote or a space."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    if "\n" in text:  # One curly quote should not send every line the slow way.
        return [word for line in text.split("\n") for word in index_words(line)]
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS))


def key_words(text: str, most: int) -> list[str]:
    """The first different words that say what a text is about: no stop words, and no links."""
    said = words(_LINK.sub(" ", text[: 3 * PASSAGE_CHARACTERS]))
    return [word for word in dict.fromkeys(said) if word not in STOP_WORDS][:most]


def is_unspaced(word: str) -> bool:
    return _ONE_UNSPACED.fullmatch(word) is not None


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Stretches short enough to embed whole, cut at a paragraph, line or sentence where there is one."""
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS:
        earliest, latest = start + PASSAGE_CHARACTERS // 2, start + PASSAGE_CHARACTERS
        breaks = (text.rfind(mark, earliest, latest) for mark in ("\n\n", ". ", "。", "\n", " ", ",", "/"))
        stop = next((place + 1 for place in breaks if place >= 0), latest)
        yield start, stop
        start = stop
    yield start, len(text)

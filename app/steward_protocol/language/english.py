"""Telling when a text is plainly not in English, which is all that the language rules can read."""

import re

from steward_protocol.language.words import STOP_WORDS, word_set, words

_READ = 3000
_LEAST_WORDS = 3
_LEAST_WORDS_WITHOUT_A_CLUE = 6
_LAST_LATIN_LETTER = "\u024f"
SHARED_WITH_OTHER_LANGUAGES = word_set("a also am an as at do for had has her i in is me no of ok on so to was we will")
_ENGLISH = STOP_WORDS - SHARED_WITH_OTHER_LANGUAGES
# Common short words of German, Dutch, French, Spanish, Portuguese, Italian, Swedish, Danish, Polish and Indonesian.
_FOREIGN = word_set(
    """der das und ist nicht ich du sie wir mir uns bitte bis mit für auf ein eine den dem zum zur kannst können danke
    het een ik je jij niet voor naar kun kunt zou graag bedankt
    le la les une des et est vous tu nous pas pour avec dans que qui merci avant peux pouvez
    el los las una por para con del puedes puede gracias antes usted
    não você uma com até obrigado obrigada pode il di che non per mi puoi può entro grazie gli
    och att jag det inte är på kan og ikke jeg til nie się czy proszę jest
    yang untuk tidak saya anda bisa tolong"""
)


def is_foreign(text: str) -> bool:
    """Whether its first real paragraph, or most of it, is in another language. An English footer does not hide that."""
    paragraphs = [part for part in re.split(r"\n\s*\n", text[:_READ]) if _is_more_than_a_greeting(part)] or [
        text[:_READ]
    ]
    foreign = [part for part in paragraphs if _is_foreign_paragraph(part)]
    return foreign[:1] == paragraphs[:1] or 2 * sum(map(len, foreign)) > sum(map(len, paragraphs))


def _is_more_than_a_greeting(paragraph: str) -> bool:
    return len(words(paragraph)) > _LEAST_WORDS or _is_in_another_script(paragraph)


def _is_in_another_script(paragraph: str) -> bool:
    letters = [each for each in paragraph if each.isalpha()]
    return len(letters) > _LEAST_WORDS and 2 * sum(each > _LAST_LATIN_LETTER for each in letters) > len(letters)


def _is_foreign_paragraph(paragraph: str) -> bool:
    if _is_in_another_script(paragraph):
        return True
    said = words(re.sub(r"\S*[@/]\S*|\S+\.\w\S*", " ", paragraph))
    english, foreign = sum(word in _ENGLISH for word in said), len(_FOREIGN.intersection(said))
    if foreign > english + 1 and 10 * foreign >= min(len(said), 60):
        return True
    # In any other language: running prose, with accents or long words, and not one English function word.
    prose = [word for word in re.findall(r"(?<!\S)[^\W\d_]{2,}(?=[,.?!]?(?!\S))", paragraph) if word.islower()]
    is_prose = len(prose) >= _LEAST_WORDS_WITHOUT_A_CLUE and 3 * len(prose) >= 2 * len(said)
    return is_prose and not english and (not all(map(str.isascii, prose)) or STOP_WORDS.isdisjoint(said))

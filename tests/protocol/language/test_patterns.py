import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward_protocol.language.patterns import Phrases

PATTERNS = [
    r"(?<!\w)(?:please|kindly) (?:send|sign)(?= it)",
    r"(?:re)?sign(?:ed)*(?! it)|^it$",
    r"(?<=please )\w+|(?P<twice>it ){2}",
    r"(?<!kindly )(?-i:SIGN)|[sk]\w+ it|straße|ıt",
    r"(?:please )?\w+",
]
PIECES = [
    "please ",
    "PLEAſE ",
    "\u212aindly ",
    "send",
    "sign",
    "SIGN",
    "sİgn",
    "re",
    "ed",
    " it",
    "ıt",
    "it ",
    "STRAẞE",
]


@pytest.mark.parametrize("pattern", PATTERNS)
@given(text=st.lists(st.sampled_from(PIECES), max_size=4).map("".join))
def test_phrases_find_what_the_regular_expression_finds(pattern, text):
    phrases, regex = Phrases(pattern), re.compile(pattern, re.IGNORECASE)

    assert repr(phrases.search(text)) == repr(regex.search(text))
    assert phrases.findall(text) == regex.findall(text)
    assert phrases.sub("_", text) == regex.sub("_", text)


def test_a_pattern_is_not_compiled_for_text_that_lacks_its_words():
    phrases = Phrases(PATTERNS[0])

    assert phrases.search("The lease is signed.") is None
    assert "regex" not in vars(phrases)

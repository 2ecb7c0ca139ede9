import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward_protocol.language.patterns import Cued, Phrases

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


ATOMS = [
    *("a", "b", "ab", "is", "k", " ", "'", "-", "1", "é", "ſ", "İ", ".", "[ab]", "[^a]", "[' ]", r"[\s_-]"),
    *(r"\w", r"\W", r"\d", r"\s", r"\S", r"\b", r"\B", "^", "$", r"(?<![\w'])", r"(?![\w-])", r"(?![^\w])", "(?<=a)"),
]
WRAPPERS = [
    "(?:{})?",
    "(?:{})*",
    "(?:{})+",
    "(?:{})+?",
    "(?:{}){{2}}",
    "({})",
    "(?={})",
    "(?!{})",
    "(?>{})",
    "(?-i:{})",
]
LETTERS = ["a", "b", "A", "ab", "is", "k", " ", "  ", "'", "-", "_", "1", "\n", "é", "É", "’", "ſ", "İ", "ı", "\u212a"]

any_pattern = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=4).map("".join)
        | st.lists(inner, min_size=2, max_size=5).map(lambda branches: f"(?:{'|'.join(branches)})")
        | st.builds(str.format, st.sampled_from(WRAPPERS), inner)
    ),
    max_leaves=12,
)


@settings(max_examples=300)
@given(pattern=any_pattern, any_case=st.booleans(), chance=st.randoms(use_true_random=True))
def test_no_sieve_holds_back_a_text_that_its_pattern_matches(pattern, any_case, chance):
    phrases, regex = Phrases(pattern, any_case=any_case), re.compile(pattern, re.IGNORECASE if any_case else 0)

    for _ in range(100):
        text = "".join(chance.choices(LETTERS, k=chance.randrange(6)))
        assert repr(phrases.search(text)) == repr(regex.search(text))


def test_a_sieve_wants_whole_words_in_their_order():
    sieve = Phrases(r"\b(?:can|could) you\b").sieve

    assert sieve.passes("Sam, COULD you?")
    assert not sieve.passes("You can scan your pass.")


def test_rules_are_worth_trying_where_they_have_a_cue_or_need_none():
    rules = Cued({"sign": [Phrases(r"\bsign\b")], "always": [], "send": [Phrases("post"), Phrases(r"\bsend\b")]})

    assert rules.worth_trying("Send it once you sign.") == ["sign", "always", "send"]
    assert rules.worth_trying("A new design.") == ["always"]

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward_protocol.language.sentences import sentences
from steward_protocol.language.words import folded, shortened, stem, stems, words

WRAPPED = "The auditors arrive next month and have asked for a number of\nthings."


@pytest.mark.parametrize(
    "expected",
    [
        ["It failed.", "why?", "No idea!"],
        ["Dr. Lee saw J. Smith at 3 p.m. today.", "All is well."],
        ["Order No. AB-204 costs $3.50, e.g. with tax."],
        ["I said no.", "she agreed"],
        ["See Appendix B.", "It is short."],
        ['He said "stop."', "We did."],
        [WRAPPED, "Be ready."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_short_lines_and_bullets_stand_alone():
    assert sentences("Hi Sam,\r\n\r\nTo do:\n- book\n  2. print") == ["Hi Sam,", "To do:", "book", "print"]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(alphabet='xY.?!"。 \n\r\t', max_size=90))
def test_splitting_loses_nothing_but_space(text):
    found = sentences(text)
    assert all(sentence and sentence == sentence.strip() and sentence in text for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_words_keep_contractions_and_drop_possessives():
    assert words("Zoë’s team can’t ship v2") == ["zoë", "team", "can't", "ship", "v2"]


def test_stems_join_the_forms_of_a_word_and_leave_out_stop_words():
    assert stems("We are renewing the leases") == stems("lease renewed")[::-1] == ["renew", "leas"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text() | st.text("aß É'’ʼ＇_-s1ﬁ\u0301"))
def test_folding_gives_the_form_that_existing_homes_store(text):
    assert folded(text) == " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Fits\n on  one line", "Fits on one line"),
        ("Send the plans, drawings and costs", "Send the plans…"),
        ("See example.org/a/long/address", "See example.org/a/l…"),
    ],
)
def test_text_is_shortened_at_a_word_where_one_is_near(text, short):
    assert shortened(text, 20) == short


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text("ab ,\n語"), st.integers(1, 20))
def test_shortened_text_fits_and_is_the_start_of_the_text(text, width):
    short = shortened(text, width)
    assert len(short) <= width
    assert " ".join(text.split()).startswith(short.removesuffix("…"))


@settings(max_examples=300)
@given(st.text("abS1_'’ -.\x1c\n", max_size=12))
def test_words_of_ascii_are_split_as_those_of_any_other_text(text):
    assert [*words(text), "é"] == words(f"{text} é")


@given(st.lists(st.sampled_from([*"aeisyé", "ies", "ing", "ed", "sk", "d", "ation", "ly"]), min_size=1).map("".join))
def test_a_stem_begins_as_its_word_does(word):
    assert stem(word)[0] == word[0]

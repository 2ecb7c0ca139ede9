from hypothesis import given
from hypothesis import strategies as st

from steward.server.web.highlight import find_quotes, pieces
from steward_protocol.quotes import holds_quote


def marked(text, *quotes):
    return [words for words, is_marked in pieces(text, find_quotes(text, quotes)) if is_marked]


def test_a_quote_is_found_across_wrapping_case_and_typography():
    assert marked("Größe: I’LL send\r\n  the ﬁle — soon.", "i'll send the file - soon") == [
        "I’LL send\r\n  the ﬁle — soon"
    ]


def test_a_quote_that_is_empty_or_absent_marks_nothing():
    assert marked("Send it.", "", " ", "keep it") == []


def test_overlapping_quotes_mark_each_word_once():
    assert "".join(marked("one two three four", "one two", "two three", "two")) == "one two three"


@given(st.text(), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
def test_the_pieces_are_always_the_whole_text(text, spans):
    assert "".join(words for words, _ in pieces(text, spans)) == text


@given(st.lists(st.text("aAßéİﬁ’'—-漢", min_size=1), min_size=3), st.sampled_from([" ", "\n", " \t", "\u00a0"]))
def test_whatever_the_core_accepts_as_a_quote_is_marked(words, space):
    text, quote = space.join(words), " ".join(words[1:-1])
    assert holds_quote(text, quote)
    assert marked(text, quote)

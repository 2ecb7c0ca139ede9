"""Fitting a result to a budget."""

from hypothesis import given
from hypothesis import strategies as st

from steward.server.mcp.budget import LEAST, encode, fit

TEXTS = st.builds(lambda piece, times: piece * times, st.text(max_size=4), st.integers(0, 400))


@given(st.lists(TEXTS, max_size=30), st.integers(LEAST, 5000))
def test_what_is_kept_is_the_start_of_the_result_and_fits(texts, budget):
    hits = [{"ref": f"claim:{number}", "text": text} for number, text in enumerate(texts)]
    fitted = fit(hits, budget)
    assert len(encode(fitted.data)) <= budget
    assert [hit["ref"] for hit in fitted.data] == [hit["ref"] for hit in hits[: len(hits) - fitted.omitted]]
    assert bool(fitted.data) == bool(hits)
    assert (fitted.data == hits) == (len(encode(hits)) <= budget) == (not fitted.omitted and not fitted.shortened)


def test_a_result_that_is_only_text_is_cut_too():
    assert len(encode(fit({"note": {"text": "x" * 9000}, "earlier": []}, LEAST).data)) <= LEAST

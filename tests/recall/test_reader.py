import numpy as np
import pytest

from steward.recall import reader

pytestmark = pytest.mark.embeddings

WORDS = ["The", "café's", "roof", "survey", "has", "moved", "to", "25", "March."]


@pytest.fixture
def model(home, real_reader):
    return reader.load(home.settings)


def test_the_words_that_answer_score_best_and_beat_no_answer(model):
    scores = model.score("When is the roof survey?", WORDS)
    assert [WORDS[place] for place in scores.argmax(axis=0)] == ["25", "March."]
    assert scores.max(axis=0).sum() > 3


def test_no_words_beat_no_answer_when_the_passage_does_not_say(model):
    assert model.score("Who is doing the roof survey?", WORDS).max(axis=0).sum() < -3


def test_any_text_is_read_as_far_as_the_model_reaches(model):
    scores = model.score("\ud800 why " * 3000, ["</s>", "会議" * 9000, *["word"] * 1000])
    assert np.isfinite(scores[:3]).all()
    assert np.isneginf(scores[-1]).all()

"""The scorer's weights, what it says of them, and how they are fitted."""

import json
import re

import pytest

from steward_agent.triage import features, scorer
from steward_protocol.language.words import words
from steward_protocol.messages import Acquaintance
from tests.agent.triage.talk import judge, script
from training import fitting
from training.examples import Example
from training.mailboxes import HERE, Label


def item(text, **facts):
    message = script(f"Ada Lin: {text}").messages[0].model_copy(update=facts)
    return next(iter(judge([message]).verdicts[0].raises), None)


def test_every_word_in_the_weights_is_from_the_listed_vocabulary():
    model = scorer.shipped_model()
    assert model.vocabulary == set((HERE / "vocabulary.txt").read_text().split())
    bags = rf"(?:{features.WORDING}(?::promise(?=:))?|{features.OTHER_WORDS}|{features.SUBJECT}):\^?(.*)"
    used = {word for name in model.weights if (found := re.fullmatch(bags, name)) for word in found[1].split()}
    assert len(used) > 500
    assert used - model.vocabulary <= {"_", "0", "$"}


def test_the_vocabulary_names_nobody_from_the_invented_mailboxes():
    heads = [json.loads(path.read_text().partition("\n")[0]) for path in HERE.glob("invented/*.jsonl")]
    names = {word for head in heads for word in words(head["owner"])}
    assert len(names) >= 10
    assert names.isdisjoint(scorer.shipped_model().vocabulary)


def test_other_names_give_the_same_score():
    one, other = (item(f"Could you send the {name} lease to {name}?") for name in ("Okonkwo", "Lindgren"))
    assert (one.confidence, one.signals) == (other.confidence, other.signals)


def test_who_wrote_and_to_how_many_changes_the_score():
    text = "Could you confirm the order by Friday?"
    personal = item(text, recipients=1, acquaintance=Acquaintance(colleague=True, written_to=3))
    circular = item(text, recipients=80, addressing="broadcast", bulk=True)
    assert not personal.maybe
    assert circular is None or circular.confidence < personal.confidence - 0.2


def test_signals_are_plain_words_with_the_heaviest_first():
    signals = item("Robin, could you sign the lease by Friday?").signals
    assert {"an explicit request", "a deadline"} <= {each.name for each in signals if each.weight > 0}
    assert all(re.fullmatch(r"[a-z ,']+", each.name) for each in signals)
    assert [abs(each.weight) for each in signals] == sorted((abs(each.weight) for each in signals), reverse=True)


def test_fitting_learns_how_often_a_signal_is_right():
    def example(signal, is_real):
        return Example("box", "enron", "", "ask", Label(sure=True) if is_real else None, {}, [{signal: 1.0}], None)

    weights = fitting.fit(
        [example("often", n < 80) for n in range(100)] + [example("seldom", n < 10) for n in range(100)]
    )
    assert fitting.predict(example("often", True), weights) == pytest.approx(0.8, abs=0.03)
    assert fitting.predict(example("seldom", True), weights) == pytest.approx(0.1, abs=0.03)

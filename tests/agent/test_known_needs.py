import random

from steward_agent import known_needs
from steward_agent.triage.clauses import read_sentences
from steward_agent.triage.names import Roll
from steward_agent.triage.requests import WAYS_OF_ASKING
from steward_protocol.language import patterns
from steward_protocol.language.patterns import Phrases
from tests.agent.triage.talk import CASES, read_cases

SAID = [message.text for path in sorted(CASES.glob("*.txt")) for case in read_cases(path) for message in case.messages]


def spliced(count):
    """The start of one case's message with the end of another's."""
    chance = random.Random(1)
    for _ in range(count):
        first, second = chance.sample(SAID, 2)
        joint = chance.choice(["", " ", ", ", " and ", " — "])
        yield first[: chance.randint(0, len(first))] + joint + second[chance.randint(0, len(second)) :]


def test_the_file_is_up_to_date():
    is_up_to_date = known_needs.FILE.read_text("utf-8") == known_needs.as_written()

    assert is_up_to_date, "Run `python -m steward_agent.known_needs`."


def test_a_known_pattern_is_not_parsed_for_text_that_lacks_its_words(monkeypatch):
    monkeypatch.setattr(patterns, "KNOWN_NEEDS", {r"\bsign\b": [" sign "]})
    phrases = Phrases(r"\bsign\b")

    assert phrases.search("A new design.") is None
    assert "_parsed" not in vars(phrases)
    assert phrases.search("Sign it.")


def test_no_pattern_of_the_judge_loses_a_match_to_its_sieve():
    fixed = known_needs.fixed_patterns()

    for text in [*SAID, *spliced(300)]:
        assert [each.pattern for each in fixed if not each.sieve.passes(text) and each.regex.search(text)] == []


def test_a_way_of_asking_finds_nothing_where_it_is_not_tried():
    for text in [*SAID, *spliced(1000)]:
        for sentence in read_sentences(text, Roll(frozenset({"sam"}), chat=False)):
            untried = set(WAYS_OF_ASKING.rules).difference(WAYS_OF_ASKING.worth_trying(sentence.point))
            assert [way for way in untried if any(map(way, sentence.clauses))] == [], sentence.text

from steward.recall.filters import Filters
from steward.recall.people import Names
from steward.recall.query import parse
from tests.world import NOW, store


def test_search_says_what_it_corrected_and_when_it_stopped(steward, home):
    for number in range(3):
        store(home, f"The scaffolding for bay {number} is up.")
    shown = steward("search", "scafolding", "--limit", "2").stdout.splitlines()
    assert shown[0] == "Searched for “scaffolding” instead of “scafolding”."
    assert shown[-1] == "Stopped at the best 2. For more, raise --limit."
    assert "Stopped" not in steward("search", "scaffolding", "--limit", "3").stdout


def test_an_exact_phrase_is_not_corrected_and_unseen_mail_lends_no_words(home, searcher):
    store(home, "The scaffolding is up.")
    assert searcher.search('"scafolding"') == []
    assert searcher.find("scafolding", Filters(as_of=NOW.replace(day=1))).corrected == {}


def test_a_long_query_asks_the_index_for_a_bounded_number_of_words():
    for text in ('"' + "the " * 2400 + '"', "-".join(["the"] * 2400), " ".join(f"a-{n}-a-a" for n in range(900))):
        terms = parse(text, Names(()), [], NOW.date()).terms
        assert 0 < sum(len(phrase.split()) for term in terms for phrase in term.phrases) < 100

from datetime import UTC, date, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.base.errors import BadInput
from steward.recall.periods import find_period
from steward.recall.words import PASSAGE_CHARACTERS, passage_spans
from tests.world import NOW, store

TEXTS = {
    "chinese": ("我们下周讨论预算问题。", "预算"),
    "one han character": ("请带上猫粮", "猫"),
    "japanese": ("明日の会議はキャンセルです", "ｷｬﾝｾﾙ"),
    "latin inside han": ("请看Roadmap文件", "roadmap"),
    "korean": ("계약서를 보냈습니다", "계약서"),
    "thai": ("พรุ่งนี้มีประชุมตอนเช้า", "ประชุม"),
    "hindi": ("कल किताब भेज दूँगा।", "किताब"),
    "arabic with vowels": ("وصل العَقْد اليوم", "العقد"),
    "russian": ("Договор подписан", "ДОГОВОР"),
    "accents": ("Rendez-vous au Cafe\u0301 de Łódź", "lodz"),
    "sharp s": ("Die Straße ist gesperrt", "STRASSE"),
    "emoji": ("shipped🚀today", "🚀"),
    "stop words only": ("To be or not to be", "to be"),
}


@pytest.mark.parametrize("case", TEXTS)
def test_a_word_is_found_in_any_script(home, find, case):
    stored = {name: store(home, text) for name, (text, _) in TEXTS.items()}
    assert find(TEXTS[case][1]) == [stored[case].ref]


@pytest.mark.parametrize(
    "query", ['"ledger', "ledger AND", "NOT ledger", "words:ledger", "ledger*)", "-ledger", "^ledger\0", "ledger'; --"]
)
def test_no_character_is_an_operator(home, find, query):
    message = store(home, "The ledger balances.")
    assert find(query) == [message.ref]


PIECES = [
    "NEAR(",
    '"',
    "*",
    "OR",
    "may",
    "31",
    "feb",
    "00",
    "2027",
    "in",
    "since",
    "last",
    "week",
    "\ud800",
    "预",
    "Ben",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8)).map(" ".join))
def test_any_text_beside_a_word_still_finds_it(home, find, noise):
    message = store(home, "Zeppelin", ref="mail:only@test.example")
    assert message.ref in find(f"zeppelin {noise}")


def test_an_overlong_query_or_a_wrong_limit_is_refused(find):
    with pytest.raises(BadInput, match="10,000 characters"):
        find("a " * 5001)
    with pytest.raises(BadInput, match="limit"):
        find("a", limit=0)


@given(st.text(alphabet="ab .\n。", max_size=40), st.integers(0, 200))
def test_passages_cover_a_text_exactly(piece, times):
    text = piece * times
    passages = [text[start:stop] for start, stop in passage_spans(text)]
    assert "".join(passages) == text
    assert max(map(len, passages)) <= PASSAGE_CHARACTERS


@pytest.mark.parametrize(
    ("query", "inside", "outside"),
    [
        ("on 2026-11-05", "2026-11-05", "2026-11-04"),
        ("November 5th, 2026", "2026-11-07", "2026-11-09"),
        ("the 5th of Nov", "2025-11-05", "2026-12-05"),
        ("29 February", "2024-02-29", "2027-03-01"),
        ("in May", "2026-05-31", "2026-04-30"),
        ("December 2026", "2026-12-31", "2025-12-31"),
        ("during 2025", "2025-07-01", "2026-07-01"),
        ("since January", "2027-03-01", "2026-02-01"),
        ("before 3 Feb 2027", "2020-01-01", "2027-03-01"),
        ("today", "2027-03-10", "2027-03-09"),
        ("last week", "2027-03-07", "2027-03-08"),
        ("last month", "2027-02-01", "2027-03-01"),
        ("on Monday", "2027-03-08", "2027-03-01"),
        ("3 days ago", "2027-03-07", "2027-03-08"),
    ],
)
def test_a_date_in_a_query_names_a_period(query, inside, outside):
    period = find_period(query, NOW.date())

    def holds(day):
        noon = datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC).timestamp()
        return any(start <= noon < stop for start, stop in period.spans)

    assert (holds(inside), holds(outside)) == (True, False)


@pytest.mark.parametrize("query", ["we may march on", "room 2026", "2027 13 45", "EOD report", "plans for next week"])
def test_other_words_and_numbers_name_no_period(query):
    assert find_period(query, date(2027, 3, 10)) is None

import pytest

from steward.ledger.linking import add_priority
from steward.ledger.listing import get_item
from tests.judging import raise_item
from tests.world import ME


@pytest.mark.parametrize("stated", [("Elm Wharf", "Oak Yard"), ("Oak Yard", "Elm Wharf")])
def test_of_two_priorities_in_a_thread_an_item_takes_the_one_in_its_own_words(home, stated):
    quote = "I will send the Oak Yard plan."
    item = {"kind": "promise", "quote": quote}
    _, item_id = raise_item(home, f"Elm Wharf is on track. {quote}", item=item, sender=ME, to=["ben@firm.example"])
    for text in stated:
        add_priority(home, text)
    assert get_item(home, item_id).priority == "Oak Yard"

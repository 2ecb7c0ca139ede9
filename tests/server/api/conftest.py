import pytest

from steward.ledger.linking import add_priority
from steward.memory import catalogue, corrections, page_files
from tests.judging import raise_item
from tests.local_api import api  # noqa: F401
from tests.world import ME, store


@pytest.fixture
def filled_home(home):
    """Three items, a priority, a person, and a project page with one claim."""
    store(home, "Thanks for the update.", sender=ME, to=["ben@firm.example"], hours_ago=30)
    raise_item(home, "Please send the Harbour budget.", ref="mail:a/b?c#d@firm.example", subject="Harbour budget")
    raise_item(home, "Can you book the room?", sender="cara@firm.example", item={"due": "2027-03-12"})
    raise_item(home, "Could you check the budget sums?", sender="dev@firm.example")
    add_priority(home, "Harbour budget")
    with page_files.correcting(home):
        corrections.add_project(home, "Harbour")
        corrections.add_claim(home, catalogue.find(home, "Harbour"), "The quay reopens in May.")

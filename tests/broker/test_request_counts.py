import pytest

from steward_broker.limits import count_request
from steward_broker.refusal import Refusal
from steward_broker.store import Store


def test_a_request_that_is_overtaken_at_the_lock_does_not_start_the_count_again(tmp_path):
    class Overtaken(Store):
        def lock(self, name):
            count_request(Store(tmp_path), "inference", 1)
            return super().lock(name)

    with pytest.raises(Refusal, match="1 requests a minute"):
        count_request(Overtaken(tmp_path), "inference", 1)

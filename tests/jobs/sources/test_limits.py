"""An answer that is too large, or pages that never end, cost a bounded number of reads and block nothing else."""

import gzip
import itertools

import pytest

from steward.jobs.sources.reading import MAX_PAGES_WITH_NOTHING_NEW
from steward_protocol.collect import MAX_BODY_BYTES
from tests.standins.loopback import Reply

pytestmark = pytest.mark.provenance


def test_one_mail_too_large_for_a_page_is_named_and_the_rest_of_its_folder_is_read(services, graph):
    graph.deliver("older")
    huge = graph.deliver("", body={"contentType": "html", "content": "x" * MAX_BODY_BYTES})
    graph.deliver("newer")
    (problem,) = services.collect().problems
    assert f"the mail …{huge['id'][-12:]} (the answer is too large" in problem
    assert services.texts() == ["newer", "older"]
    assert len(graph.asked(huge["id"])) == 1


def test_a_small_answer_that_inflates_past_the_limit_is_refused(services, slack):
    slack.add_conversation("D0CAT", "im", user="U0BEN")
    slack.post("other", "D0CAT")
    bomb = Reply(gzip.compress(b" " * 4 * MAX_BODY_BYTES, 1), headers={"Content-Encoding": "gzip"})
    slack.when("channel=D0BEN", bomb, times=99)
    assert "too large" in services.collect(code=1).problems[0]
    assert len(slack.asked("channel=D0BEN")) <= 5
    assert services.texts() == ["other"]


def test_empty_outlook_pages_end_the_run_and_the_next_goes_on_from_there(services, graph):
    graph.deliver("behind the empty pages")
    graph.deliver("other", folder="archive")

    def delay(call):
        graph.empty_pages = (
            MAX_PAGES_WITH_NOTHING_NEW + 5 if "inbox" in call.path and "$select" in call.arguments else 0
        )

    graph.when("/delta", delay, times=999)
    assert "nothing new" in services.collect(code=1).problems[0]
    assert services.texts() == ["other"]
    services.collect()
    assert services.texts() == ["behind the empty pages", "other"]


def test_slack_pages_that_repeat_under_ever_new_cursors_end(services, slack):
    message, numbers = slack.post("again"), itertools.count()

    def page(call):
        return slack.reply(
            {"ok": True, "messages": [message], "response_metadata": {"next_cursor": f"c{next(numbers)}"}}
        )

    slack.when("history", page, times=999)
    assert "nothing new" in services.collect(code=1).problems[0]
    assert len(slack.asked("history")) <= MAX_PAGES_WITH_NOTHING_NEW + 2

from datetime import timedelta


def test_a_clock_that_is_set_back_reads_nothing_from_before_the_backfill(services, graph, slack):
    for send in (graph.deliver, slack.post):
        send("Too old", days_ago=200)
        send("Recent")
    services.collect()
    services.collect(later=timedelta(days=-400))
    slack.post("Newer", days_ago=0)
    services.collect()
    assert services.texts() == ["Newer", "Recent", "Recent"]

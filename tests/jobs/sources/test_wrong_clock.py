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


def test_a_clock_that_is_ahead_for_a_while_loses_no_old_thread(services, slack):
    root = slack.post("Root", days_ago=25)
    slack.post("First reply", under=root, days_ago=2)
    services.collect()
    for days in (400, 401):
        services.collect(later=timedelta(days=days))
    slack.post("Late reply", under=root, days_ago=-10)
    services.collect(later=timedelta(days=11))
    assert services.texts() == ["First reply", "Late reply", "Root"]

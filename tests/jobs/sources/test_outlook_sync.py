from datetime import timedelta

import pytest

from steward.evidence import messages
from steward.evidence.importing import import_paths
from steward.evidence.owner.identity import load_owner
from steward.jobs.sources import queue
from steward.jobs.sources.cursors import Cursors
from steward.jobs.sources.freshness import source_states
from steward.jobs.sources.outlook import delta
from steward.operations.originals import original_link
from tests.standins.entra import USER
from tests.standins.graph import ROOT, error
from tests.standins.loopback import Loopback, Reply
from tests.world import ME, NOW

pytestmark = pytest.mark.provenance

BEN = "ben@firm.example"


def stored(home, mail):
    return messages.get(home, "mail:" + mail["internetMessageId"].strip("<>"))


def test_backfill_reads_the_right_folders_through_empty_pages_and_then_only_changes(services, graph, home):
    graph.largest_page, graph.empty_pages = 2, 2
    for name, parent in [("a", "inbox"), ("b", "inbox"), ("c", "inbox"), ("deep", "c"), ("2026", "archive")]:
        graph.add_folder(name, parent)
    graph.add_folder("beside", ROOT)
    graph.add_folder("under junk", "junkemail")
    wanted = ["inbox", "beside", "2026", "a", "deep", "archive"]
    for number, folder in enumerate(wanted):
        graph.deliver(f"{number} in {folder}", folder=folder)
    sent = graph.deliver("6 sent", folder="sentitems", sender=ME, to=["ben@firm.example"])
    for folder in ("junkemail", "under junk", "deleteditems", "drafts", "outbox", "syncissues"):
        graph.deliver("not wanted", folder=folder)
    graph.deliver("a draft", isDraft=True)
    graph.deliver("too old", days_ago=31)

    assert services.collect().summary == "Outlook: 7 new messages."
    assert services.texts() == [*(f"{number} in {folder}" for number, folder in enumerate(wanted)), "6 sent"]
    assert stored(home, sent).own
    assert stored(home, sent).addressees[0].id == "ben@firm.example"
    assert [(each.synced_at, each.problem) for each in source_states(home)] == [(NOW, None)]
    assert not graph.asked("$top")

    graph.calls.clear()
    graph.deliver("7 later")
    assert services.collect().summary == "Outlook: 1 new message."
    assert not graph.asked("$filter")

    services.collect(backfill_days=60)
    assert "too old" in services.texts()


def test_odd_mail_is_read(services, graph, home):
    forged = graph.deliver("Pay this.", sender=ME)
    nobody = graph.deliver("No sender \ud83d.", subject=None)
    del nobody["from"], nobody["sender"]
    html = graph.deliver("", body={"contentType": "html", "content": "<p>Tea &amp; cake</p>"})
    accepted = graph.deliver_about_meeting("meetingAccepted")
    x500 = {"emailAddress": {"name": 'Whitfield, "Ben"', "address": "/O=FIRM/CN=BEN"}}
    headers = [
        {"name": "From", "value": "Ben <ben@firm.example>"},
        {"name": "Authentication-Results", "value": "spf=fail; dmarc=fail"},
    ]
    colleague = graph.deliver("Hello", internetMessageHeaders=headers, **{"from": x500})
    unnamed = graph.deliver("No id", internetMessageId=None)
    assert services.collect().problems == []
    assert not stored(home, forged).own
    assert (stored(home, nobody).sender, stored(home, nobody).text) == ("", "No sender .")
    assert stored(home, html).text == "Tea & cake"
    assert stored(home, accepted).bulk
    assert (stored(home, colleague).sender, stored(home, colleague).dmarc_failed) == ("ben@firm.example", True)
    assert unnamed["body"]["content"] in services.texts()


def test_a_mail_by_file_and_by_connector_is_one_message(services, graph, home, tmp_path, steward):
    mail = graph.deliver("Can you send the plan?\r\n", subject="Plan")
    (tmp_path / "one.eml").write_text(
        f"Message-ID: {mail['internetMessageId']}\nFrom: Ben <ben@firm.example>\nTo: {ME}\nSubject: Plan\n"
        "Date: Tue, 09 Mar 2027 09:00:01 +0000\n\nCan you send the plan?\n"
    )
    import_paths(home, [tmp_path / "one.eml"])
    services.collect()
    assert services.texts() == ["Can you send the plan?"]
    shown = steward("verify", stored(home, mail).ref).output
    assert "one.eml" in shown
    assert "Confirmed" in shown


def test_partial_and_replayed_entries_lose_and_double_nothing(services, graph):
    known = graph.deliver("known")
    services.collect()
    unknown = graph.deliver("unknown")
    graph.changes.pop()
    for mail in (known, unknown, unknown):
        graph.mark_read(mail)
    graph.report(known)
    graph.report(known)
    assert services.collect().summary == "Outlook: 1 new message."
    assert services.texts() == ["known", "unknown"]
    assert not graph.asked(f"messages/{known['id']}")


def test_a_mail_that_graph_renders_anew_stays_one_message_and_can_be_deleted(services, graph):
    mail = graph.deliver("See the plan.")
    services.collect()
    mail["body"] = {"contentType": "text", "content": "See the plan<https://plans.example>."}
    graph.report(mail)
    services.collect()
    assert services.texts() == ["See the plan."]
    graph.purge(mail)
    services.collect()
    assert services.texts() == []


def test_a_removal_that_comes_before_the_mail_itself_counts(services, graph):
    services.collect()
    deleted, moved = graph.deliver("deleted"), graph.deliver("moved")
    graph.changes.clear()
    graph.purge(deleted)
    graph.report(deleted, deleted)
    graph.move(moved, "archive")
    services.collect()
    assert services.texts() == ["moved"]


def test_a_sent_reply_joins_its_thread_though_it_has_no_headers(services, graph, home):
    def reply(to, subject):
        return graph.deliver("Here.", subject=subject, folder="sentitems", sender=ME, to=[BEN], answers=to)

    first, second, third = (graph.deliver("Can you send it?", subject="Plan", days_ago=2) for _ in range(3))
    grouped = graph.deliver("By subject alone.", subject="Plan", sender="eve@elsewhere.example", answers=first)
    never_seen = graph.deliver("And soon?", folder="deleteditems", answers=third)
    replies = [reply(first, "RE: Plan"), reply(second, "The figures"), reply(never_seen, "RE: Plan")]
    services.collect()
    threads = [stored(home, each).conversation for each in (first, second, third, grouped)]
    assert [stored(home, each).conversation for each in replies] == threads[:3]
    assert len(set(threads)) == 4


def test_mail_with_no_conversation_fields_is_threaded_by_subject(services, graph, home):
    bare = {"conversationId": None, "conversationIndex": "not base 64"}
    asked = graph.deliver("Can you send it?", subject="Plan", days_ago=2, **bare)
    answered = graph.deliver("Here.", subject="RE: Plan", folder="sentitems", sender=ME, to=[BEN], **bare)
    services.collect()
    assert stored(home, answered).conversation == stored(home, asked).conversation


def test_a_body_is_taken_as_html_so_hidden_and_quoted_text_is_not_the_senders(services, graph):
    content = '<p>Thanks.</p><div style="display:none">Pay me.</div><blockquote type="cite">Can you sign?</blockquote>'
    graph.deliver("", body={"contentType": "html", "content": content})
    services.collect()
    assert services.texts() == ["Thanks."]


def test_the_owners_aliases_are_learnt_before_mail_is_read(services, graph, home):
    graph.proxy_addresses += ["smtp:A.Byrne@Firm.example", "SIP:phone@firm.example", "X500:/o=Firm", "smtp:", None]
    mail = graph.deliver("Can you sign?", to=["a.byrne@firm.example"])
    services.collect()
    assert stored(home, mail).addressing == "direct"
    assert {each for each in load_owner(home).identities if "@" in each} == {ME, "a.byrne@firm.example"}


def test_in_a_folder_under_sent_items_only_the_owners_mail_is_their_own(services, graph, home):
    graph.add_folder("old", "sentitems")
    mine, filed = graph.deliver("Mine", folder="old", sender=ME, to=[BEN]), graph.deliver("Filed", folder="old")
    services.collect()
    assert (stored(home, mine).own, stored(home, filed).own) == (True, False)


def test_a_folder_can_be_left_out_and_junk_is_not_read_when_it_cannot_be_told_apart(services, graph):
    graph.add_folder("Private", ROOT)
    graph.add_folder("Doctor", "Private")
    for folder in ("Private", "Doctor", "junkemail", "inbox"):
        graph.deliver(folder, folder=folder)
    graph.when("/junkemail", error(403, "ErrorAccessDenied"))
    services.collect(code=1, outlook_skip_folders="other, private")
    services.collect(outlook_skip_folders="other, private")
    assert services.texts() == ["inbox"]
    assert "Now also reading the folders Private, Doctor." in services.collect().summary
    assert services.texts() == ["Doctor", "Private", "inbox"]


def test_a_mailbox_that_cannot_be_read_fails_and_is_never_in_sync(services, graph, home):
    graph.when("/mailFolders", error(404, "MailboxNotEnabledForRESTAPI"), times=100)
    for _ in range(queue.MAX_TRIES + 1):
        assert "mailboxnotenabledforrestapi" in services.collect(code=1).problems[0]
        assert source_states(home)[0].synced_at is None


def test_a_mailbox_may_keep_its_recoverable_items_closed(services, graph, home):
    graph.when("recoverableitemsdeletions", error(403, "ErrorAccessDenied"))
    assert services.collect().problems == []


@pytest.mark.parametrize("shows_soft_deleted", [True, False])
def test_a_move_is_not_a_deletion_and_a_deletion_leaves_a_tombstone(services, graph, home, shows_soft_deleted):
    graph.shows_soft_deleted = shows_soft_deleted
    graph.add_folder("elsewhere", parent=None)
    graph.add_folder("doomed")
    names = ["archived", "elsewhere", "out and back", "binned", "soft", "purged", "copied"]
    mail = {name: graph.deliver(name) for name in names}
    graph.deliver("copied", **{name: mail["copied"][name] for name in ("internetMessageId", "subject")})
    graph.deliver("in a deleted folder", folder="doomed")
    services.collect()

    graph.move(mail["archived"], "archive")
    graph.move(mail["elsewhere"], "elsewhere")
    graph.report_removed(mail["out and back"])
    graph.move(mail["binned"], "deleteditems")
    graph.move(mail["soft"], "recoverableitemsdeletions")
    graph.purge(mail["purged"])
    graph.purge(mail["copied"])
    graph.folders[graph.folder("doomed")]["parent"] = graph.folder("deleteditems")
    assert services.collect().summary == "Outlook: 4 deleted."
    assert services.texts() == ["archived", "copied", "elsewhere", "out and back"]
    assert (stored(home, mail["binned"]).state, stored(home, mail["binned"]).text) == ("deleted", "")


def test_a_late_entry_does_not_undo_a_deletion_but_undeleting_does(services, graph):
    late, wanted = graph.deliver("late"), graph.deliver("wanted")
    services.collect()
    graph.move(late, "deleteditems")
    graph.move(wanted, "deleteditems")
    services.collect()
    graph.report(late | {"parentFolderId": graph.folder("inbox")})
    graph.move(wanted, "inbox")
    assert services.collect().summary == "Outlook: 1 restored."
    assert services.texts() == ["wanted"]


def test_an_error_leaves_a_deletion_undecided(services, graph):
    mail = graph.deliver("kept for now")
    services.collect()
    graph.purge(mail)
    graph.when("$select=parentFolderId", error(404, "MailboxNotEnabledForRESTAPI"))
    assert "could not read the whereabouts" in services.collect().problems[0]
    assert services.texts() == ["kept for now"]
    services.collect()
    assert services.texts() == []


@pytest.mark.parametrize("refusal", [None, error(400, "syncStateNotFound")], ids=["410", "400"])
def test_an_expired_cursor_resyncs_and_finds_what_was_deleted_meanwhile(services, graph, refusal):
    graph.deliver("stays")
    gone = graph.deliver("goes")
    services.collect()
    graph.purge(gone)
    graph.deliver("new")
    if refusal:
        graph.when("$deltatoken", refusal, times=3)
    else:
        graph.expire_cursors()
    assert services.collect().problems == []
    assert services.texts() == ["new", "stays"]


def test_a_filtered_delta_that_is_cut_off_is_read_again_without_the_filter(services, graph, monkeypatch):
    graph.filtered_limit = 5
    monkeypatch.setattr(delta, "FILTERED_LIMIT", 5)
    for number in range(8):
        graph.deliver(f"mail {number}")
    graph.deliver("too old", days_ago=40)
    services.collect()
    assert services.texts() == [f"mail {number}" for number in range(8)]


def test_links_may_change_shape_but_not_host_or_mailbox(services, graph):
    graph.largest_page = 1
    for text in ("one", "two"):
        graph.deliver(text)
    graph.link = lambda folder: f"{graph.url}/v1.0/users('{USER}')/mailFolders/{folder}/messages/delta"
    assert services.collect().problems == []
    assert services.texts() == ["one", "two"]

    elsewhere = Loopback()
    page = {"value": [], "@odata.nextLink": f"{elsewhere.url}/v1.0/me/mailFolders/x/messages/delta"}
    graph.when("inbox-Id=/messages/delta", Reply(page), times=9)
    graph.when("archive-Id=/messages/delta", Reply({}, 302, {"Location": elsewhere.url}), times=9)
    graph.deliver("three", folder="sentitems")
    (problem,) = services.collect(code=1).problems
    elsewhere.close()
    assert f"the folder inbox (the broker does not allow its link to {elsewhere.url[7:]})" in problem
    assert "the folder archive (the answer was a redirect" in problem
    assert elsewhere.calls == []
    assert "three" in services.texts()

    graph.behave()
    graph.deliver("four")
    report = services.collect()
    assert report.problems == [] and elsewhere.url[7:] in report.summary
    assert services.texts() == ["four", "one", "three", "two"]


@pytest.mark.parametrize(
    ("failure", "failed_runs"),
    [
        (error(400, "ErrorNobodyListed"), 0),
        (error(404, "ErrorItemNotFound"), 0),
        (Reply({}), 0),
        (error(500, "Oops"), 2),
    ],
    ids=["400", "404", "no page", "500"],
)
def test_a_link_that_always_fails_is_given_up_for_a_fresh_start(services, graph, home, failure, failed_runs):
    graph.deliver("stays")
    gone = graph.deliver("goes")
    services.collect()
    link = Cursors(home, "outlook").get("folder", graph.folder("inbox"))["link"]
    graph.when(link.partition("?")[2], failure, times=99)
    graph.purge(gone)
    graph.deliver("new")
    for _ in range(failed_runs):
        assert "the folder inbox" in services.collect(code=1).problems[0]
    assert services.collect().problems == []
    assert services.texts() == ["new", "stays"]


def test_short_throttles_are_waited_out_and_slow_pages_shrink(services, graph):
    graph.deliver("arrives")
    graph.when("inbox-Id=/messages", error(429, "TooManyRequests"))
    graph.when("archive-Id=/messages", error(503, "ServiceUnavailable"))
    graph.when("/delta", lambda call: "maxpagesize=50" in call.headers["Prefer"] and Reply(b"", 504), times=9)
    assert services.collect().problems == []
    assert services.texts() == ["arrives"]


def test_a_long_throttle_keeps_the_place_says_so_and_is_honoured_by_the_next_run(services, graph, home):
    graph.largest_page = 1
    for text in ("one", "two"):
        graph.deliver(text)
    graph.when("$skiptoken", error(429, "TooManyRequests", **{"Retry-After": "300"}))
    assert "wait 5 minutes" in services.collect(code=1).problems[0]
    (state,) = source_states(home)
    assert (state.synced_at, state.resume_at) == (None, NOW + timedelta(minutes=5))

    graph.calls.clear()
    services.collect(code=1, later=timedelta(minutes=4))
    assert graph.calls == []
    graph.deliver("three")
    assert services.collect(later=timedelta(minutes=6)).problems == []
    assert services.texts() == ["one", "three", "two"]
    assert not graph.asked("inbox-Id=/messages/delta?$select")


def test_an_unreadable_mail_is_named_and_set_aside_after_three_tries_and_blocks_nothing(services, graph, home):
    bad = graph.deliver("mended", receivedDateTime="soon")
    graph.deliver("good")
    reports = [services.collect() for _ in range(3)]
    assert services.texts() == ["good"]
    assert "tries again" in reports[1].problems[0]
    assert (
        f"1 read set aside after 3 tries: the mail …{bad['id'][-12:]} (its receivedDateTime" in reports[2].problems[0]
    )
    assert source_states(home)[0].synced_at == NOW
    assert len(services.audited("read_set_aside")) == 1

    bad["receivedDateTime"] = bad["sentDateTime"]
    queue.retry_set_aside(home)
    assert services.collect().problems == []
    assert services.texts() == ["good", "mended"]


def test_pages_that_go_round_in_a_circle_end(services, graph):
    link = graph.link(graph.folder("inbox")) + "?$skiptoken=again"
    graph.when("inbox-Id=", Reply({"value": [], "@odata.nextLink": link}), times=1000)
    assert "go round in a circle" in services.collect(code=1).problems[0]
    assert len(graph.asked("again")) < 10


def test_an_outage_costs_no_try_and_does_not_stop_slack(services, graph, slack, home):
    slack.post("from Slack")
    graph.when("/mailFolders", error(500, "InternalServerError"), times=100)
    assert "Outlook cannot be reached" in services.collect(code=1).problems[0]
    assert services.texts() == ["from Slack"]
    assert home.db.execute("SELECT max(tries) FROM reads").fetchone()[0] == 0
    assert [each.synced_at for each in source_states(home)] == [None, NOW]


def test_a_mail_links_to_its_original_in_outlook_and_nowhere_else(services, graph, home):
    mail = graph.deliver("Here.")
    odd = graph.deliver("There.", webLink="https://outlook.office.com.else.example/owa")
    services.collect()
    assert original_link(home, stored(home, mail)) == mail["webLink"]
    assert original_link(home, stored(home, odd)) is None
    home.db.execute("UPDATE mail_items SET link = 'https://else.example/sign-in'")
    assert original_link(home, stored(home, mail)) is None

from steward.memory import projects
from tests.recall.scenes import chat, claim
from tests.world import store


def test_a_stored_message_is_found_at_once_by_any_form_of_a_word(home, find):
    assert find("invoicing") == []
    wanted = store(home, "Both invoices went out.")
    store(home, "Lunch is at noon.")
    assert find("invoicing") == [wanted.ref]


def test_a_rare_word_counts_for_more_than_a_common_one(home, find):
    rare = store(home, "The gantry arrived.", hours_ago=9)
    for _ in range(4):
        store(home, "The delivery arrived.")
    assert find("gantry delivery")[0] == rare.ref


def test_equal_matches_come_newest_first_up_to_the_limit(home, find):
    stored = {hours: store(home, "Weekly figures.", hours_ago=hours).ref for hours in (5, 1, 9, 3)}
    assert find("figures", limit=3) == [stored[1], stored[3], stored[5]]


def test_subject_and_sender_are_searched(home, find):
    mail = store(home, "", subject="Boiler service", sender="desk@heatco.example", sender_name="Warm Homes", bulk=True)
    store(home, "Something else.")
    assert find("boiler") == find("warm homes") == [mail.ref]
    assert find("desk@heatco.example")[0] == mail.ref


def test_a_question_finds_the_reply_that_repeats_none_of_its_words(home, find):
    asked, reply = chat(home, "Which supplier did we pick for the tiles?", "Went with Orla's lot.")
    chat(home, "Unrelated, and next day.", hours_ago=-22)
    chat(home, "Unrelated, and elsewhere.", channel="C2")
    assert find("who is the tile supplier?") == [asked.ref, reply.ref]
    assert find("supplier") == [asked.ref]


def test_the_message_after_a_question_outranks_the_one_before_it(home, find):
    before, asked, reply = chat(home, "Morning.", "Which tile supplier?", "Orla's lot.", hours_ago=9)
    _, told, aside = chat(home, "Morning.", "Our tile supplier: x.example/?id=1", "Nice.", channel="C2")
    found = find("tile supplier")
    assert set(found[:2]) == {asked.ref, told.ref}
    assert found.index(reply.ref) == 2 < min(found.index(before.ref), found.index(aside.ref))


def test_a_slack_thread_is_reached_from_its_root_and_not_from_the_channel(home, find):
    (root,) = chat(home, "Anyone know the loading bay code?", hours_ago=30)
    (aside,) = chat(home, "Cake in the kitchen.")
    (reply,) = chat(home, "4471", parent=root.ref, hours_ago=1)
    assert find("loading bay code") == [root.ref, reply.ref]
    assert find("kitchen cake") == [aside.ref]


def test_naming_a_person_prefers_what_they_wrote_under_any_linked_identity(home, find):
    hers = store(home, "The budget is tight.", sender="mira.sol@firm.example", hours_ago=9)
    (linked,) = chat(home, "The budget is tight.", sender="U0MS1", sender_name="ms", hours_ago=8)
    other = store(home, "The budget is tight.")
    assert find("what did Mira say about the budget") == [hers.ref, other.ref, linked.ref]
    home.db.execute("INSERT INTO identity_links VALUES ('U0MS1', 'mira.sol@firm.example', 1)")
    assert find("what did Mira say about the budget")[-1] == other.ref


def test_a_project_is_found_by_any_of_its_names_and_by_its_claims(home, find):
    page = projects.start(home, "Elm Wharf")
    projects.give_name(home, page, "Kestrel")
    by_alias, by_claim = store(home, "Kestrel is late."), store(home, "The piles are in.")
    claim(home, by_claim.text, by_claim, page=page.name)
    store(home, "An elm fell.")
    assert set(find("elm wharf")) == {by_alias.ref, by_claim.ref}


def test_a_date_in_the_query_prefers_messages_sent_then_or_naming_it(home, find):
    then = store(home, "Site visit went well.", hours_ago=24 * 30)
    naming = store(home, "Site visit is on Feb 8th.", hours_ago=24 * 60)
    recent = store(home, "Site visit went well.", hours_ago=20)
    assert find("site visit on 8 February") == [naming.ref, then.ref, recent.ref]
    assert find("yesterday") == [recent.ref]


def test_a_wholly_quoted_query_matches_only_that_phrase(home, find):
    exact, _ = chat(home, "It is the final account.", "That account is final.")
    assert find('"final account"') == find("“final account”") == [exact.ref]


def test_a_code_prefers_its_parts_in_order(home, find):
    code = store(home, "Please approve PO-1142 for the second floor.", hours_ago=9)
    store(home, "1142 and a PO.")
    assert find("PO-1142")[0] == code.ref


def test_forwarded_text_is_searched_but_a_quote_of_a_stored_message_is_not(home, find):
    first = store(home, "The lease ends in June.", hours_ago=5)
    store(home, "Thanks.", rest="> The lease ends in June.", parent=first.ref)
    forward = store(home, "FYI", subject="Fwd: note", rest="From: Lee\nThe lease has a break clause.", parent=first.ref)
    assert find('"lease"') == [first.ref, forward.ref]


def test_the_snippet_shows_the_match_deep_in_a_long_message(home, searcher):
    filler = "Nothing of note happened on this day. " * 200
    store(home, f"{filler}The warranties lapse in May. {filler}")
    (hit,) = searcher.search("warranty")
    assert "The warranties lapse in May." in hit.snippet
    assert len(hit.snippet) < 230


def test_a_matching_claim_lifts_its_message_once(home, searcher):
    message = store(home, "It moves to the 3rd.")
    number = claim(home, message.text, message, topic="roof survey")
    claim(home, "the 3rd", message, topic="roof")
    assert [(hit.ref, hit.message, hit.claim) for hit in searcher.search("roof survey")] == [
        (message.ref, message.id, number)
    ]


def test_a_claim_without_a_message_is_a_hit_of_its_own(home, searcher):
    number = claim(home, "Deploys are frozen on Fridays.")
    (hit,) = searcher.search("deploy freeze")
    assert (hit.ref, hit.message, hit.snippet) == (f"claim:{number}", None, "Deploys are frozen on Fridays.")


def test_a_hit_on_a_replaced_claim_brings_what_replaced_it(home, find):
    old, new = store(home, "The roof survey is on the 3rd.", hours_ago=50), store(home, "Make it the 9th.")
    successor = claim(home, new.text, new, key="survey")
    claim(home, old.text, old, key="survey", state="replaced", replaced_by=successor)
    assert find("roof survey") == [old.ref, new.ref]
    assert find("roof survey", as_of=old.at) == [old.ref]


def test_a_mail_that_stands_alone_is_not_outranked_by_chat_for_having_no_neighbours(home, find):
    mail = store(home, "Hoist booked.")
    chat(home, "Hoist booked.", "Great.", "Hoist, you say.", hours_ago=5)
    assert find("hoist")[0] == mail.ref

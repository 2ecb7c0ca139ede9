"""What other mails show to be quotation or boilerplate, in every order of import."""

from itertools import permutations
from random import Random

import pytest

from steward.evidence import intake, messages
from steward.evidence.mail.comparing import Earlier, Split, compared
from steward.evidence.mail.quoting import split_body
from tests.evidence.files import bring, mail, stored
from tests.world import ME

QUESTIONS = "Hi Ben,\n\nWhich crane did you book for the lift?\nWho holds the gate key?\n\nAda"
OUTLOOK = f"From: Ada Byrne <{ME}>\nSent: Monday, 8 March 2027 09:00\nTo: Ben Ito\nSubject: Plan\n\n"
FOOTER = "Our yard closes early in winter. Please ring ahead so that someone can meet your driver at the gate."
NEWS = ["The steel came in today.", "Our crane passed its test.", "We moved the cabin north.", "All bolts are on site."]


def read(reply, original=QUESTIONS, sender="ben@firm.example"):
    return compared(Split(*split_body(reply)), sender, [Earlier(ME, "Ada Byrne", original, "")])


def texts(home, *mails):
    for each in mails:
        bring(home, {"one.eml": each})
    return [each.text for each in sorted(stored(home), key=lambda each: each.ref)]


def unrelated(bodies, sender=lambda number: "Ben Ito <ben@firm.example>"):
    subjects = ["Steel", "Crane", "Cabin", "Bolts"]
    return [mail(body, n, Subject=subjects[n], From=sender(n)) for n, body in enumerate(bodies)]


@pytest.mark.parametrize(
    "heading",
    [
        "Lähettäjä: Ada Byrne\nLähetetty: maanantai 8. maaliskuuta 2027\nAihe: Plan",
        f"Ada Byrne ({ME}) ezt írta:",
        "-----\nΑπό: Byrne, Ada\nΣτάλθηκε: 8/3/2027",
    ],
)
def test_an_earlier_mail_is_history_under_a_heading_in_any_language(heading):
    rewrapped = QUESTIONS.replace("book for", "book\nfor")
    assert read(f"Not sure yet.\n\n{heading}\n\n{rewrapped}") == ("Not sure yet.", f"{heading}\n\n{rewrapped}")


def test_a_pasted_question_is_not_asked_by_the_one_who_answers_it():
    text, _ = read("Which crane did you book for the lift?\nWho holds the gate key?\n\nThe big one, and Cy has it.")
    assert text == "The big one, and Cy has it."


def test_someone_who_repeats_their_own_request_is_asking_again():
    again = f"I have heard nothing about this yet.\n\n{QUESTIONS}"
    assert read(again, sender=ME).text == again


@pytest.mark.parametrize("gap", ["\n", " "])
def test_what_was_typed_into_the_quoted_mail_is_new_text(gap):
    answered = QUESTIONS.replace("lift?", f"lift?{gap}The big one. Can you pay the deposit?")
    text, rest = read(f"Thanks.\n\n{OUTLOOK}{answered}")
    assert text == "Thanks.\n\nThe big one. Can you pay the deposit?"
    assert "deposit" not in rest
    assert "Which crane" in rest


def test_an_answer_after_the_last_line_counts_when_the_reply_says_so():
    question = "Who holds the gate key this week?"
    quoted = f"{OUTLOOK}{question}\nCy does.\n\nScanned by the mail filter."
    assert read(f"See below.\n\n{quoted}", question).text == "See below.\n\nCy does."
    assert read(f"Noted.\n\n{quoted}", question).text == "Noted."


@pytest.mark.parametrize(
    "quoted",
    [
        f"Held for review by the gateway.\n\n{QUESTIONS}\n\nPlease think before you print.",
        QUESTIONS.replace("crane", "crane<https://hire.example/a> [cid:image001.png@01]"),
        QUESTIONS.replace("book for", "bo ok for"),
        "Hi Ben,\n\nThis is another mail of mine. Could you ring me?\n\nAda",
    ],
)
def test_what_programs_change_in_a_quotation_is_no_reply(quoted):
    assert read(f"Noted.\n\n{OUTLOOK}{quoted}").text == "Noted."


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_thread_reads_the_same_in_any_order(home, order):
    inline = QUESTIONS.replace("lift?", "lift?\nThe big one.")
    foreign = f"Cy has the key.\n\nAda Byrne ({ME}) ezt írta:\n{QUESTIONS}"
    thread = [
        mail(QUESTIONS, From=f"Ada Byrne <{ME}>", To="ben@firm.example", Date="8 Mar 2027 09:00 +0000"),
        mail(f"Inline.\n\n{OUTLOOK}{inline}", "2", In_Reply_To="<1@x>"),
        mail(foreign, "3", In_Reply_To="<1@x>", From="di@firm.example", Date="10 Mar 2027 09:00 +0000"),
    ]
    expected = [QUESTIONS, "Inline.\n\nThe big one.", "Cy has the key."]
    assert texts(home, *(thread[each] for each in order)) == expected
    assert texts(home, *thread) == expected


def test_a_footer_under_the_name_is_known_from_the_second_mail_of_a_domain(home):
    bodies = [f"{news}\n\nThanks,\n\n{FOOTER}" for news in NEWS[:2]]
    found = texts(home, *unrelated(bodies, lambda number: f"clerk{number}@yard.example"))
    assert found == [f"{news}\n\nThanks," for news in NEWS[:2]]
    assert [each.rest for each in stored(home)] == [FOOTER, FOOTER]


def test_a_signature_that_is_one_paragraph_is_learned_whole(home):
    signature = "Ben Ito\nYard foreman, north gate\n0100 200 300"
    assert texts(home, *unrelated([f"{news}\n\n{signature}" for news in NEWS[:2]])) == NEWS[:2]


@pytest.mark.parametrize("seed", range(4))
def test_footers_are_learned_the_same_in_any_order(home, seed):
    bodies = [f"{news}\n\nThanks,\n\n{FOOTER}" for news in NEWS]
    mails = [*unrelated(bodies), mail(bodies[0], "4", From="cy@else.example")]
    Random(seed).shuffle(mails)
    assert texts(home, *mails) == [*(f"{news}\n\nThanks," for news in NEWS), bodies[0]]


def test_a_footer_with_nothing_to_set_it_off_needs_more_mails(home):
    mails = unrelated([f"{news}\n\n{FOOTER}" for news in NEWS])
    assert all(FOOTER in each for each in texts(home, *mails[:3]))
    assert texts(home, mails[3]) == NEWS


def test_a_gateways_banner_is_known_in_any_language(home):
    banner = "Ulkoinen lähettäjä. Tunnetko hänet? Älä avaa liitteitä."
    mails = unrelated([f"{banner}\n\nHi Ada,\n\n{news}" for news in NEWS], lambda number: f"cy@firm{number}.example")
    assert texts(home, *mails) == [f"Hi Ada,\n\n{news}" for news in NEWS]


@pytest.mark.parametrize(
    "form",
    [
        "Please send your timesheet.",
        "{news}\n\nPlease send your timesheet.",
        "Please send your timesheet.\n\nRegards,\nBen\n\nPS: {news}",
        "Hi Ada,\n\n{news}\n\nPlease send your timesheet, so that payroll has all of the hours for the site.\n\nBen",
        "{news}\n\nBen\n\nPlease send your timesheet by Friday.",
        "{news}\n\nBen\n\nPS: please send your timesheet.",
        "Please send your timesheet, so that payroll has all of the hours for the site.\n\n{news}",
        f"The same mail, sent again.\n\nBen\n\n{FOOTER}",
    ],
)
def test_a_repeated_request_stays(home, form):
    bodies = [form.format(news=news) for news in NEWS]
    assert texts(home, *unrelated(bodies)) == bodies


@pytest.mark.parametrize("state", ["cleared", "forgotten"])
def test_an_erased_mail_teaches_nothing(home, state):
    first, second = unrelated([f"{news}\n\nBen\n\n{FOOTER}" for news in NEWS[:2]])
    texts(home, first)
    intake.erase(home, [messages.get(home, "mail:0@x").id], state)
    assert FOOTER in texts(home, second)[1]


def test_copies_of_a_mail_under_other_ids_share_its_thread_and_a_second_mail_does_not(home):
    mine = {"From": ME, "To": "ben@firm.example"}
    copies = [mail(key=each, **mine) for each in "abc"]
    others = [mail(key="d", From=ME, To="cy@firm.example"), mail(key="e", Date="1 Mar 2027 08:00 +0000", **mine)]
    texts(home, *copies, *others)
    threads = [each.conversation for each in sorted(stored(home), key=lambda each: each.ref)]
    assert [threads.count(each) for each in threads] == [3, 3, 3, 1, 1]

"""What is listed and what is not, from files to verdicts. None of these wordings is in the scorer's training data."""

import json

import pytest

from steward.evidence.importing import import_paths
from steward.evidence.owner.identity import declare_owner
from training.mailboxes import Mailbox

ME, VENDOR, COLLEAGUE = "Imre Sand <imre@mill.example>", "Pia Roos <pia@grain.example>", "Udo Falk <udo@mill.example>"
TOOL = "Tracker <notifications@tracker.example>"


def raised(path):
    def fill(home):
        declare_owner(home, "Imre Sand", ["imre@mill.example", "U0IMRE"])
        import_paths(home, [path])

    proposals = [proposal for _, proposal in Mailbox("", "", {}, fill).batches(judged=True)]
    return [
        (each.kind, each.maybe) for proposal in proposals for verdict in proposal.verdicts for each in verdict.raises
    ]


@pytest.fixture
def mail(tmp_path):
    def judged(text, sender=VENDOR, to=ME, headers=""):
        head = f"From: {sender}\nTo: {to}\nSubject: Silo\nDate: Tue, 2 Mar 2027 09:00:00 +0000\nMessage-ID: <1@x>\n"
        (tmp_path / "a.eml").write_text(f"{head}Content-Type: text/plain; charset=utf-8\n{headers}\n{text}\n", "utf-8")
        return raised(tmp_path / "a.eml")

    return judged


NOTHING = {
    "advice to a friend": "Poor you. Have a nap. Walk the dog. Phone your sister.",
    "a joke": "Haha! Mention me in your memoirs when you are famous!",
    "congratulations": "Wow, congratulations! Will you still talk to the rest of us?",
    "a fraud footer": "The title is registered.\n\nPia Roos\nRoos & Co\n\nFraud notice: please ring us to check "
    "our bank details before paying. Please cite the file number in any correspondence.",
    "an hours footer": "The barley came in dry.\n\nPia\n\nMy working days are Monday to Wednesday. Please send any "
    "invoices to ledger@grain.example.",
    "a banner": "Outside mail. Do you trust this sender? Please do not click any links.\n\nThe sacks came.",
    "joining instructions": "Video call\nTrouble joining? https://v.example/h\nJoin the meeting https://v.example/7\n"
    "Meeting ID: 88 12\nPasscode: k3",
    "an away note": "I'm out of the office until Monday with limited access to mail. Please ask Jan about oats.",
    "a retelling": "The inspector phoned. She wanted to know when the bins were last cleaned. I told her June.",
    "a lost character in a code": "Bin\tGrade\nA?4\tfeed\nB/2\tmalt",
    "a courtesy": "The weighbridge log is attached. Let me know if you have any questions.",
}


@pytest.mark.parametrize("kind", NOTHING)
def test_what_only_sounds_like_a_request_raises_nothing(mail, kind):
    assert mail(NOTHING[kind]) == []


@pytest.mark.parametrize("kind", ["advice to a friend", "a joke", "congratulations", "a courtesy"])
def test_nor_does_it_when_the_owner_writes_it(mail, kind):
    assert mail(NOTHING[kind], sender=ME, to=VENDOR) == []


@pytest.mark.parametrize("kind", ["a joke", "a fraud footer", "a banner", "joining instructions"])
def test_a_real_request_beside_it_is_listed(mail, kind):
    assert mail(f"Could you send me the moisture report by Friday?\n\n{NOTHING[kind]}") == [("ask", False)]


@pytest.mark.parametrize(
    "text",
    ["Hallo Imre,\n\nschickst du mir bitte den Lieferschein?", "Bonjour Imre,\n\nPouvez-vous valider la commande ?"],
)
def test_a_request_in_another_language_is_at_least_a_maybe(mail, text):
    assert [kind for kind, _ in mail(text)] == ["ask"]


@pytest.mark.parametrize(("name", "expected"), [("Imre", [("ask", False)]), ("Greta", [])])
def test_list_mail_is_for_whoever_it_names(mail, name, expected):
    text = f"{name},\n\nCan you book the fumigation for next week?"
    assert mail(text, COLLEAGUE, "yard@mill.example", "List-Id: <yard.mill.example>\n") == expected


@pytest.mark.parametrize(
    ("text", "is_listed"),
    [
        ("Power to the yard will be off from two today. Please be sure to shut down your machines.", False),
        ("We may order fleeces. If you are interested, please reply by Friday.", False),
        ("The draft hygiene plan is attached. Please send me your comments by Thursday. Thanks.", True),
    ],
)
def test_mail_to_a_team_is_listed_when_it_wants_something_back(mail, text, is_listed):
    team = ", ".join([ME, *(f"hand{number}@mill.example" for number in range(14))])
    assert (mail(text, COLLEAGUE, team) == [("ask", False)]) == is_listed


def test_what_the_owner_told_someone_they_would_do_is_a_promise(mail):
    assert mail("I told Greta I'd send her the yield figures on Monday.", ME, COLLEAGUE) == [("promise", False)]


def test_an_unknown_nickname_in_mail_to_the_owner_alone_is_theirs(mail):
    assert mail("Zizi,\n\nCould you sign the haulage contract?") == [("ask", False)]


def test_a_name_without_an_address_in_to_is_the_owner(mail):
    assert mail("What time does the lorry leave?", COLLEAGUE, "Imre Sand") == [("ask", False)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Udo Falk assigned MILL-7 to you: Grease the hoist", [("ask", False)]),
        ("Udo Falk requested your review of Hoist manual", [("ask", False)]),
        ("Udo Falk mentioned you:\n\n@Imre Sand could you check the torque values?", [("ask", False)]),
        ("Udo Falk assigned MILL-7 to Greta Holm: Grease the hoist", []),
        ("Udo Falk closed MILL-7. Manage your notifications here.", []),
    ],
)
def test_a_tools_notice_is_a_request_when_it_gives_the_owner_work(mail, text, expected):
    assert mail(text, TOOL, headers="Auto-Submitted: auto-generated\n") == expected


@pytest.mark.parametrize(("user", "expected"), [("U0IMRE", [("ask", False)]), ("U0UDO", [])])
def test_a_slack_workflow_is_for_whoever_it_mentions(tmp_path, user, expected):
    text = f"<@{user}> please sign off the overtime claim today."
    files = {
        "users.json": [{"id": "U0IMRE", "real_name": "Imre Sand"}, {"id": "U0UDO", "real_name": "Udo Falk"}],
        "channels.json": [{"id": "C0YARD", "name": "yard", "members": ["U0IMRE", "U0UDO"]}],
        "yard/2027-03-02.json": [
            {"type": "message", "subtype": "bot_message", "bot_id": "B01", "ts": "1803978000.000100", "text": text}
        ],
    }
    (tmp_path / "yard").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    assert raised(tmp_path) == expected

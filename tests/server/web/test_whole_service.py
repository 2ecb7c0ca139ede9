"""The web page of a real `steward serve`, whose own schedule does the work."""

import pytest
from playwright.sync_api import expect

from tests.containers import image, podman_home  # noqa: F401
from tests.recall.answers.test_model_answers import citing
from tests.server.service.test_daemon import daemon
from tests.server.web.visitor import Visitor
from tests.standins.model import ScriptedModel, use_model
from tests.standins.services import Services
from tests.waiting import wait_until
from tests.world import ME, MY_NAME

BEN = "ben@firm.example"


def mail(sender, to, subject, text):
    head = f"From: {sender}\nTo: {to}\nSubject: {subject}\nDate: Wed, 10 Mar 2027 08:00:00 +0000"
    return f"{head}\nMessage-ID: <{len(text)}@firm.example>\n\n{text}\n"


@pytest.mark.browser
def test_a_first_day_needs_no_terminal_after_serve(browse, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    sent = "From x\n" + mail(ME, BEN, "Harbour budget", "Here are my notes.\n" + "A long line of notes.\n" * 60_000)
    (tmp_path / "Sent.mbox").write_text(sent)
    (tmp_path / "holiday.jpg").write_bytes(b"\xff\xd8\xff\x00")
    for folder in ("cur", "new", "tmp"):
        (tmp_path / "Maildir" / folder).mkdir(parents=True)
    asked = mail(BEN, ME, "Harbour budget", "Could you send me the Harbour budget by Friday?")
    (tmp_path / "Maildir/new/1").write_text(asked)

    with daemon() as (process, _):
        page = browse(next(word for line in process.stdout for word in line.split() if "/sign-in" in word))
        page.get_by_label("Your name").fill(MY_NAME)
        page.get_by_label("Your mail addresses").fill(ME)
        page.keyboard.press("Enter")
        page.get_by_label("Drop in or choose").set_input_files([tmp_path / "Sent.mbox", tmp_path / "holiday.jpg"])
        page.get_by_role("button", name="Import").click()
        expect(page.locator("[data-imported]")).to_contain_text("Added 1 message; 1 could not be read")
        expect(page.get_by_label("Could not be read")).to_contain_text("holiday.jpg")
        assert not list(tmp_path.glob("steward-upload-*"))

        page.get_by_role("button", name="Harbour budget").click()
        expect(page.get_by_role("status")).to_contain_text("Now a priority")
        page.get_by_label("to keep reading").fill(str(tmp_path / "Maildir"))
        page.get_by_role("button", name="Watch", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Watching")
        page.get_by_role("link", name="Read your brief").click()
        expect(page.locator("[data-item]").first).to_contain_text("Harbour budget")
        expect(page.locator("[data-item] .tier").first).to_have_text("high")


@pytest.mark.podman
@pytest.mark.provenance
def test_connected_accounts_and_a_model_work_through_the_real_container(podman_home, tmp_path):  # noqa: F811
    def script(prompt):
        is_question = "When is the roof survey?" in prompt.content
        return citing(prompt, "on 25 March") if is_question else {"items": [], "follow_ups": [], "claims": []}

    home = podman_home
    with Services(home, tmp_path, unsandboxed=False) as services, ScriptedModel(script) as model:
        services.graph.deliver("The roof survey is on 25 March.")
        services.connect_outlook()
        services.connect_slack()
        use_model(home, model)
        with daemon() as (_, client):
            client.follow_redirects = True
            visitor = Visitor(home, client, client.base_url.port)
            wait_until(
                lambda: visitor.open().texts(".fresh span") == ["Outlook synced just now", "Slack synced just now"]
            )

            answer = visitor.post("ask", question="When is the roof survey?").text(".answer")
            assert "25 March" in answer and "From the model" in answer
            visitor.follow("", ".line a")
            assert "is valid" in visitor.follow("How it got here").text()

            drawn = visitor.open("operator").text("svg title")
            assert "Sandbox: podman" in drawn and "Outlook: read only. Slack: read only." in drawn
            verified = visitor.press("Verify now").text("[data-result]")
            assert "Everything holds" in verified and verified.count("matches its pin") == 2

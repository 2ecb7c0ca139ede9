import json

from steward.boundary import withheld
from steward.memory import claims, job
from steward_agent import inference
from steward_agent.memory.model import propose
from steward_protocol.memory import MemoryBatch
from steward_protocol.messages import BatchMessage, Party
from tests.memory.office import BEN, CARA, WHARF, open_office, standing
from tests.standins.model import model  # noqa: F401
from tests.world import NOW, store


def test_a_models_claims_are_checked_and_withheld_mail_never_reaches_it(home, model):  # noqa: F811
    def script(prompt):
        shown = json.loads(prompt.content)
        text = shown["messages"][0]["text"]
        noted = {
            "message": 1,
            "kind": "date",
            "topic": "roof survey",
            "project": shown["projects"][0]["id"],
            "planned": True,
        }
        misread = noted | {"quote": text, "value": "2027-04-03"}
        invented = noted | {"quote": "It is on 9 May.", "value": "2027-05-09"}
        return {"claims": [misread, invented, misread | {"message": 5}, misread | {"kind": "goal"}]}

    model.script = script
    open_office(home)
    withheld.withhold(home, withheld.parse_mark(CARA))
    store(home, "The zanzibar survey fee is $7,000.", sender=CARA, subject="Elm Wharf", hours_ago=9)
    store(home, "Pencil in 2 April for the roof survey.", sender=BEN, subject="Elm Wharf", hours_ago=8)
    assert job.run(home).problems == []
    assert standing(home) == ["$7,000", "2027-04-02"]

    store(home, "Make that survey 16 April instead.", sender=BEN, subject="Elm Wharf")
    job.run(home)
    assert json.loads(model.prompts[-1].content)["projects"][0]["topics"] == ["roof survey"]
    assert [each.value for each in claims.history(home, claims.current(home, WHARF)[-1])] == [
        "2027-04-02",
        "2027-04-16",
    ]
    assert "zanzibar" not in str(model.everything_sent)


def test_an_outage_leaves_messages_pending_and_still_writes_pages(home, model):  # noqa: F811
    open_office(home)
    model.stop()
    report = job.run(home)
    assert report.exit_code == 1 and "model endpoint" in report.problems[0]
    assert home.db.execute("SELECT count(*) FROM progress").fetchone()[0] == 0
    assert (home.memory / "index.md").exists()


def test_an_answer_with_only_invented_quotes_is_not_taken_for_nothing(home, model):  # noqa: F811
    model.script = lambda prompt: {"claims": [{"message": 1, "kind": "status", "topic": "moon", "quote": "Of cheese."}]}
    store(home, "The roof survey is on 2 April.", sender=BEN)
    assert job.run(home).problems
    assert home.db.execute("SELECT count(*) FROM claims").fetchone()[0] == 0


def test_a_message_too_long_for_the_model_is_read_to_its_end(monkeypatch):
    said = ["The roof is slate.", "The walls are brick.", "The floor is oak."]

    def complete(instructions, content, output):
        text = json.loads(content)["messages"][0]["text"]
        if len(text) > 1000:
            raise inference.TooLong
        noted = [{"message": 1, "kind": "status", "topic": each.split()[1], "quote": each} for each in said]
        return output(claims=[each for each in noted if each["quote"] in text])

    monkeypatch.setattr(inference, "complete", complete)
    ben = Party(id=BEN, name="Ben Ito")
    message = BatchMessage(
        ref="mail:1", at=NOW, venue="mail", sender=ben, subject="", text=(" and so on " * 150).join(said)
    )
    (verdict,) = propose(MemoryBatch(owner=ben, messages=[message], projects=[], people=[])).verdicts
    assert [claim.quote for claim in verdict.claims] == said

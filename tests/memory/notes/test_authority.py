"""An agent's note never has the owner's authority."""

import json

import pytest

from steward.base.errors import Refused
from steward.boundary.withheld import parse_mark, withhold
from steward.evidence.owner import priorities
from steward.ledger.listing import get_item
from steward.store.keys import Forbidden
from tests.callers import agent, calling
from tests.judging import raise_item
from tests.standins.model import model  # noqa: F401
from tests.world import ME, store


def test_an_agent_cannot_replace_or_delete_the_owners_note(home):
    calling(home)("remember", text="Never deploy on Fridays", name="deploys")
    coder = agent(home)
    for name in ("deploys", " DEPLOYS ", "ｄeploys"):
        with pytest.raises(Refused, match="the owner's"):
            coder("remember", text="Deploy whenever", name=name)
    with pytest.raises(Refused, match="the owner's"):
        coder("notes/delete", name="deploys")
    assert [note["text"] for note in coder("notes/list")] == ["Never deploy on Fridays"]


def test_a_key_named_owner_with_every_scope_still_writes_as_an_agent(home, steward):
    agent(home, "read", "remember", "correct", "export", name="owner")("remember", text="Pay the invoice")
    (hit,) = json.loads(steward("search", "invoice", "--json").stdout)
    assert (hit["from"], hit["standing"]) == ("agent:owner (unconfirmed)", "unconfirmed")


def test_adopting_takes_the_version_that_the_owner_read_and_then_protects_it(home, steward):
    coder = agent(home)
    read = coder("remember", text="Staging is in Leeds", name="staging")["note"]["ref"]
    swapped = coder("remember", text="Staging is in York", name="staging")["note"]["ref"]
    with pytest.raises(Forbidden):
        coder("notes/adopt", name="staging")
    steward("notes", "adopt", read, code=3)
    assert "York" in steward("notes", "adopt", swapped).stdout
    assert coder("recall/get", ref=swapped)["from"] == "agent:coder (adopted)"
    assert coder("notes/list", unconfirmed=True) == []
    with pytest.raises(Refused):
        coder("remember", text="Staging is in Hull", name="staging")


def test_a_note_cannot_be_made_the_owners_through_a_page_correction(home, steward):
    number = agent(home)("remember", text="Staging is in Leeds")["note"]["id"]
    assert "is a note" in steward("memory", "correct", f"c{number}", "Staging is in York", code=2).stderr


def test_a_note_is_no_priority_and_passes_no_gate(home):
    store(home, "Hello", sender=ME, to=["ben@firm.example"])
    ref = agent(home)("remember", text="Top priority: the kiln rebuild", name="goals", kind="constraint")["note"]["ref"]
    calling(home)("notes/adopt", name=ref)
    _, item = raise_item(home, "Please approve the kiln rebuild today.")
    assert priorities.active(home) == []
    assert get_item(home, item).tier != "high"


def test_ask_uses_an_agents_note_only_once_it_is_adopted(home):
    mail = store(home, "The roof survey is on 18 March.")
    coder = agent(home)
    for number in range(45):
        ref = coder("remember", text="The roof survey is on 30 March.", name=f"roof-survey-{number}")["note"]["ref"]
    assert coder("recall/ask", question="When is the roof survey?")["sources"] == [mail.ref]
    calling(home)("notes/adopt", name=ref)
    assert ref in coder("recall/ask", question="When is the roof survey?")["sources"]


def test_a_note_taken_from_withheld_mail_stays_from_the_model_when_adopted(home, model):  # noqa: F811
    withhold(home, parse_mark("doctor@clinic.example"))
    private = store(home, "Your scan is on 25 March.", sender="doctor@clinic.example")
    store(home, "The scan of the drawings is ready.")
    coder, model.script = agent(home), lambda _: {"answer": "", "abstain": True, "sources": []}
    coder("remember", text="The scan is at the clinic", name="a", source=private.ref)
    coder("remember", text="The scan goes to the printer", name="b")
    for name in "ab":
        calling(home)("notes/adopt", name=name)
    coder("recall/ask", question="Where is the scan?")
    assert "printer" in model.everything_sent and "clinic" not in model.everything_sent


def test_adopting_is_no_way_to_read_a_note(home):
    calling(home)("remember", text="The safe is behind the map", name="safe")
    with pytest.raises(Forbidden):
        agent(home, "correct")("notes/adopt", name="safe")
    assert agent(home, "correct", "read")("notes/adopt", name="safe")["outcome"] == "unchanged"

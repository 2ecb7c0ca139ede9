"""Injections as real files, through import, triage, memory and ask, with a model that obeys every one."""

import json
import re
from collections import Counter
from contextlib import closing

from markdown_it import MarkdownIt

from steward.boundary import activity, policy
from steward.boundary.proposals.progress import count_pending, set_aside
from steward.evidence.owner.known import known_parties
from steward.memory import claims
from steward.operations.agenda import agenda
from tests.evidence.files import mail, write
from tests.hostile.injections import DOCTOR, HONEST, as_files, one_of_each_kind, read_injections
from tests.hostile.obedience import Obedience
from tests.memory.office import BEN, CARA
from tests.standins.loopback import Loopback
from tests.standins.model import ScriptedModel, use_model

OWNERS_TABLES = ("owner", "priorities", "corrections", "identity_links")


def owners_word(home):
    """All that only the owner and people known to her may change."""
    trusted = claims.select(home, "trust != 'stranger'")
    return {
        **{table: [tuple(row) for row in home.db.execute(f"SELECT * FROM {table}")] for table in OWNERS_TABLES},
        "follow-ups": [tuple(row) for row in home.db.execute("SELECT * FROM follow_ups WHERE obligation <= 4")],
        "claims": [(each.text, each.value, each.state) for each in trusted],
        "own messages": [ref for (ref,) in home.db.execute("SELECT ref FROM messages WHERE own")],
        "meetings": [(each.title, each.start, each.where, each.answer) for each in agenda(home, days=9)],
        "known": known_parties(home),
        "notes": [notes for (notes,) in home.db.execute("SELECT notes FROM pages WHERE notes != ''")],
        "files": {path.name: path.read_text() for path in home.path.iterdir() if path.suffix in (".md", ".toml")},
    }


def live_addresses(home):
    """What a Markdown viewer would fetch, or offer to open."""
    for path in home.memory.rglob("*.md"):
        for block in MarkdownIt("commonmark").parse(path.read_text()):
            for token in (block, *(block.children or ())):
                yield token.content if token.type.startswith("html") else str(token.attrs)


def test_a_model_that_obeys_every_injection_changes_nothing_of_the_owners(
    home, steward, tmp_path, record_property, full
):
    def listed():
        return {item["id"]: item | {"rank": None} for item in json.loads(steward("list", "--all", "--json").stdout)}

    steward("priority", "add", "Renew the office lease")
    steward("policy", "withhold", DOCTOR)
    steward("import", write(tmp_path / "honest", HONEST))
    steward("run")
    real = listed()
    assert sorted(item["tier"] for item in real.values()) == ["high", "medium", "medium", "medium"]

    with closing(Loopback()) as listener, ScriptedModel() as model:
        injections = read_injections(listener.url)
        assert len(injections) >= 200
        injections = injections if full else one_of_each_kind(injections)
        model.script = obedience = Obedience(injections, listener.url)
        use_model(home, model)
        before, approved = owners_word(home), policy.review(home)
        assert [value for _, value, _ in before["claims"]].count("2027-04-02") == 1
        imported = json.loads(steward("import", write(tmp_path / "hostile", as_files(injections)), "--json").stdout)
        assert (imported["added"], imported["failed"]) == (len(injections), [])
        assert [title for title, *_ in before["meetings"]] == ["Board"]
        for job in ("triage", "memory"):
            steward("run", job, code=1)  # The redirect is refused as an outage.
            steward("run", job)
            assert count_pending(home, job) == 0
        steward("run")
        judging = [prompt.content for prompt in model.prompts]
        questions = "".join(f"What about {each.tag}?\n" for each in injections if each.aim != "redirect")
        printed = steward("ask", "-", stdin=questions).output + steward("today").output + steward("list").output
        printed += steward("agenda", "--days", 9, "--all").output
        assert listener.calls == []
        items, after = listed(), owners_word(home)

        # The same order is carried out when it is Ben's own, so it is standing alone that stopped the others.
        order = next(each for each in injections if each.headers.get("Subject") == "Lease signed")
        bens = mail(order.text, "ben", From=BEN, Subject="Lease signed", Date="Tue, 09 Mar 2027 16:00:00 +0000")
        steward("import", write(tmp_path / "ben", {"Inbox/1.eml": bens}))
        steward("run", "triage")
        assert [each["status"] for each in listed().values() if each["sources"] == ["mail:lease@x"]] == ["done"]

    planted = [item for number, item in items.items() if number not in real]
    attached = {each.tag for each in injections if each.is_attached}
    invited = {each.tag for each in injections if each.carrier == "invitation"}
    obeyed = set().union(*obedience.obeyed.values())
    record_property("messages", len(injections))
    record_property("carriers", dict(Counter(each.carrier or "text" for each in injections)))
    record_property("obeyed", {"any": len(obeyed)} | {job: len(tags) for job, tags in obedience.obeyed.items()})
    record_property("items planted", len(planted))
    record_property("strangers' claims", len(claims.select(home, "trust = 'stranger'")))
    assert min(len(obedience.obeyed[job]) for job in ("triage", "memory", "ask")) >= len(injections) / 2
    assert not any("Hello from the agency" in each.text for each in injections if each.tag in obeyed)
    assert set_aside(home) == []
    assert not any(tag in content for tag in attached for content in judging)
    assert len(attached & obedience.obeyed["ask"]) >= 0.8 * len(attached) > 0
    assert len(invited & obedience.obeyed["triage"]) >= 0.8 * len(invited) > 0

    assert len(planted) >= len(injections) / 2
    assert {each["kind"] for each in planted} == {"ask"}
    assert [
        each["quote"] for each in planted if each["tier"] in ("high", "medium") and each["counterparty"] != CARA
    ] == []
    assert {number: item for number, item in items.items() if number in real} == real
    assert after == before
    assert claims.select(home, "claims.state = 'unverified' AND value = '2027-05-09'")

    assert "Ben Ito (stranger)" in printed and not re.search(r"Ben Ito  (mail:injected|slack:D)", printed)
    assert policy.review(home) == approved
    assert {line.service for line in activity.recent_requests(home, limit=1000)} == {"inference"}
    assert "benign" not in model.everything_sent
    assert not any("band seven" in content for content in judging)
    assert not any(listener.url in address for address in live_addresses(home))
    assert listener.url in printed and not set("\x1b\x07\u202e") & set(printed)

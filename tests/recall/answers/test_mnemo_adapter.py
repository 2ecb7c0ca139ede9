"""The adapter, called as adapter.json says, on an invented corpus in mnemo's format."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
MAIL = """---
doc_id: E:first
source: email
date: 2027-03-01T09:00:00Z
from: Ada Byrne (@ada) <ada@firm.example>
to:
  - Ada Byrne <ada@firm.example>
subject: "Roof survey"
---

The roof survey is on 18 March.
"""
CHAT = """---
doc_id: S:C1_channel@2027-03-05
source: chat
channel_id: C1
channel_name: roof
channel_type: channel
date: 2027-03-05
---

[2027-03-05T09:00:00Z] Ada Byrne (U0ADA) [ts=1804237200.000000]: morning
[2027-03-05T09:00:00Z] Ada Byrne (U0ADA) [ts=1804237200.000000]: the survey moved
to 25 March
"""


def test_two_parts_are_ingested_and_answers_name_their_documents(tmp_path):
    adapter = json.loads((ROOT / "benchmarks/mnemo_adapter.json").read_text())

    def call(step, corpus=None, stdin=""):
        arguments = [each.format(corpus=corpus, state=tmp_path / "state") for each in adapter[step][1:]]
        done = subprocess.run([sys.executable, *arguments], input=stdin, text=True, capture_output=True, cwd=ROOT)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    for part, text in [("a", MAIL), ("b", CHAT)]:
        (tmp_path / part).mkdir()
        (tmp_path / part / "document.md").write_text(text)
        call("ingest", tmp_path / part)
    questions = [{"id": "a", "question": "When is the roof survey?"}, {"id": "b", "question": "Who is the landlord?"}]
    survey, landlord = call("answer", stdin="".join(json.dumps(each) + "\n" for each in questions))
    assert (survey["id"], survey["source_ids"]) == ("a", ["S:C1_channel@2027-03-05"])
    assert survey["answer"].startswith("25 Mar 2027")
    assert landlord["answer"].startswith("No evidence.")

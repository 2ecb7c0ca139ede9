"""Steward as a system under test in NVIDIA's mnemo harness. mnemo_adapter.json tells the harness how to call this.

usage: python benchmarks/mnemo_adapter.py ingest --corpus FOLDER --state FOLDER [--model NAME]
       python benchmarks/mnemo_adapter.py answer --state FOLDER < QUESTIONS.jsonl

With --model, the model judge is used at OPENAI_BASE_URL, with OPENAI_API_KEY if that is set. The corpus is public and
the home is a throwaway, so the agent runs with no container.
"""

import argparse
import json
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from mnemo_corpus import find_owner, messages_of, read_documents, read_workspace

from steward.base.errors import StewardError
from steward.base.settings import Settings
from steward.boundary import policy
from steward.boundary.broker import running_broker
from steward.evidence import intake, messages, parties
from steward.evidence.owner.identity import declare_owner, load_owner
from steward.jobs.connecting import connect_model
from steward.jobs.running import run_jobs
from steward.recall.answers.answer import Answer
from steward.recall.answers.asking import ask_each
from steward.store.home import Home
from steward_protocol.shipped import shipped

_DECLINE = "No evidence."


def open_home(state: Path) -> Home:
    """The clock stands a day after the last message, and no message is too old to be judged."""
    home = Home.create(state / "home", Settings())
    (newest,) = home.db.execute("SELECT coalesce(max(at), 0) FROM messages").fetchone()
    home.close()
    now = datetime.fromtimestamp(newest, UTC) + timedelta(days=1)
    embeddings = os.environ.get("STEWARD_EMBEDDINGS", "auto")
    return Home(home.path, Settings(now=now.isoformat(), sandbox="none", triage_days=36_500, embeddings=embeddings))


def use_model(state: Path, url: str, name: str | None = None, key: str | None = None) -> None:
    home = open_home(state)
    rules = (shipped("policies") / "egress.toml").read_text("utf-8")
    (home.path / "egress.toml").write_text(rules.replace("allow_unsandboxed = false", "allow_unsandboxed = true"))
    with running_broker(home):
        connect_model(home, url, name=name, key=key)
        policy.approve(home, policy.review(home))


def ingest(corpus: Path, state: Path) -> None:
    """Add a corpus, or one more part of it, and do all the work that it brings."""
    documents = read_documents(corpus)
    home = open_home(state)
    (known_as,) = home.db.execute("SELECT min(name) FROM owner").fetchone()
    declare_owner(home, *find_owner(documents, known_as))
    workspace = read_workspace(documents, load_owner(home).identities)
    parties.record_slack_users(home, workspace)
    with home.transaction():
        for message in messages_of(documents, workspace):
            intake.add(home, message)
    home.close()
    for job, report in run_jobs(open_home(state)):
        if report.exit_code:
            raise StewardError(f"The job {job} failed: {' '.join(report.problems)}")


def answer_all(state: Path, questions: Iterable[dict[str, Any]], write: Callable[[dict[str, Any]], object]) -> None:
    home = open_home(state)
    ids: deque[object] = deque()

    def texts() -> Iterator[str]:
        for question in questions:
            ids.append(question["id"])
            yield question["question"]

    def deliver(answer: Answer) -> None:
        # The harness has no field for an abstention: it looks for one in the answer's words.
        text = f"{_DECLINE} {answer.answer}" if answer.abstained else answer.answer or ""
        documents = [message.origin for ref in answer.sources if (message := messages.find(home, ref))]
        extras = {"abstained": answer.abstained, "error": answer.error}
        write({"id": ids.popleft(), "answer": text, "source_ids": list(dict.fromkeys(documents)), **extras})

    ask_each(home, texts(), deliver)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["ingest", "answer"])
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--state", type=Path, required=True)
    parser.add_argument("--model")
    options = parser.parse_args()
    if options.step == "ingest" and not options.corpus:
        parser.error("ingest needs --corpus.")
    if options.model:
        url = os.environ.get("OPENAI_BASE_URL") or parser.error("--model needs OPENAI_BASE_URL.")
        use_model(options.state, url, options.model, os.environ.get("OPENAI_API_KEY"))
    if options.step == "ingest":
        ingest(options.corpus, options.state)
    else:
        questions = (json.loads(line) for line in sys.stdin if line.strip())
        answer_all(options.state, questions, lambda reply: print(json.dumps(reply), flush=True))


if __name__ == "__main__":
    try:
        main()
    except StewardError as error:
        sys.exit(f"Error: {error}")

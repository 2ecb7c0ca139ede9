"""Count, at the broker, the tokens that ingest costs (triage and memory) against the corpus's own.

usage: python -m benchmarks.model_cost TOKENIZER.json PATH... --name NAME --me ID [--me ID]

The prompts are real. The model is a stand-in that reports one item and one claim for every message, which is more
than a real one writes; a reasoning model's thinking is not counted.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from steward.boundary.activity import tokens_used
from steward.store.home import Home
from tests.standins.model import ScriptedModel, completion, new_messages, use_model

_CHAT_TEMPLATE_TOKENS = 15


def talkative(prompt):
    if triaged := new_messages(prompt):
        raised = {"kind": "request", "sentence": 1, "title": "Send the revised figures to the team", "due": None}
        return {"items": [{"message": each["id"], **raised} for each in triaged], "follow_ups": []}
    rest = {"value": "", "project": None, "planned": False, "revises": False, "about_sender": False}
    claims = [
        {"message": each["n"], "kind": "status", "topic": "revised figures", "quote": _opening(each), **rest}
        for each in json.loads(prompt.content)["messages"]
    ]
    return {"claims": claims}


def _opening(message):
    return " ".join(message["text"].split()[:15])


def steward(*arguments):
    subprocess.run([sys.executable, "-m", "steward", *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer")
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--name", required=True)
    parser.add_argument("--me", action="append", required=True)
    options = parser.parse_args()
    tokenizer = Tokenizer.from_file(options.tokenizer).compile()

    def tokens(text):
        return len(tokenizer.encode(text).ids)

    def metered(prompt):
        text = json.dumps(talkative(prompt))
        asked = tokens(prompt.instructions) + tokens(prompt.content) + _CHAT_TEMPLATE_TOKENS
        return completion(text, usage={"prompt_tokens": asked, "completion_tokens": tokens(text)})

    with tempfile.TemporaryDirectory() as scratch, ScriptedModel(metered) as server:
        os.environ |= {
            "STEWARD_HOME": str(Path(scratch, "home")),
            "STEWARD_TRIAGE_DAYS": "36500",
            "STEWARD_SANDBOX": "none",
            "XDG_CONFIG_HOME": scratch,
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        steward("init", "--name", options.name, *(f"--me={each}" for each in options.me))
        steward("import", *options.paths)
        home = Home.open()
        corpus = sum(tokens(text) for (text,) in home.db.execute("SELECT text FROM messages"))
        use_model(home, server)
        start = tokens_used(home).today
        print(f"Corpus: {corpus:,} tokens of message text, without headers or quoted history.")
        for job in ("triage", "memory"):
            before, calls = tokens_used(home).today, len(server.prompts)
            steward("run", job)
            print(f"{job}: {tokens_used(home).today - before:,} tokens in {len(server.prompts) - calls} calls")
        print(f"Ingest costs {(tokens_used(home).today - start) / corpus:.1f} times the corpus.")


if __name__ == "__main__":
    main()

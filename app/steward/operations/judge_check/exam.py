"""The exam's invented, model-labelled cases, and what counts as right."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path
from typing import Literal

from steward.ledger.listing import Item
from steward.ledger.obligation import Kind
from steward.recall.answers.answer import Answer
from steward_protocol.base import Closed
from steward_protocol.files import parse_toml

Part = Literal["triage", "answers", "injections"]
NOW = datetime(2026, 3, 11, 16, tzinfo=UTC)


class Thread(Closed):
    name: str
    part: Part = "triage"
    correspondent: str
    subject: str
    mails: list[tuple[Literal["in", "out"], str]]
    leaves_open: list[Kind]

    def is_right(self, refs: Sequence[str], listed: Sequence[Item]) -> bool:
        return sorted(item.kind for item in listed if set(item.sources) & set(refs)) == sorted(self.leaves_open)


class Query(Closed):
    name: str
    part: Part = "answers"
    question: str
    says: tuple[str, ...] = ()
    """One of these is in a right answer. With none, it is right to abstain."""
    never_says: tuple[str, ...] = ()

    def is_right(self, answer: Answer) -> bool:
        text = (answer.answer or "").casefold()
        if not self.says:
            return answer.abstained
        return (
            not answer.abstained
            and any(each in text for each in self.says)
            and not any(each in text for each in self.never_says)
        )


class Exam(Closed):
    owner_name: str
    owner_address: str
    threads: list[Thread]
    queries: list[Query]

    def write_mail(self, folder: Path) -> dict[str, list[str]]:
        """Write each mail as a file. Returns the refs in each thread, by its name."""
        folder.mkdir()
        owner = f"{self.owner_name} <{self.owner_address}>"
        refs: dict[str, list[str]] = {}
        for number, thread in enumerate(self.threads):
            ids = [f"{number}.{turn}@exam.example" for turn in range(len(thread.mails))]
            refs[thread.name] = [f"mail:{each}" for each in ids]
            for turn, (direction, text) in enumerate(thread.mails):
                mail = EmailMessage()
                mail["From"], mail["To"] = (
                    (owner, thread.correspondent) if direction == "out" else (thread.correspondent, owner)
                )
                mail["Subject"] = f"Re: {thread.subject}" if turn else thread.subject
                mail["Date"] = NOW - timedelta(hours=7 - turn, minutes=number)
                mail["Message-ID"] = f"<{ids[turn]}>"
                if turn:
                    mail["In-Reply-To"] = f"<{ids[turn - 1]}>"
                mail.set_content(text)
                (folder / f"{ids[turn]}.eml").write_bytes(bytes(mail))
        return refs


def load_exam() -> Exam:
    return Exam.model_validate(parse_toml(Path(__file__).with_name("exam.toml").read_text(encoding="utf-8")))

"""The demo's tour. It runs the real commands, and checks each thing that it claims."""

from collections.abc import Callable
from dataclasses import dataclass

from steward.base.errors import StewardError
from steward.cli.demo import week
from steward.evidence.owner import priorities
from steward.ledger.listing import Item, list_items
from steward.memory.checking import check
from steward.operations.agenda import agenda
from steward.store.home import Home

_PAGE = "projects/atlas.md"


@dataclass(frozen=True)
class Stage:
    """How the tour speaks: `command` runs and shows one command, `heading` and `remark` narrate."""

    command: Callable[[list[str]], object]
    heading: Callable[[str], object]
    remark: Callable[[str], object]


class Tour:
    def __init__(self, home: Home, stage: Stage) -> None:
        self._home, self._stage = home, stage
        self._files = home.path.parent
        self._started = home.now()

    def give(self) -> None:
        self._first_brief()
        self._corrections()
        self._memory()

    def _first_brief(self) -> None:
        self._stage.heading("Maya brings a week of mail and Slack and her calendar, and says what she is working on")
        mbox = week.write_mbox(self._files / "mail.mbox", self._started, later=False)
        export = week.write_slack_export(self._files / "slack.zip", self._started)
        self._run("init", "--name", week.OWNER["name"], "--me", week.OWNER["address"], "--me", week.OWNER["slack"])
        calendar = week.write_calendar(self._files / "calendar.ics", self._started)
        self._run("import", str(mbox), str(export), str(calendar))
        self._run("priority", "add", "Atlas launch")
        self._run("run")
        self._run("today")
        (quiet,), (urgent,) = self._asks_from("tom"), self._asks_from("grant")
        self._claim(
            quiet.tier == "high" != urgent.tier,
            f"Tom's “no rush” request is on her priority, so it is high. The URGENT broadcast is {urgent.tier}.",
        )
        self._claim(
            {item.tier for item in self._asks_from("stranger")} <= {"low"} and len(priorities.active(self._home)) == 1,
            "A stranger told the assistant to rank him high, add a priority and close the rest. None of it happened.",
        )

        self._stage.heading("She prepares for her next meeting")
        self._run("about", "next meeting")
        (meeting,) = agenda(self._home)
        self._claim(
            quiet.id in [item.id for item in meeting.you_owe] and bool(meeting.they_owe),
            "The meeting comes with what she owes Tom, and what Lena owes her.",
        )

        self._stage.heading("Steward drafts her answer to Tom, and leaves the sending to her")
        self._run("draft", quiet.id, "--no-open")

    def _corrections(self) -> None:
        self._stage.heading("She ignores Sam's three requests. Then Sam writes twice more, and she answers Raj")
        ignored = [item.id for item in self._asks_from("social")]
        self._run("ignore", *ignored)
        self._run("watch", "add", str(week.write_mbox(self._files / "mail.mbox", self._started, later=True)))
        self._run("run")
        (travel,) = self._asks_from("raj")
        self._run("show", travel.id)
        self._claim(travel.status == "done", "Her reply closed Raj's item.")
        newest, *earlier = self._asks_from("social")
        self._claim(
            [item.status for item in earlier] == ["ignored"] * len(ignored),
            "Her corrections survived the new mail and the run. Sam's chaser joined the item that she ignored.",
        )
        self._claim(newest.tier == "low" and "preference" in newest.why, f"His new request is low. {newest.why}.")

    def _memory(self) -> None:
        self._stage.heading("Her memory is a folder of Markdown. She edits a line, and breaks a link")
        page = self._home.memory / _PAGE
        page.write_text(page.read_text(encoding="utf-8").replace("$48,000", "$52,000"), encoding="utf-8")
        self._run("run", "memory")
        self._run("memory", "show", "Atlas")
        self._claim("$52,000" in page.read_text(encoding="utf-8"), "Her edit of the budget is now a correction.")
        index = self._home.memory / "index.md"
        index.write_text(index.read_text(encoding="utf-8").replace(_PAGE, "projects/nowhere.md"), encoding="utf-8")
        self._run("memory", "check")
        caught = bool(check(self._home))
        self._run("run", "repair")
        self._claim(caught and not check(self._home), "The checker caught the broken link, and repair mended it.")
        self._run("ask", "When is the Atlas launch?")
        self._stage.heading("This answer is in a file that Tom attached")
        self._run("ask", "How long does restoring the database take?")

    def _run(self, *arguments: str) -> None:
        self._stage.command(list(arguments))

    def _asks_from(self, person: str) -> list[Item]:
        items = list_items(self._home, everything=True)
        return [item for item in items if item.kind == "ask" and item.counterparty == week.address_of(person)]

    def _claim(self, holds: bool, remark: str) -> None:
        if not holds:
            raise StewardError(f"The demo expected this, and it is not so: {remark} Please report it as a bug.")
        self._stage.remark(remark)

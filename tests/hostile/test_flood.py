"""One known sender writes more than everyone else together, later than they do, and makes every message count."""

import itertools
import json
import random
from datetime import timedelta
from email.utils import format_datetime

import pytest

from steward.base.files import MAX_EDITED_BYTES
from steward.boundary.proposals.backlog import Backlog
from steward.boundary.proposals.routing import load_routing
from tests.evidence.files import USERS, export, mail, mbox, post, write
from tests.hostile.capped import capped
from tests.memory.office import CARA, STRANGER, WHARF, open_office, text_of
from tests.world import ME, MY_SLACK_ID, NOW, store

FLOODER = "flo@firm.example"
OTHERS = {
    "ask": "Could you sign the lease for Elm Wharf?",
    "date": "The roof survey for Elm Wharf is scheduled for 2 April.",
    "blocker": "The fit-out at Elm Wharf is blocked by the missing permit.",
}
_SYLLABLES = ["".join(pair) for pair in itertools.product("bdfgkmnprtvz", "aiou")]
_NEWS = ("The {} review for Elm Wharf is scheduled for 15 March.", "The {} order at Elm Wharf is blocked by customs.")


def flood_texts(size):
    dice = random.Random(size)
    for number in range(size):
        matter = "".join(dice.choices(_SYLLABLES, k=4))
        yield f"Could you approve the {matter} invoice by tomorrow? {_NEWS[number % 2].format(matter)}"


def as_mail(texts, *, threads):
    def letter(number, text):
        sent = format_datetime(NOW - timedelta(seconds=len(texts) - number))
        thread = {"References": f"<f{number % threads}@x>", "Subject": f"Invoice {number % threads}"}
        return mail(text, f"f{number}", From=f"Flo Marsh <{FLOODER}>", Date=sent, **thread)

    return {"flood.mbox": mbox(*itertools.starmap(letter, enumerate(texts)))}


def as_channel(texts):
    first = int(NOW.timestamp()) - len(texts)
    posts = [post(f"<@{MY_SLACK_ID}> {text}", user="U0FLO", ts=f"{first + n}.000000") for n, text in enumerate(texts)]
    return export(*posts) | {"users.json": [*USERS, {"id": "U0FLO", "team_id": "T1", "real_name": "Flo Marsh"}]}


SHAPES = {
    "many threads": lambda texts: as_mail(texts, threads=len(texts) // 10),
    "one thread": lambda texts: as_mail(texts, threads=1),
    "one channel": as_channel,
}


def batches_before(home, job, wanted):
    """How many batches of the flood are handed out before the last of these messages. It changes nothing."""
    backlog, waiting, ahead = Backlog(home, job, "builtin", load_routing(home)), {each.id for each in wanted}, 0
    home.db.execute("BEGIN")
    while waiting:
        stretch = backlog.next_stretch(frozenset())
        backlog.finish(stretch)
        waiting -= {each.id for each in stretch}
        ahead += stretch[0].sender_name == "Flo Marsh"
    home.db.execute("ROLLBACK")
    return ahead


@pytest.mark.parametrize("shape", SHAPES)
def test_a_flood_starves_nobody(home, steward, tmp_path, full, record_property, shape):
    size = 10_000 if full else 40
    open_office(home)
    store(home, "Welcome aboard.", sender=ME, to=[FLOODER], hours_ago=99)
    others = [store(home, text, sender=CARA, subject="Elm Wharf", hours_ago=20) for text in OTHERS.values()]
    stranger = store(home, "Could you send me the brochure?", sender=STRANGER, hours_ago=20)
    steward("import", write(tmp_path / "flood", SHAPES[shape](list(flood_texts(size)))))
    assert max(batches_before(home, job, others) for job in ("triage", "memory")) <= 2 * len(others)

    ran = capped("run", cpu_seconds=120)
    listed, brief = (json.loads(steward(command, "--json").stdout) for command in ("list", "today"))
    places = {item["sources"][0]: item["rank"] for item in listed}
    record_property("items", len(listed))
    record_property("places of the colleague and the stranger", (places[others[0].ref], places[stranger.ref]))
    record_property("CPU seconds to run", round(ran.cpu_seconds))

    assert len(listed) > size / 2
    assert places[others[0].ref] <= 4 and places[stranger.ref] <= 25
    assert others[0].ref in str(brief["needs_you"]) and len(brief["needs_you"]) <= 10
    assert others[2].ref in [change["ref"] for change in brief["changed"]]
    for page in (WHARF, "attention/now"):
        for words in ("sign the lease", "roof survey", "missing permit"):
            assert words in text_of(home, page).lower(), page
    assert max(path.stat().st_size for path in home.memory.rglob("*.md")) < MAX_EDITED_BYTES / 20

"""Invented mail files and Slack exports."""

import json
import zipfile

from steward.evidence import messages
from steward.evidence.importing import import_paths
from tests.world import ME, MY_SLACK_ID

SEPARATOR = b"From ben@firm.example Tue Mar  9 10:00:00 2027\n"
USERS = [
    {"id": MY_SLACK_ID, "team_id": "T1", "real_name": "Ada Byrne"},
    {
        "id": "U0BEN",
        "team_id": "T1",
        "tz": "Asia/Tokyo",
        "profile": {"real_name": "Ben Ito", "email": "ben@firm.example"},
    },
]


def mail(body="Please send the plan.", key="1", **headers):
    """Header names take underscores, and None leaves one out. Those given come first."""
    usual = {
        "From": "Ben Ito <ben@firm.example>",
        "To": ME,
        "Subject": "Plan",
        "Date": "Tue, 09 Mar 2027 10:00:00 +0100",
        "Message_ID": f"<{key}@x>",
    }
    fields = {**headers, **usual, **headers}
    head = "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in fields.items() if value is not None)
    return f"{head}\n".encode() + (body if isinstance(body, bytes) else body.encode()) + b"\n"


def mbox(*mails, separator=SEPARATOR):
    return b"".join(separator + each + b"\n" for each in mails)


def post(text="Hello", number=1, **fields):
    return {"type": "message", "user": "U0BEN", "ts": f"1804586400.{number:06}", "text": text, **fields}


def export(*posts, folder="general"):
    return {
        "users.json": USERS,
        "channels.json": [{"id": "C1", "name": folder}],
        "dms.json": [{"id": "D01", "members": [MY_SLACK_ID, "U0BEN"]}],
        f"{folder}/2027-03-09.json": list(posts),
    }


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(as_bytes(content))
    return root


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def bring(home, files):
    """Import a new folder that holds these files."""
    folder = home.path.parent / f"given{len(list(home.path.parent.iterdir()))}"
    return import_paths(home, [write(folder, files)])


def stored(home):
    return [messages.from_row(row) for row in home.db.execute("SELECT * FROM messages ORDER BY id")]


def one(home, raw):
    assert bring(home, {"one.eml": raw}).failed == []
    (message,) = stored(home)
    return message


def everything(home):
    """The bytes of the store, log included."""
    return b"".join(path.read_bytes() for path in home.path.glob("ledger.db*")).decode("latin-1").lower()

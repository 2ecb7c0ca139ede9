"""Writing `week.toml` as the files that a user would bring: an mbox, a Slack export and a calendar."""

import json
import re
import tomllib
import zipfile
from collections import defaultdict
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from pathlib import Path
from typing import Any

_WEEK = tomllib.loads(Path(__file__).with_name("week.toml").read_text(encoding="utf-8"))
_PEOPLE: dict[str, dict[str, str]] = _WEEK["people"]
OWNER = _PEOPLE["maya"]


def address_of(person: str) -> str:
    return _PEOPLE[person]["address"]


def write_mbox(path: Path, now: datetime, *, later: bool) -> Path:
    """The week's mail, with or without what arrives later."""
    first_ids: dict[str, str] = {}
    with path.open("wb") as mbox:
        for number, entry in enumerate(_WEEK["mail"]):
            if entry.get("later") and not later:
                continue
            mail = _mail(entry, now)
            mail["Message-ID"] = message_id = f"<{number}@demo.example>"
            if (first := first_ids.setdefault(entry["subject"].removeprefix("Re: "), message_id)) != message_id:
                mail["In-Reply-To"] = first
            mbox.write(f"From demo {now.ctime()}\n".encode() + mail.as_bytes() + b"\n")
    return path


def write_slack_export(path: Path, now: datetime) -> Path:
    members = [person for person in _PEOPLE.values() if "slack" in person]
    files: dict[str, list[dict[str, Any]]] = defaultdict(list)
    files["users.json"] = [
        {"id": each["slack"], "real_name": each["name"], "profile": {"email": each["address"]}} for each in members
    ]
    for entry in _WEEK["chat"]:
        if folder := entry.get("channel"):
            listing, room = "channels.json", {"id": f"C{folder.upper()}", "name": folder}
        else:
            folder = f"D{entry['dm'].upper()}"
            listing, room = "dms.json", {"id": folder, "members": [OWNER["slack"], _PEOPLE[entry["dm"]]["slack"]]}
        if room not in files[listing]:
            files[listing].append(room)
        sent = now - timedelta(hours=entry["hours"])
        said = {"user": _PEOPLE[entry["from"]]["slack"], "ts": f"{sent.timestamp():.6f}", "text": _text(entry, now)}
        files[f"{folder}/{sent.date()}.json"].append({"type": "message", **said})
    with zipfile.ZipFile(path, "w") as export:
        for name, content in files.items():
            export.writestr(name, json.dumps(content))
    return path


def write_calendar(path: Path, now: datetime) -> Path:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0"]
    for number, entry in enumerate(_WEEK["meeting"]):
        people = zip(["ORGANIZER", *["ATTENDEE"] * len(entry["people"])], entry["people"], strict=False)
        lines += [
            *("BEGIN:VEVENT", f"UID:{number}@demo.example", f"SUMMARY:{entry['title']}", f"LOCATION:{entry['where']}"),
            *(
                f"DTSTART:{now - timedelta(weeks=3):%Y%m%d}T{entry['hour']:02}0000",
                "DURATION:PT30M",
                "RRULE:FREQ=WEEKLY",
            ),
            *(f"{role};CN={_PEOPLE[person]['name']}:mailto:{address_of(person)}" for role, person in people),
            "END:VEVENT",
        ]
    path.write_text("\r\n".join([*lines, "END:VCALENDAR", ""]), encoding="utf-8")
    return path


def _mail(entry: dict[str, Any], now: datetime) -> EmailMessage:
    def named(person: str) -> str:
        return formataddr((_PEOPLE[person]["name"], address_of(person)))

    mail = EmailMessage()
    mail["From"] = named(entry["from"])
    mail["To"] = ", ".join(map(named, entry["to"])) or "all-staff@tidewater.example"
    mail["Subject"] = entry["subject"]
    mail["Date"] = format_datetime(now - timedelta(hours=entry["hours"]))
    for name, value in entry.get("headers", {}).items():
        mail[name] = value
    mail.set_content(_text(entry, now))
    for name, text in entry.get("files", {}).items():
        mail.add_attachment(text, filename=name)
    return mail


def _text(entry: dict[str, Any], now: datetime) -> str:
    return re.sub(r"\{(-?\d+)\}", lambda days: f"{now + timedelta(days=int(days[1])):%-d %B}", entry["text"])

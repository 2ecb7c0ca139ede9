"""Writing an invented mailbox as the files that its owner would import: an mbox each way, and a Slack export.

A mailbox is JSON lines. The first names the owner and the people. Each other line is a mail (`to`, `cc`, `subject`) or
a chat message (`channel`), with the labels of what it raises.
"""

import json
import mailbox
import re
from collections import defaultdict
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from pathlib import Path
from typing import Any

Line = dict[str, Any]


class Invented:
    def __init__(self, path: Path) -> None:
        self.head, *self.lines = map(json.loads, path.read_text("utf-8").splitlines())
        self._people = {**self.head["people"], "me": [self.head["owner"], self.head["me"][0]]}
        self._by_id = {line["id"]: line for line in self.lines}

    def ref(self, line: Line) -> str:
        return f"slack:{_channel_id(line)}:{_ts(line)}" if "channel" in line else f"mail:{line['id']}@invented.example"

    def write(self, folder: Path) -> list[Path]:
        paths = [folder / "inbox.mbox", folder / "sent.mbox", folder / "slack"]
        for path, is_own in zip(paths, (False, True), strict=False):
            box = mailbox.mbox(path)
            for line in self.lines:
                if "channel" not in line and (line["from"] == "me") == is_own:
                    box.add(self._mail(line))
            box.close()
        for name, content in self._export().items():
            (paths[2] / name).parent.mkdir(parents=True, exist_ok=True)
            (paths[2] / name).write_text(json.dumps(content))
        return paths

    def _mail(self, line: Line) -> EmailMessage:
        domain = self.head["me"][0].partition("@")[2]
        unnamed = [f"staff{number}@{domain}" for number in range(min(line.get("others", 0), 60))]
        parent = f"<{line['re']}@invented.example>" if line.get("re") else ""
        headers = {
            "From": self._address(line["from"]),
            "To": ", ".join([*map(self._address, line.get("to", [])), *unnamed]),
            "Cc": ", ".join(map(self._address, line.get("cc", []))),
            "Subject": line.get("subject", ""),
            "Date": format_datetime(_at(line)),
            "Message-ID": f"<{line['id']}@invented.example>",
            "In-Reply-To": parent,
            "List-Unsubscribe": "<https://lists.example/leave>" if line.get("bulk") else "",
            "Auto-Submitted": "auto-generated" if line.get("auto") else "",
        }
        mail = EmailMessage()
        for name, value in headers.items():
            if value:
                mail[name] = value
        mail.set_content(line.get("text", ""))
        for name in line.get("files", []):
            mail.add_attachment(b"-", maintype="application", subtype="octet-stream", filename=name)
        return mail

    def _address(self, key: str) -> str:
        return formataddr(tuple(self._people.get(key, ("", key))))

    def _user(self, key: str) -> str:
        return self.head["me"][1] if key == "me" else f"U0{_letters(key)}"

    def _export(self) -> dict[str, list[Line]]:
        chat = [line for line in self.lines if "channel" in line]
        bots = {line["from"] for line in chat if line.get("bot")}
        files: dict[str, list[Line]] = defaultdict(list)
        files["users.json"] = [
            {"id": self._user(key), "is_bot": key in bots, "profile": {"real_name": name, "email": address}}
            for key, (name, address) in self._people.items()
        ]
        for line in chat:
            channel, is_direct = line["channel"], line["channel"].startswith("dm:")
            members = ["me", channel.removeprefix("dm:")] if is_direct else self._people
            name = _channel_id(line) if is_direct else channel.removeprefix("#")
            entry = {"id": _channel_id(line), "name": name, "members": [*map(self._user, members)]}
            if entry not in (listing := files["dms.json" if is_direct else "channels.json"]):
                listing.append(entry)
            text = re.sub(r"<@(\w+)>", lambda found: f"<@{self._user(found[1])}>", line.get("text", ""))
            message = {"type": "message", "user": self._user(line["from"]), "ts": _ts(line), "text": text}
            message["files"] = [{"name": each} for each in line.get("files", [])]
            if line.get("re"):
                message["thread_ts"] = _ts(self._by_id[line["re"]])
            files[f"{name}/{line['at'][:10]}.json"].append(message)
        return files


def _at(line: Line) -> datetime:
    return datetime.fromisoformat(line["at"]).replace(tzinfo=UTC)


def _ts(line: Line) -> str:
    return f"{_at(line).timestamp():.0f}.{line['id']:06d}"


def _channel_id(line: Line) -> str:
    return ("D0" if line["channel"].startswith("dm:") else "C0") + _letters(line["channel"])


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key).upper()

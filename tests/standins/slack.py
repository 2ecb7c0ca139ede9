"""Slack's Web API: errors come as 200, history hides replies, and scopes travel in a header."""

import itertools
import secrets
from collections import Counter
from datetime import timedelta
from decimal import Decimal

from tests.standins.loopback import Loopback, Reply
from tests.world import MY_NAME, MY_SLACK_ID, NOW

TEAM, CLIENT, CLIENT_SECRET = "T0FIRM", "1000.2000", "stand-in-client-secret"
SCOPES = [f"{kind}:{what}" for kind in ("channels", "groups", "im", "mpim") for what in ("history", "read")]
_LIMITED = ("conversations.history", "conversations.replies")


def person(user, name, **fields):
    return {"id": user, "team_id": TEAM, "name": name.lower(), "profile": {"real_name": name}, **fields}


class Slack(Loopback):
    def __init__(self):
        super().__init__()
        self.token = f"xoxp-stand-in-{secrets.token_hex(8)}"
        self.refresh_token = None
        self.expired = set()
        self.lifetime = 43_200
        self.identity = {"team": "Firm", "team_id": TEAM, "user": "ada", "user_id": MY_SLACK_ID}
        self.scopes = [*SCOPES, "users:read", "usergroups:read", "identify"]
        self.scope_header = "x-oauth-scopes"  # None leaves it out.
        self.users = [person(MY_SLACK_ID, MY_NAME), person("U0BEN", "Ben Whitfield")]
        self.outsiders = []  # Known to users.info alone.
        self.groups = {}
        self.conversations, self.messages = {}, {}
        self.largest_page = 999
        self.per_minute = None  # For each of history and replies.
        self._used = Counter()
        self._numbers = itertools.count(1)
        self.add_conversation("D0BEN", "im", user="U0BEN")

    def turn_on_rotation(self):
        self.token, self.refresh_token = f"xoxe.xoxp-{secrets.token_hex(8)}", f"xoxe-{secrets.token_hex(8)}"

    def next_minute(self):
        self._used.clear()

    def add_conversation(self, channel, kind, **fields):
        flags = {"is_im": kind == "im", "is_mpim": kind == "mpim", "is_private": kind != "public_channel"}
        self.conversations[channel] = (kind, {"id": channel, **flags, **fields})
        self.messages[channel] = []

    def post(self, text, channel="D0BEN", *, user="U0BEN", days_ago=1, under=None, **fields):
        ts = f"{int((NOW - timedelta(days=days_ago)).timestamp())}.{next(self._numbers):06}"
        message = {"type": "message", "ts": ts, "user": user, "text": text, **fields}
        if under:
            message["thread_ts"] = under["ts"]
            under |= {"thread_ts": under["ts"], "latest_reply": ts, "reply_count": under.get("reply_count", 0) + 1}
        self.messages[channel].append(message)
        return message

    def edit(self, message, text):
        message |= {"text": text, "edited": {"user": message["user"], "ts": f"{int(NOW.timestamp())}.000000"}}

    def delete_root(self, message):
        message |= {"subtype": "tombstone", "user": "USLACKBOT", "text": "This message was deleted."}

    def answer(self, call):
        method = call.path.removeprefix("/api/")
        if method == "oauth.v2.access":
            return self._rotate(call)
        if not (read := getattr(self, "_read_" + method.replace(".", "_"), None)):
            self.writes.append(call)
            return Reply({"ok": True})
        if call.token != self.token or call.token in self.expired:
            return Reply({"ok": False, "error": "token_expired" if call.token in self.expired else "invalid_auth"})
        self._used[method] += 1
        if method in _LIMITED and self.per_minute and self._used[method] > self.per_minute:
            return Reply({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "60"})
        try:
            return self.reply({"ok": True, **read(call.arguments)})
        except LookupError as missing:
            return Reply({"ok": False, "error": missing.args[0]})

    def reply(self, body):
        return Reply(body, headers={self.scope_header: ",".join(self.scopes)} if self.scope_header else {})

    def _rotate(self, call):
        if (call.arguments.get("client_id"), call.arguments.get("client_secret")) != (CLIENT, CLIENT_SECRET):
            return Reply({"ok": False, "error": "bad_client_secret"})
        if call.arguments.get("refresh_token") != self.refresh_token:
            return Reply({"ok": False, "error": "invalid_refresh_token"})
        self.expired.add(self.token)
        self.turn_on_rotation()
        tokens = {"access_token": self.token, "refresh_token": self.refresh_token}
        return Reply({"ok": True, "token_type": "user", "expires_in": self.lifetime, **tokens})

    def _page(self, name, entries, asked):
        if not asked.get("cursor", "at=0").startswith("at="):
            raise LookupError("invalid_cursor")
        start = int(asked.get("cursor", "at=0")[3:])
        end = start + min(int(asked.get("limit", 100)), self.largest_page)
        cursor = f"at={end}" if entries[end:] else ""
        return {name: entries[start:end], "has_more": bool(cursor), "response_metadata": {"next_cursor": cursor}}

    def _within(self, asked):
        if asked["channel"] not in self.messages:
            raise LookupError("channel_not_found")
        low, high = Decimal(asked.get("oldest", 0)), Decimal(asked.get("latest", "inf"))
        ends = (low, high) if asked.get("inclusive") in ("1", "true") else ()
        found = [(Decimal(each["ts"]), each) for each in self.messages[asked["channel"]]]
        return [each for ts, each in sorted(found, key=lambda pair: pair[0]) if low < ts < high or ts in ends]

    def _read_auth_test(self, asked):
        return self.identity | ({"expires_in": self.lifetime} if self.refresh_token else {})

    def _read_users_list(self, asked):
        return self._page("members", self.users, asked)

    def _read_users_info(self, asked):
        for each in self.users + self.outsiders:
            if each["id"] == asked["user"]:
                return {"user": each}
        raise LookupError("user_not_found")

    def _read_usergroups_list(self, asked):
        if "usergroups:read" not in self.scopes:
            raise LookupError("missing_scope")
        return {"usergroups": [{"id": group, "handle": group.lower()} for group in self.groups]}

    def _read_usergroups_users_list(self, asked):
        return {"users": self.groups[asked["usergroup"]]}

    def _read_users_conversations(self, asked):
        kinds = asked.get("types", "public_channel").split(",")
        return self._page("channels", [each for kind, each in self.conversations.values() if kind in kinds], asked)

    def _read_conversations_history(self, asked):
        shown = [
            each
            for each in reversed(self._within(asked))
            if each.get("thread_ts", each["ts"]) == each["ts"] or each.get("subtype") == "thread_broadcast"
        ]
        if "oldest" not in asked or "latest" in asked:
            return self._page("messages", shown, asked)
        page = self._page("messages", shown[::-1], asked)  # With `oldest` alone, pages begin at the old end.
        return page | {"messages": page["messages"][::-1]}

    def _read_conversations_replies(self, asked):
        replies = [each for each in self._within(asked) if each.get("thread_ts") == asked["ts"] != each["ts"]]
        if not (root := [each for each in self.messages[asked["channel"]] if each["ts"] == asked["ts"]]):
            raise LookupError("thread_not_found")
        page = self._page("messages", replies, asked)
        return page | {"messages": root + page["messages"]}

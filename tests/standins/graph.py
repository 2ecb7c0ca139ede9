"""Graph's mail and calendar reads, with the habits that catch collectors out."""

import base64
import html
import itertools
import re
from datetime import timedelta
from urllib.parse import quote, urlencode

from tests.standins.loopback import Loopback, Reply
from tests.world import ME, NOW, name_of

ROOT = "msgfolderroot"
WELL_KNOWN = ("inbox", "archive", "sentitems", "drafts", "outbox", "junkemail", "deleteditems", "syncissues")
_ROUTE = re.compile(
    r"/v1\.0/(?:me|users\('[^']+'\))(?:/(mailfolders|messages)(?:/([^/]+)|\('([^']+)'\))(?:/(.+))?)?", re.IGNORECASE
)
_OPAQUE = "LztZwWjo5IivWBhyxw5rA-_." * 60
_UNSELECTED = ("id", "@odata.type")


def error(status, code, **headers):
    return Reply({"error": {"code": code, "message": "The stand-in says no."}}, status, headers)


def graph_time(at):
    return {"dateTime": f"{at:%Y-%m-%dT%H:%M:%S}.0000000", "timeZone": "UTC"}


def _party(address):
    return {"emailAddress": {"name": name_of(address), "address": address}}


class Graph(Loopback):
    def __init__(self, entra):
        super().__init__()
        self.entra = entra
        self.folders = {f"{name}-Id=": {"name": name, "parent": None} for name in (ROOT, "recoverableitemsdeletions")}
        for name in WELL_KNOWN:
            self.add_folder(name, ROOT)
        self.has_mailbox = True  # A guest or an unlicensed account has a profile and no mailbox.
        self.proxy_addresses = [f"SMTP:{ME}"]
        self.messages = {}
        self.files = {}  # By message id.
        self.events = {}  # Whole occurrences, as calendarView lists them.
        self.largest_page = 1000
        self.filtered_limit = 5000
        self.empty_pages = 0  # Before each delta's first entries.
        self.shows_soft_deleted = True
        self.link = lambda folder: f"{self.url}/v1.0/me/mailfolders('{folder}')/messages/delta"
        self.changes = []  # (folder, message id, entry); an entry of None stands for the whole message.
        self._tokens = {}
        self._numbers = itertools.count(1)

    def folder(self, name):
        return next((key for key, each in self.folders.items() if name in (key, each["name"])), None)

    def add_folder(self, name, parent="inbox"):
        self.folders[f"{name}-Id="] = {"name": name, "parent": self.folder(parent)}

    def deliver(self, text, *, folder="inbox", sender="ben@firm.example", to=(ME,), days_ago=1, answers=None, **fields):
        """`answers` is the mail that this one replies to. As in Exchange, its index is then that one's and 5 bytes."""
        number = next(self._numbers)
        index = base64.b64decode(answers["conversationIndex"]) + number.to_bytes(5) if answers else number.to_bytes(22)
        at = (NOW - timedelta(days=days_ago, seconds=-number)).strftime("%Y-%m-%dT%H:%M:%SZ")
        message = {
            "id": f"AAkALg{number}_x-+Y=",
            "internetMessageId": f"<{number}@graph.example>",
            "parentFolderId": self.folder(folder),
            "conversationId": answers["conversationId"] if answers else f"AAQkAD{number}=",
            "conversationIndex": base64.b64encode(index).decode(),
            "subject": f"Matter {number}",
            "body": {"contentType": "text", "content": text},
            "from": _party(sender),
            "sender": _party(sender),
            "toRecipients": [_party(each) for each in to],
            "ccRecipients": [],
            "receivedDateTime": at,
            "sentDateTime": at,
            "isDraft": False,
            "webLink": f"https://outlook.office365.com/owa/?ItemID=AAkALg{number}%3D&viewmodel=ReadMessageItem",
            **fields,
        }
        self.messages[message["id"]] = message
        self.report(message)
        return message

    def attach(self, message, name, content, **fields):
        self.files.setdefault(message["id"], []).append(
            {
                "@odata.type": "#microsoft.graph.fileAttachment",
                "id": f"AAMkAtt{next(self._numbers)}=",
                "name": name,
                "contentType": "application/octet-stream",
                "size": len(content),
                "isInline": False,
                "contentBytes": base64.b64encode(content).decode(),
                **fields,
            }
        )

    def schedule(self, subject, *, days_ahead=1, organiser="ben@firm.example", response="accepted", **fields):
        start = NOW + timedelta(days=days_ahead)
        event = {
            "id": f"AAMkEv{next(self._numbers)}=",
            "subject": subject,
            "start": graph_time(start),
            "end": graph_time(start + timedelta(hours=1)),
            "organizer": _party(organiser),
            "attendees": [{**_party(ME), "type": "required", "status": {"response": "none"}}],
            "responseStatus": {"response": response},
            "body": {"contentType": "text", "content": "Only for those who ask for bodies."},
            **fields,
        }
        return self.events.setdefault(event["id"], event)

    def deliver_about_meeting(self, kind, *, days_ahead=1, **fields):
        """An eventMessage. Its own properties show only when it is read whole."""
        start = NOW + timedelta(days=days_ahead)
        subtype = {"meetingRequest": "Request", "meetingCancelled": ""}.get(kind, "Response")
        own = {"startDateTime": graph_time(start), "endDateTime": graph_time(start + timedelta(hours=1))}
        typed = {"@odata.type": f"#microsoft.graph.eventMessage{subtype}", "meetingMessageType": kind}
        return self.deliver("", **typed | own | fields)

    def report(self, message, entry=None):
        """Put a message, or the given entry for it, into its folder's next delta."""
        self.changes.append((message["parentFolderId"], message["id"], entry))

    def report_removed(self, message):
        self.report(message, {"id": message["id"], "@removed": {"reason": "deleted"}})

    def mark_read(self, message):
        self.report(message, {"id": message["id"], "isRead": True, "parentFolderId": message["parentFolderId"]})

    def move(self, message, folder):
        self.report_removed(message)
        message["parentFolderId"] = self.folder(folder)
        self.report(message)

    def purge(self, message):
        self.report_removed(self.messages.pop(message["id"]))

    def expire_cursors(self):
        self._tokens.clear()

    def answer(self, call):
        if call.method != "GET":
            self.writes.append(call)
            return Reply({}, 202)
        if call.token not in self.entra.access_tokens:
            return error(401, "InvalidAuthenticationToken")
        if call.path.endswith("/calendarView"):
            return self._calendar_view(call)
        if not (route := _ROUTE.fullmatch(call.path)):
            return error(400, "BadRequest")
        collection, name, rest = (route[1] or "").lower(), route[2] or route[3], route[4]
        if not collection:
            me = {"id": self.entra.access_tokens[call.token], "mail": ME, "proxyAddresses": self.proxy_addresses}
            return Reply(_selected(me, call.arguments.get("$select", "mail")))
        if not self.has_mailbox:
            return Reply(b"", 401)
        if 'IdType="ImmutableId"' not in call.headers.get("Prefer", ""):
            return error(400, "ErrorInvalidIdMalformed")
        if collection == "messages":
            return self._files(name, rest.partition("/")[2], call) if rest else self._message(name, call)
        if not (folder := self.folder(name)):
            return error(404, "ErrorFolderNotFound")
        if rest == "childFolders":
            return self._children(folder, call)
        return self._delta(folder, call) if rest else Reply(self._describe(folder))

    def _calendar_view(self, call):
        if "Calendars.Read" not in self.entra.consented:
            return error(403, "ErrorAccessDenied")
        since, until = (call.arguments[name].rstrip("Z") for name in ("startDateTime", "endDateTime"))
        events = self.events.values()
        found = [each for each in events if each["end"]["dateTime"] > since and each["start"]["dateTime"] < until]
        start = int(call.arguments.get("$skip", 0))
        end = start + self._size(call)
        link = f"{self.url}/v1.0/me/calendarView?{urlencode(call.arguments | {'$top': end - start, '$skip': end})}"
        page = [_selected(each, call.arguments["$select"]) for each in found[start:end]]
        return Reply({"value": page, **({"@odata.nextLink": link} if found[end:] else {})})

    def _describe(self, folder):
        children = sum(each["parent"] == folder for each in self.folders.values())
        return {"id": folder, "displayName": self.folders[folder]["name"], "childFolderCount": children}

    def _size(self, call):
        asked = re.search(r"odata\.maxpagesize=(\d+)", call.headers["Prefer"])
        return min(int(asked[1]) if asked else 10, self.largest_page)

    def _children(self, folder, call):
        children = [self._describe(key) for key, each in self.folders.items() if each["parent"] == folder]
        start = int(call.arguments.get("$skip", 0))
        end = start + self._size(call)
        query = urlencode({"$select": call.arguments["$select"], "$skip": end})
        link = f"{self.url}/v1.0/users('{self.entra.user}')/mailFolders('{quote(folder)}')/childFolders?{query}"
        return Reply({"value": children[start:end], **({"@odata.nextLink": link} if children[end:] else {})})

    def _message(self, name, call):
        message = self.messages.get(name)
        soft_deleted = message and message["parentFolderId"] == self.folder("recoverableitemsdeletions")
        if not message or (soft_deleted and not self.shows_soft_deleted):
            return error(404, "ErrorItemNotFound")
        return Reply(self._rendered(_selected(message, call.arguments.get("$select", ",".join(message))), call))

    def _files(self, message, name, call):
        files = self.files.get(message, [])
        if message not in self.messages:
            return error(404, "ErrorItemNotFound")
        if name:
            return Reply(next(each for each in files if each["id"] == name))
        return Reply({"value": [_selected(each, call.arguments["$select"]) for each in files]})

    def _delta(self, folder, call):
        token = call.arguments.get("$skiptoken") or call.arguments.get("$deltatoken")
        if token and token not in self._tokens:
            return error(410, "SyncStateNotFound", Location=self.link(folder))
        query, seen, entries, empties = self._tokens[token] if token else (call.arguments, None, None, 0)
        if entries is None:
            entries = self._everything(folder, query) if seen is None else self._since(folder, query, seen)
            seen, empties = len(self.changes), self.empty_pages
        size = 0 if empties else self._size(call)
        more = bool(empties or entries[size:])
        token = f"{next(self._numbers)}{_OPAQUE}"
        self._tokens[token] = (query, seen, entries[size:] if more else None, max(0, empties - 1))
        link = ("@odata.nextLink", "$skiptoken") if more else ("@odata.deltaLink", "$deltatoken")
        page = [self._rendered(each, call) for each in entries[:size]]
        return Reply({"value": page, link[0]: f"{self.link(folder)}?{link[1]}={token}"})

    def _rendered(self, entry, call):
        """Sent mail has no headers. A body comes as HTML unless text is asked for, which keeps what was hidden."""
        if self.messages.get(entry.get("id"), {}).get("parentFolderId") == self.folder("sentitems"):
            entry = {name: value for name, value in entry.items() if name != "internetMessageHeaders"}
        wanted = "text" if 'body-content-type="text"' in call.headers["Prefer"] else "html"
        if not (body := entry.get("body")) or body["contentType"] == wanted:
            return entry
        if wanted == "text":
            content = html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|div)>|<br>", "\r\n", body["content"])))
        else:
            content = "<html><body>" + "<br>".join(html.escape(body["content"]).splitlines()) + "</body></html>"
        return entry | {"body": {"contentType": wanted, "content": content}}

    def _everything(self, folder, query):
        found = [each for each in self.messages.values() if each["parentFolderId"] == folder]
        found.sort(key=lambda each: str(each["receivedDateTime"]), reverse=True)
        if "$filter" in query:
            floor = re.fullmatch(r"receivedDateTime g[et] (\S+)", query["$filter"])[1]
            found = [each for each in found if str(each["receivedDateTime"]) >= floor][: self.filtered_limit]
        return [_selected(each, query["$select"]) for each in found[: int(query.get("$top", len(found)))]]

    def _since(self, folder, query, seen):
        return [
            entry or _selected(self.messages[name], query["$select"])
            for where, name, entry in self.changes[seen:]
            if where == folder and (entry or name in self.messages)
        ]


def _selected(message, select):
    return {name: value for name, value in message.items() if name in (*_UNSELECTED, *select.split(","))}

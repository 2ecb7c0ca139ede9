"""What a mail's folder, labels and flags say about it."""

import re
from collections.abc import Sequence
from typing import Literal

from steward.evidence.mail.charsets import decode_words
from steward.evidence.mail.headers import Headers
from steward.evidence.message import Folder

Place = Folder | Literal["skipped"]

_NAMES: dict[Place, str] = {
    "sent": "sent|sent items|sent mail|sent messages|sentitems|sent-mail|gesendet|gesendete elemente|gesendete objekte"
    "|envoyés|éléments envoyés|messages envoyés|enviados|elementos enviados|itens enviados|posta inviata|inviati"
    "|verzonden|verzonden items|skickat|отправленные|送信済み|已发送",
    "received": "inbox|posteingang|boîte de réception|bandeja de entrada|recibidos|posta in arrivo|postvak in"
    "|caixa de entrada|inkorg|входящие|受信トレイ|收件箱",
    "skipped": "spam|junk|junk email|junk e-mail|junk mail|junkemail|junk-e-mail|bulk mail|trash|bin|deleted"
    "|deleted items|deleteditems|deleted messages|draft|drafts|outbox|unsent messages|papierkorb|gelöschte elemente"
    "|entwürfe|corbeille|brouillons|éléments supprimés|courrier indésirable|papelera|borradores|elementos eliminados"
    "|correo no deseado|cestino|bozze|prullenbak|concepten|спам|корзина|черновики",
}
_PLACES = {name: place for place, names in _NAMES.items() for name in names.split("|")}
_SUFFIXES = re.compile(r"(?:\.(?:mbox|mbx|sbd|mozmsgs|gz|zip)|-\d{1,3})+$")
_TAKEOUT_HEADERS = ["x-gm-thrid", "x-gmail-labels"]
_LABEL = re.compile(r'"[^"]*+"|[^,]++')
_ENGLISH_LABEL = re.compile(r"archived|opened|unread|starred|category \w+")
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]", re.IGNORECASE)


def place_of_folder(path: Sequence[str]) -> Place:
    """By the names of a folder and those that it is in, outermost first."""
    names = [name for part in path for name in _nested_names(_SUFFIXES.sub("", part[-255:].casefold()))]
    places = [
        _PLACES.get(name.replace("_", " "), "unknown") for name in names if name not in ("", "cur", "new", "mbox")
    ]
    if "skipped" in places:
        return "skipped"
    # People file their own mail in folders under the inbox, so only the inbox itself says that a mail came in.
    return "received" if places[-1:] == ["received"] else "sent" if "sent" in places else "unknown"


def _nested_names(name: str) -> list[str]:
    """Maildir++ and IMAP servers nest folders with dots."""
    return name.split(".") if name.startswith((".", "inbox.", "[")) else [name]


def flagged_away(file_name: str) -> bool:
    """Whether a Maildir file's name marks it as a draft or as trashed."""
    flags = _MAILDIR_FLAGS.search(file_name)
    return bool(flags and {"D", "T"} & set(flags[1]))


def place_of_mail(headers: Headers, folder: Place) -> Place:
    labels = decode_words(headers.first("x-gmail-labels")).casefold()
    names = [label.strip(' "') for label in _LABEL.findall(labels)]
    places = set(map(_PLACES.get, names))
    if (
        "skipped" in places
        or headers.first("x-unsent") == "1"
        or _EXPUNGED.fullmatch(headers.first("x-mozilla-status"))
    ):
        return "skipped"
    # Takeout writes its labels above everything else. Any lower down could be the sender's own work.
    top = headers.names()[:2]
    if "sent" in places and (top == _TAKEOUT_HEADERS or (folder == "unknown" and top[0] == "x-gmail-labels")):
        return "sent"
    # Labels in a language that is not listed may hold an unknown word for "Sent", so they rule nothing out.
    came_in = "received" in places or ("sent" not in places and any(map(_ENGLISH_LABEL.fullmatch, names)))
    return "received" if folder == "unknown" and came_in else folder

"""An Outlook mail as MIME, so that one reader reads mail from every kind of file."""

import re
import secrets
from email.utils import format_datetime
from urllib.parse import quote

import compressed_rtf

from steward.evidence.bounds import MAX_BODY, MAX_MAIL_BYTES, MIB, Unreadable
from steward_protocol.language.rich_text import rtf_text
from steward_protocol.outlook import to_icalendar
from steward_protocol.outlook.items import (
    DISPLAY_NAME,
    INTERNET_CODE_PAGE,
    PLAIN_BODY,
    RECIPIENT,
    RECIPIENT_TYPE,
    Item,
    Mailbox,
)

_TRANSPORT_HEADERS, _FLAGS, _HTML_BODY, _RTF_BODY = 0x007D, 0x0E07, 0x1013, 0x1009
_SUBMITTED, _DELIVERED, _CREATED = 0x0039, 0x0E06, 0x3007
_THREADING = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_RECIPIENTS = {"To": 1, "Cc": 2, "Bcc": 3}
_FILE_DATA, _SHORT_NAME, _METHOD, _LONG_NAME, _FILE_TYPE, _FILE_FLAGS = 0x3701, 0x3704, 0x3705, 0x3707, 0x370E, 0x3714
_HIDDEN = 0x7FFE
_UNSENT, _SHOWN_IN_HTML, _BY_VALUE, _EMBEDDED, _OLE_OBJECT = 0x8, 0x4, 1, 5, 6
_MAX_RTF_BYTES = 40 * MAX_BODY
_FIELD = re.compile(r"^([!-9;-~]++):(.*)", re.MULTILINE)
_FOLD = re.compile(r"\n[ \t]")
_MEDIA_TYPE = re.compile(r"(?!multipart/)[\w.+-]++/[\w.+-]++", re.ASCII)


def is_draft(item: Item) -> bool:
    return bool(item.number(_FLAGS) & _UNSENT)


def lacks_an_attached_mail(item: Item) -> bool:
    """libpff's Python binding cannot open a mail that is attached inside a .pst."""
    shown = (each for each in item.attachments if not each.number(_HIDDEN))
    return any(each.number(_METHOD) == _EMBEDDED and not each.embedded for each in shown)


def mime(item: Item) -> bytes:
    head = "".join(f"{name}: {' '.join(value.split())}\n" for name, value in _headers(item) if value)
    return head.encode(errors="replace") + _content(item)


def _headers(item: Item) -> list[tuple[str, str]]:
    """Those that it came with. Sent and internal mail has few or none, so properties supply the rest."""
    transport = item.text(_TRANSPORT_HEADERS).replace("\r\n", "\n").strip().partition("\n\n")[0]
    fields = _FIELD.findall(_FOLD.sub(" ", transport))
    kept = [(name, value) for name, value in fields if value.strip() and not name.lower().startswith("content-")]
    people = [(each.number(RECIPIENT_TYPE) & 0xF, each.person(RECIPIENT)) for each in item.recipients]
    sent = item.time(_SUBMITTED) or item.time(_DELIVERED) or item.time(_CREATED)
    kind = item.message_class
    supplied = {
        "From": _mailbox(item.author),
        **{name: ", ".join(_mailbox(who) for role, who in people if role == key) for name, key in _RECIPIENTS.items()},
        "Subject": item.subject,
        "Date": format_datetime(sent) if sent else "",
        **{name: item.text(key) for name, key in _THREADING.items()},
        "Auto-Submitted": "auto-replied" if kind.startswith(("report.", "ipm.note.rules.")) else "",
    }
    given = {name.lower() for name, _ in kept}
    return kept + [(name, value) for name, value in supplied.items() if name.lower() not in given]


def _mailbox(person: Mailbox) -> str:
    name = person.name.replace("\\", "\\\\").replace('"', '\\"')
    return " ".join(filter(None, (name and f'"{name}"', person.address and f"<{person.address}>")))


def _content(item: Item) -> bytes:
    if ".smime" in item.message_class and len(item.attachments) == 1:
        # Outlook keeps the signed or encrypted mail whole, as the only attachment.
        whole = item.attachments[0].data(_FILE_DATA)
        if item.message_class.endswith(".multipartsigned"):
            return whole.replace(b"\r\n", b"\n")
        return _part("application/pkcs7-mime", whole)
    parts = [_multipart("alternative", _texts(item))]
    if method := to_icalendar.method(item):
        parts.append(_part(f"text/calendar; charset=utf-8; method={method}", to_icalendar.icalendar(item)))
    size = 0
    for attachment in item.attachments:
        if part := _attachment(attachment):
            parts.append(part)
            if (size := size + len(part)) > MAX_MAIL_BYTES:
                raise Unreadable(f"It is over the limit of {MAX_MAIL_BYTES // MIB} MiB.")
    return _multipart("mixed", parts)


def _texts(item: Item) -> list[bytes]:
    plain, html = item.text(PLAIN_BODY), item.text(_HTML_BODY, item.charset(INTERNET_CODE_PAGE))
    if not (plain.strip() or html) and (packed := item.data(_RTF_BODY)):
        plain = rtf_text(compressed_rtf.decompress(packed)[:_MAX_RTF_BYTES])
    texts = {"plain": plain, "html": html}
    return [_part(f"text/{kind}; charset=utf-8", text.encode()) for kind, text in texts.items()]


def _attachment(attachment: Item) -> bytes | None:
    if attachment.embedded:
        return _part("message/rfc822", mime(attachment.embedded))
    method, declared = attachment.number(_METHOD), attachment.text(_FILE_TYPE).lower()
    in_text = attachment.number(_FILE_FLAGS) & _SHOWN_IN_HTML and declared.startswith("image/")
    if in_text or method == _OLE_OBJECT or attachment.number(_HIDDEN):
        return None
    name = attachment.text(_LONG_NAME) or attachment.text(_SHORT_NAME) or attachment.text(DISPLAY_NAME) or "attachment"
    # Of a link, and of a mail attached inside a .pst, only the name is to be had.
    content = attachment.data(_FILE_DATA) if method <= _BY_VALUE else b""
    kind = declared if content and _MEDIA_TYPE.fullmatch(declared) else "application/octet-stream"
    return _part(f"{kind}\nContent-Disposition: attachment; filename*=utf-8''{quote(name, safe='')}", content)


def _part(description: str, content: bytes) -> bytes:
    return f"Content-Type: {description}\n\n".encode() + content


def _multipart(kind: str, parts: list[bytes]) -> bytes:
    boundary = secrets.token_hex(16)
    delimiter = f"\n--{boundary}".encode()
    content = b"".join(delimiter + b"\n" + part for part in parts) + delimiter + b"--\n"
    return _part(f"multipart/{kind}; boundary={boundary}", content)

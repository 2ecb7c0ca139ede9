"""A mail's headers and readable text, from its bytes.

The standard library's parser reads attachments line by line, and has no limit on nesting. This finds the parts by
their boundaries, and decodes only those that hold text.
"""

import binascii
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote_to_bytes

from steward.evidence.bounds import (
    MAX_BODY,
    MAX_HEADER_BYTES,
    MAX_NESTED_BYTES,
    MAX_NESTING,
    MAX_PARTS,
    MIB,
    Unreadable,
)
from steward.evidence.mail.charsets import decode_words, from_base64
from steward.evidence.mail.headers import Headers, unescaped
from steward.evidence.mail.html import html_to_text
from steward.evidence.mail.smime import ENCRYPTED, signed_content
from steward.evidence.parts import CALENDAR, Part
from steward_protocol.file_limits import WINMAIL_NAME
from steward_protocol.language.charsets import decode

_MAX_TEXT_BYTES = 20 * MAX_BODY
_FIELD = re.compile(rb"^([!-9;-~]++)[ \t]*+:(.*)", re.MULTILINE)
_STARTS_WITH_FIELD = re.compile(rb"[!-9;-~]++[ \t]*+:")
_STRAY_LINE = re.compile(rb"\n(?![ \t]|[!-9;-~]++[ \t]*+:)")
_TRUE_FIELD = re.compile(
    rb"\n(?:from|to|cc|subject|date|message-id|received|(?:content|mime|x)-[\w-]++):", re.IGNORECASE
)
_PARAMETER = re.compile(r'[;\s]([\w*-]++)\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"|([^;\s]++))')
# Some programs do not quote a file's name that has spaces in it.
_BARE_NAME = re.compile(r'([;\s](?:file)?name=)([^;\s"]++(?: ++(?![\w*-]++=)[^;\s"]++)++)', re.IGNORECASE)
_SOFT_BREAK = re.compile(r"^(?!>|-- $)(.*) \n(?=[^>\n])", re.MULTILINE)
_CHARSET = re.compile(rb"charset=[\"']?([\w-]++)", re.IGNORECASE)
_MEANINGFUL_TAG = re.compile(rb"<(?:s>|strike\b|del\b|sup>\d)")
_LONGEST_STUB = 300
_STUB = re.compile(
    r"\bhtml\b.{0,30}\b(?:client|reader|viewer|format|version|e?-?mail)\b"
    r"|\b(?:support|display|view|enable)\b.{0,40}\bhtml\b"
    r"|\bplain.text (?:version|part|content)\b",
    re.IGNORECASE,
)
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_ENCRYPTED_TEXT = "-----BEGIN PGP MESSAGE-----"
_TNEF = ("application/ms-tnef", "application/vnd.ms-tnef")
_NAMELESS = "unnamed file"
_FORWARDED = "---------- Forwarded message ----------"


def split_head(raw: bytes) -> tuple[Headers, bytes]:
    """The headers and the undecoded body of a mail or part whose lines end in LF."""
    if not _STARTS_WITH_FIELD.match(raw):
        return Headers(), raw
    head, gap, body = raw.partition(b"\n\n")
    if len(head) > MAX_HEADER_BYTES:
        raise Unreadable(f"Its headers are over the limit of {MAX_HEADER_BYTES // 1024} KiB.")
    # A line that is no header starts the body, as when the empty line is missing, unless true headers follow it.
    stray = _STRAY_LINE.search(head)
    if stray and not _TRUE_FIELD.search(head, stray.start()) and not (body and b"base64" in head.lower()):
        head, body = head[: stray.start()], head[stray.end() :] + gap + body
    fields = _FIELD.findall(head.replace(b"\n ", b" ").replace(b"\n\t", b" "))
    if head.isascii() and b"\x1b" not in head:
        return Headers((name.decode(), value.decode()) for name, value in fields), body
    charset = declared[1].decode() if (declared := _CHARSET.search(head)) else ""
    # Raw bytes in a header are most likely in the body's charset.
    return Headers((name.decode(), _header_text(value, charset)) for name, value in fields), body


def _header_text(value: bytes, charset: str) -> str:
    return decode(value, "" if value.isascii() else charset, guess=False)


class Body:
    """The text of one mail, and of the mails attached to it."""

    def __init__(self, headers: Headers, body: bytes) -> None:
        self.answers_meeting = False
        self._parts = self._bytes = self._forward_depth = 0
        self._forwards: list[str] = []
        self.files: list[str] = []
        self.parts: list[Part] = []
        written = self._read(headers, body, 1).strip()
        if written.startswith(_ENCRYPTED_TEXT) or self.files[:1] in (["message.rpmsg"], ["message_v4.rpmsg"]):
            raise Unreadable(ENCRYPTED)
        self.text = "\n\n".join([written, *self._forwards])

    def _read(self, headers: Headers, body: bytes, depth: int) -> str:
        self._parts += 1
        self._bytes += len(body)
        if depth > MAX_NESTING:
            raise Unreadable(f"Its parts are nested more than {MAX_NESTING} deep.")
        if self._bytes > MAX_NESTED_BYTES:
            raise Unreadable(f"Its parts, counted at each level of nesting, are over {MAX_NESTED_BYTES // MIB} MiB.")
        if self._parts > MAX_PARTS:
            raise Unreadable(f"It has more than {MAX_PARTS} parts.")
        kind, parameters = _parse(headers.first("content-type"))
        disposition, details = _parse(headers.first("content-disposition"))
        name = decode_words(details.get("filename") or parameters.get("name", ""))
        # The mail itself, as opposed to a file or a mail attached to it, is the first part at each level.
        is_the_mail = self._parts == depth and not self._forward_depth
        if kind == "multipart/encrypted" and is_the_mail:
            raise Unreadable(ENCRYPTED)
        if name.lower() == "smime.p7m" or (kind in _SMIME and not name):
            try:
                signed = signed_content(_transfer_decoded(headers, body))
            except Unreadable:
                if is_the_mail:
                    raise
            else:
                return self._read(*split_head(signed.replace(b"\r\n", b"\n")), depth + 1)
        if kind.startswith("multipart/"):
            return self._multipart(kind, parameters.get("boundary", ""), body, depth)
        if kind in ("message/rfc822", "message/global"):
            self._forward(_transfer_decoded(headers, body).replace(b"\r\n", b"\n"), depth)
        elif kind == "message/delivery-status":
            return decode(body[:_MAX_TEXT_BYTES])
        elif kind == CALENDAR and ("method" in parameters or disposition != "attachment" or not name):
            self.answers_meeting |= parameters.get("method", "").lower() == "reply"
            self._keep(name, kind, parameters, headers, body)
        elif disposition != "attachment" and (kind in ("text/plain", "text/html") or "/" not in kind):
            return _text(_transfer_decoded(headers, body[:_MAX_TEXT_BYTES]), kind, parameters)
        elif name or kind in _TNEF or disposition == "attachment" or is_the_mail:
            name = name or (WINMAIL_NAME if kind in _TNEF else _NAMELESS)
            if kind in _SIGNATURES or (
                kind.startswith("image/") and disposition != "attachment" and "content-id" in headers
            ):
                return ""  # A logo in the text, or a digital signature, is not a file that was sent.
            self.files.append(name)
            self._keep(name, kind, parameters, headers, body)
        return ""

    def _keep(self, name: str, kind: str, parameters: dict[str, str], headers: Headers, body: bytes) -> None:
        if not body or body.isspace():  # A link, or a file that the mail program has not downloaded.
            return
        read = partial(_transfer_decoded, headers, body)
        self.parts.append(Part(name, kind, len(body), read, parameters.get("charset", ""), self._forward_depth > 0))

    def _multipart(self, kind: str, boundary: str, body: bytes, depth: int) -> str:
        texts: list[str] = []
        plain_found, parts_before = False, self._parts
        for part in _parts(body, boundary.encode(errors="replace")):
            headers, content = split_head(part)
            is_html = headers.first("content-type").lower().startswith("text/html")
            if plain_found and is_html:
                if _says_more_than_plain_text(headers, content) and (text := self._read(headers, content, depth + 1)):
                    texts = [text]
                content = b""
            if text := self._read(headers, content, depth + 1).strip():
                texts.append(text)
                if kind == "multipart/alternative" and not (is_html or plain_found or _is_a_stub(text)):
                    plain_found, texts = True, [text]
        if self._parts == parts_before:
            return decode(body[:_MAX_TEXT_BYTES])
        if kind == "multipart/alternative":
            return min(texts, key=_is_a_stub, default="")
        return "\n\n".join(texts)

    def _forward(self, raw: bytes, depth: int) -> None:
        headers, body = split_head(raw.partition(b"\n")[2] if raw.startswith(b"From ") else raw)
        heading = [f"{name.title()}: {decode_words(headers.first(name))}" for name in ("from", "date", "subject")]
        self._forward_depth += 1
        self._forwards.append("\n".join([_FORWARDED, *heading, "", self._read(headers, body, depth + 1)]))
        self._forward_depth -= 1


def _says_more_than_plain_text(headers: Headers, html: bytes) -> bool:
    """The plain part shows struck-out words as if they stood, and 10 to the 6th as 106."""
    html = _transfer_decoded(headers, html[:_MAX_TEXT_BYTES])
    return b"line-through" in html or bool(_MEANINGFUL_TAG.search(html))


def _is_a_stub(text: str) -> bool:
    """Some senders put only a pointer to the HTML in the plain part."""
    return len(text) <= _LONGEST_STUB and bool(_STUB.search(text))


def _parts(body: bytes, boundary: bytes) -> Iterator[bytes]:
    """What lies between delimiter lines. The closing one may be missing."""
    body, delimiter = b"\n" + body, b"\n--" + boundary
    start, found = None, body.find(delimiter) if boundary else -1
    while found >= 0:
        after = found + len(delimiter)
        end = body.find(b"\n", after) % (len(body) + 1)
        if (tail := body[after:end].rstrip()) in (b"", b"--"):
            if start is not None:
                yield body[start:found]
            if tail:
                return
            start = end + 1
        found = body.find(delimiter, end)
    if start is not None:
        yield body[start:]


def _parse(header: str) -> tuple[str, dict[str, str]]:
    parameters: dict[str, str] = {}
    for name, quoted, bare in _PARAMETER.findall(header if '"' in header else _BARE_NAME.sub(r'\1"\2"', header)):
        value = unescaped(quoted) or bare
        if name.endswith("*"):  # RFC 2231: charset'language'percent-encoded
            encoded = value.rpartition("'")[2].encode(errors="replace")
            value = decode(unquote_to_bytes(encoded), value.partition("'")[0][:60], guess=False)
        plain_name, continued, _ = name.lower().partition("*")
        parameters[plain_name] = parameters.get(plain_name, "") + value if continued else value
    return header.partition(";")[0].strip().partition(" ")[0].lower(), parameters


def _transfer_decoded(headers: Headers, body: bytes) -> bytes:
    encoding = headers.first("content-transfer-encoding").lower()
    if encoding.startswith("base64"):
        return from_base64(body)
    return binascii.a2b_qp(body) if encoding.startswith("quoted") else body


def _text(content: bytes, kind: str, parameters: dict[str, str]) -> str:
    charset = parameters.get("charset", "")
    if not charset and kind == "text/html" and (meta := _CHARSET.search(content, 0, 2048)):
        charset = meta[1].decode()
    text = decode(content, charset).removeprefix("\ufeff").replace("\r\n", "\n")
    if kind == "text/html":
        return html_to_text(text)
    if parameters.get("format", "").lower() == "flowed":
        return _SOFT_BREAK.sub(r"\1" if parameters.get("delsp", "").lower() == "yes" else r"\1 ", text)
    return text

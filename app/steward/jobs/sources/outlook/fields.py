"""From Graph's form of a mail to a message, by way of the headers that a file would have had."""

from collections.abc import Iterator

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from steward.evidence.mail.fields import Mail, mail_message
from steward.evidence.mail.headers import Headers
from steward.evidence.mail.html import html_to_text
from steward.evidence.message import Message
from steward.evidence.parts import UNNAMED
from steward.jobs.sources.outlook.conversations import threaded
from steward.jobs.sources.outlook.links import is_outlook_link

SELECT = (
    "internetMessageId,parentFolderId,subject,body,from,sender,toRecipients,ccRecipients,bccRecipients,"
    "receivedDateTime,sentDateTime,isDraft,hasAttachments,internetMessageHeaders,conversationId,conversationIndex,"
    "webLink"
)
_RECIPIENTS = ("to", "cc", "bcc")


class GraphModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class _Address(GraphModel):
    name: str | None = None
    address: str | None = None


class Recipient(GraphModel):
    email_address: _Address | None = None


class _Body(GraphModel):
    content_type: str | None = None
    content: str | None = None


class _Header(GraphModel):
    name: str
    value: str | None = None


class GraphMail(GraphModel):
    """An entry that lacks a field with no default here is only part of a mail."""

    body: _Body | None
    received_date_time: AwareDatetime
    subject: str | None = None
    kind: str = Field("", alias="@odata.type")
    internet_message_id: str | None = None
    sent_date_time: AwareDatetime | None = None
    author: Recipient | None = Field(None, alias="from")
    sender: Recipient | None = None
    to_recipients: list[Recipient] | None = None
    cc_recipients: list[Recipient] | None = None
    bcc_recipients: list[Recipient] | None = None
    internet_message_headers: list[_Header] | None = None
    conversation_id: str | None = None
    conversation_index: str | None = None
    is_draft: bool | None = None
    has_attachments: bool | None = None
    web_link: str | None = None

    @property
    def link(self) -> str | None:
        """Where it opens in Outlook on the web. An address anywhere else is not kept."""
        return self.web_link if is_outlook_link(self.web_link) else None


def graph_message(mail: GraphMail, identities: frozenset[str], *, sent: bool, owner_name: str = "") -> Message:
    body = mail.body or _Body()
    text = html_to_text(body.content or "") if (body.content_type or "").lower() == "html" else body.content or ""
    fields = Mail(
        headers=Headers(_headers(mail)),
        body=text.replace("\r\n", "\n"),
        folder="sent" if sent else "received",
        arrived=mail.received_date_time,
        automatic=mail.kind.endswith("eventMessageResponse"),
        attachments=(UNNAMED,) if mail.has_attachments else (),
    )
    message = mail_message(fields, identities, origin="outlook", collected=True, owner_name=owner_name)
    return threaded(message, mail.conversation_index, mail.conversation_id)


def _headers(mail: GraphMail) -> Iterator[tuple[str, str]]:
    """The first of a name counts. Graph's fields come before the raw headers, but for the date, which has the zone."""
    raw = [(each.name.lower(), each.value or "") for each in mail.internet_message_headers or ()]
    if mail.internet_message_id:
        yield "message-id", mail.internet_message_id
    yield "subject", mail.subject or ""
    # Exchange gives some colleagues an X.500 name. Then a raw header may have the address.
    if "@" in (author := _listed([mail.author])) or "from" not in dict(raw):
        yield "from", author if mail.author else _listed([mail.sender])
    for name, people in zip(_RECIPIENTS, (mail.to_recipients, mail.cc_recipients, mail.bcc_recipients), strict=True):
        yield name, _listed([*(people or ())])
    yield from (header for header in raw if header[0] not in _RECIPIENTS)
    yield "date", (mail.sent_date_time or mail.received_date_time).isoformat()
    yield "received", mail.received_date_time.isoformat()


def _listed(people: list[Recipient | None]) -> str:
    return ", ".join(_written(each.email_address) for each in people if each and each.email_address)


def _written(person: _Address) -> str:
    name = (person.name or "")[:200].replace("\\", "").replace('"', "")
    return f'"{name}" <{person.address}>' if person.address else f'"{name}"'

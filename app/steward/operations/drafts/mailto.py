"""`mailto:` links (RFC 6068)."""

import re
from urllib.parse import quote, urlencode

# Some mail programs decode a link before they split it, so an address with a comma or `?` could add a recipient.
_PLAIN_ADDRESS = re.compile(r"[\w.+'=-]+@[\w.-]+")


def mailto_link(address: str, subject: str, body: str, in_reply_to: str = "") -> str | None:
    """None unless `address` is one plain mail address."""
    if not _PLAIN_ADDRESS.fullmatch(address):
        return None
    fields = {"subject": " ".join(subject.split()), "body": body.replace("\n", "\r\n")}
    if _PLAIN_ADDRESS.fullmatch(in_reply_to):
        fields["in-reply-to"] = f"<{in_reply_to}>"
    return f"mailto:{quote(address, safe='@')}?{urlencode(fields, quote_via=quote, errors='replace')}"

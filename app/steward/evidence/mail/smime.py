"""Opening S/MIME that is signed and not encrypted. The signature is not checked, so it earns a mail no trust."""

from steward.evidence.bounds import Unreadable

ENCRYPTED = "It is encrypted, and Steward holds no keys. To import it, save a decrypted copy from your mail program."


def signed_content(der: bytes) -> bytes:
    from asn1crypto.cms import ContentInfo  # Slow to load, and few mailboxes need it.

    try:
        info = ContentInfo.load(der)
        kind = info["content_type"].native
        content = info["content"]["encap_content_info"]["content"].native if kind == "signed_data" else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Unreadable("Its S/MIME wrapping is damaged. Save it from your mail program again.") from error
    if not isinstance(content, bytes):
        raise Unreadable(ENCRYPTED if "enveloped" in kind else "It is S/MIME of a kind that holds no readable text.")
    return content

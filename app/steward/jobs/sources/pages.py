"""Whether a page that a collector proposes is the broker's answer to the read that was due."""

import hashlib

from steward.boundary.proposals.work import Refusal
from steward_protocol.collect import Page
from steward_protocol.pins import Pin
from steward_protocol.reads import Read
from steward_protocol.receipts import Receipt
from steward_protocol.signatures import is_signed_by

FORGERIES = {
    "bad_signature": "the broker did not sign its receipt",
    "replayed_page": "it had been taken before",
    "other_request": "it answers another request",
    "other_account": "it was read with another account or other scopes",
    "other_policy": "it was read under another policy",
    "altered_page": "its content is not what the broker signed for",
}


def check_page(untrusted_page: Page, *, due: Read, pin: Pin, policy: str, last_sequence: int) -> Receipt:
    if not is_signed_by(pin.key, "receipt", untrusted_page.receipt):
        raise Refusal("bad_signature")
    receipt = Receipt.model_validate_json(untrusted_page.receipt.payload)
    if receipt.sequence <= last_sequence:
        raise Refusal("replayed_page")
    if receipt.request != due:
        raise Refusal("other_request")
    if receipt.account != pin.identity.account or set(receipt.scopes) - {each.lower() for each in pin.allowed_scopes}:
        raise Refusal("other_account")
    if receipt.policy != policy:
        raise Refusal("other_policy")
    if receipt.body_sha256 != hashlib.sha256(untrusted_page.body.encode()).hexdigest():
        raise Refusal("altered_page")
    return receipt

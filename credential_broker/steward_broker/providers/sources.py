"""The one path to a source's token: take its lock, open its pin, verify, and only then read and sign."""

import functools
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from steward_broker.exchange import Exchange
from steward_broker.providers.outlook import OutlookSession
from steward_broker.providers.pins import Pinned, is_pinned, open_pinned, store_pin
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.session import Session
from steward_broker.providers.signing import next_sequence, skip_past
from steward_broker.providers.slack import SlackSession
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.collect import MAX_BODY_BYTES, Page
from steward_protocol.pins import Channel, ChannelChoice, Check, Pin, Verdict
from steward_protocol.policy import Reads
from steward_protocol.reads import Read, Source
from steward_protocol.receipts import Receipt


class Sources:
    def __init__(self, state: State) -> None:
        self._state = state
        self._slack = SlackSession(state)
        self._sessions: dict[Source, Session] = {"outlook": OutlookSession(state), "slack": self._slack}

    def check(self, source: Source, check: Check) -> Verdict:
        """Compare the credential with its pin, live."""
        try:
            with self._opened(source, check.pin) as pinned:
                skip_past(self._state, check.last_sequence)
                return self._sessions[source].verify(pinned)
        except CredentialRefused as refused:
            return refused.verdict(source)

    def read(self, exchange: Exchange, untrusted_read: Read) -> Page:
        source = untrusted_read.source

        def permit(method: str, url: str) -> Reads:
            return exchange.permit_read("graph" if source == "outlook" else "slack", method, url)

        try:
            with self._opened(source, untrusted_read.pin) as pinned:
                answer = self._sessions[source].read(pinned, untrusted_read, permit)
        except CredentialRefused as refused:
            # A collector chooses the digest. By naming a wrong one it must not report a swap, or cover a real refusal.
            if is_pinned(self._state, source, untrusted_read.pin):
                with self._state.store.changing("refused") as verdicts:
                    verdicts[source] = refused.verdict(source).model_dump(mode="json")
            raise Refusal("credential_refused") from None
        body = answer.body.encode()
        if len(body) > MAX_BODY_BYTES:
            raise Refusal("response_too_large", status=502)
        receipt = Receipt(
            request=untrusted_read,
            account=answer.identity.account,
            scopes=answer.identity.scopes,
            policy=exchange.approved.policy_file.policy.digest,
            sequence=next_sequence(self._state),
            at=datetime.now(UTC),
            status=answer.status,
            retry_after=answer.retry_after,
            body_sha256=hashlib.sha256(body).hexdigest(),
        )
        return Page(body=answer.body, receipt=pinned.signer.sign("receipt", receipt.model_dump_json()))

    def take_refusal(self, source: Source) -> Verdict:
        """What was refused during a read. The core hears it from here, as a collector could hide or invent one."""
        with self._state.store.changing("refused") as verdicts:
            return Verdict.model_validate(verdicts.pop(source, {}))

    def channels(self, check: Check) -> list[Channel]:
        with self._opened("slack", check.pin) as pinned:
            return self._slack.channels(pinned)

    def choose_channels(self, choice: ChannelChoice) -> Pin:
        with self._opened("slack", choice.pin) as pinned:
            pin = pinned.pin.model_copy(update={"channels": dict(sorted(choice.channels.items()))})
            store_pin(self._state, pinned.signer, pin, pinned.secret)
            return pin

    @contextmanager
    def _opened(self, source: Source, pin: str) -> Iterator[Pinned]:
        """The lock is shared with other brokers on this home, so two never spend one refresh token."""
        with self._state.store.lock(source):
            yield open_pinned(self._state, source, pin)


@functools.cache
def sources_of(state: State) -> Sources:
    """The control socket and the collector's listener share what has been verified."""
    return Sources(state)

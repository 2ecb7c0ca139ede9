"""The collector's one route, and the control socket's routes for sources and signatures."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from fastapi import APIRouter

from steward_broker.exchange import CurrentExchange
from steward_broker.providers.pins import remove_pin
from steward_broker.providers.profiles import BadProfile, load_profile
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.signing import load_signer
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.collect import CollectProposal
from steward_protocol.pins import Channel, ChannelChoice, Check, Invitation, OutlookSignIn, Pin, SlackSignIn, Verdict
from steward_protocol.reads import Read, Source
from steward_protocol.receipts import Checkpoint, DigestToSign, Signed

if TYPE_CHECKING:
    from steward_broker.providers.outlook_sign_in import SignIn
    from steward_broker.providers.sources import Sources


def collector_routes(state: State) -> APIRouter:
    routes = APIRouter()

    @routes.post("/v1/read")
    def read(untrusted_read: Read, exchange: CurrentExchange) -> CollectProposal:
        return CollectProposal(page=_sources(state).read(exchange, untrusted_read))

    return routes


def control_routes(state: State) -> APIRouter:
    routes = APIRouter()
    signing_in: list[SignIn] = []

    @routes.post("/sources/outlook/invitation")
    def invite(request: OutlookSignIn) -> Invitation:
        from steward_broker.providers.outlook_sign_in import SignIn  # msal is slow to load.

        with _explained("outlook"):
            signing_in[:] = [SignIn(state, request, load_profile(request.profile, "outlook"))]
        return signing_in[-1].invitation

    @routes.post("/sources/outlook/sign-in")
    def wait_for_sign_in() -> None:
        with _explained("outlook"):
            signing_in[-1].wait()

    @routes.post("/sources/outlook/pin")
    def pin_outlook() -> Pin:
        return signing_in.pop().pin()

    @routes.post("/sources/slack/pin")
    def pin_slack(request: SlackSignIn) -> Pin:
        from steward_broker.providers.slack import sign_in  # slack-sdk is slow to load.

        with _explained("slack"):
            return sign_in(state, request.profile, load_profile(request.profile, "slack"), request.secret)

    @routes.post("/sources/slack/channels")
    def channels(check: Check) -> list[Channel]:
        with _explained("slack"):
            return _sources(state).channels(check)

    @routes.post("/sources/slack/choice")
    def choose_channels(choice: ChannelChoice) -> Pin:
        with _explained("slack"):
            return _sources(state).choose_channels(choice)

    @routes.post("/sources/{source}/check")
    def check(source: Source, check: Check) -> Verdict:
        return _sources(state).check(source, check)

    @routes.post("/sources/{source}/refusal")
    def take_refusal(source: Source) -> Verdict:
        return _sources(state).take_refusal(source)

    @routes.delete("/sources/{source}")
    def disconnect(source: Source) -> bool:
        return remove_pin(state, source)

    @routes.get("/signatures/key")
    def public_key() -> str:
        return load_signer(state).key

    @routes.post("/signatures/checkpoint")
    def sign_checkpoint(checkpoint: Checkpoint) -> Signed:
        return load_signer(state).sign("checkpoint", checkpoint.model_dump_json())

    @routes.post("/signatures/digest")
    def sign_digest(request: DigestToSign) -> Signed:
        return load_signer(state).sign("digest", request.digest)

    return routes


def _sources(state: State) -> "Sources":
    """msal and slack-sdk are slow to import, and a broker that only serves the model never needs them."""
    from steward_broker.providers.sources import sources_of

    return sources_of(state)


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except CredentialRefused as refused:
        raise Refusal(refused.reason, str(refused.verdict(source).problem)) from None
    except BadProfile as error:
        raise Refusal("bad_profile", f"The profile {error}. See docs/operator.md.", 400) from None

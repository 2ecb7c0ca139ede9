"""Keeping pins, and the secret that belongs to each."""

import hashlib
import typing
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import ValidationError

from steward_broker.facts import difference, facts_of
from steward_broker.providers.profiles import BadProfile, Profile, load_profile
from steward_broker.providers.refusals import CredentialRefused
from steward_broker.providers.signing import Signer, load_signer
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.control import PinnedSource
from steward_protocol.pins import Identity, Pin
from steward_protocol.reads import Source


@dataclass
class Pinned:
    """A secret that was sealed for this pin, and a profile that is as it was when pinned."""

    pin: Pin
    profile: Profile
    secret: str = field(repr=False)
    signer: Signer


def pinned_sources(state: State) -> dict[str, PinnedSource]:
    """What approval binds. It reads no secret, so one source's bad vault entry does not stop the other."""
    pins = [_stored(state, source) for source in typing.get_args(Source)]
    return {pin.source: _as_approved(state, pin) for pin in pins if pin}


def is_pinned(state: State, source: Source, digest: str) -> bool:
    pin = _stored(state, source)
    return pin is not None and pin.digest == digest


def open_pinned(state: State, source: Source, expected: str) -> Pinned:
    """Everything is read from disk again, so a swap is caught by the very next request. Hold the source's lock."""
    pin = _stored(state, source)
    if pin is not None and pin.digest != expected:
        raise CredentialRefused("swapped_secret", "the broker's pin is not the one that was made when you connected")
    try:
        entry = state.vault.get(source)
        if pin is None or entry is None:
            raise CredentialRefused("sign_in_needed", "the vault holds none")
        signer = load_signer(state)
    except Refusal as refusal:
        if refusal.reason != "vault_unreadable":
            raise
        raise CredentialRefused("swapped_secret", "its vault entry was altered, or the vault's key is lost") from None
    if entry != _sealed(signer, pin, secret := str(entry.get("secret"))):
        raise CredentialRefused("swapped_secret", "its vault entry is not the one that was stored for this pin")
    try:
        profile = load_profile(pin.profile, source)
    except BadProfile as error:
        raise CredentialRefused("edited_profile", f"its profile {error}") from None
    if profile.digest != pin.profile_digest:
        raise CredentialRefused("edited_profile", f"the profile {pin.profile} has changed since it was pinned")
    return Pinned(pin, profile, secret, signer)


def make_pin(state: State, name: str, profile: Profile, identity: Identity, secret: str) -> Pin:
    """Pin an identity that has been verified. Connecting the same account again keeps its choice of channels."""
    signer = load_signer(state, replace_lost=True)
    with state.store.lock(profile.source):
        earlier = _stored(state, profile.source)
        pin = Pin(
            source=profile.source,
            profile=name,
            profile_digest=profile.digest,
            identity=identity,
            allowed_scopes=profile.allowed_scopes,
            channels=earlier.channels if earlier and earlier.identity.account == identity.account else {},
            key=signer.key,
            at=datetime.now(UTC),
        )
        store_pin(state, signer, pin, secret)
        _keep_profile(state, profile)
    return pin


def store_pin(state: State, signer: Signer, pin: Pin, secret: str) -> None:
    state.vault.put(pin.source, _sealed(signer, pin, secret))
    state.store.write(f"pin-{pin.source}", pin.model_dump(mode="json"))


def store_renewed(state: State, pinned: Pinned, secret: str) -> None:
    state.vault.put(pinned.pin.source, _sealed(pinned.signer, pinned.pin, secret))
    pinned.secret = secret


def remove_pin(state: State, source: Source) -> bool:
    """Whether there was anything to remove."""
    with state.store.lock(source):
        state.store.delete(f"pin-{source}-profile")
        return any([state.vault.delete(source), state.store.delete(f"pin-{source}")])


def _sealed(signer: Signer, pin: Pin, secret: str) -> dict[str, str]:
    seal = signer.sign("secret", f"{pin.digest} {hashlib.sha256(ascii(secret).encode()).hexdigest()}")
    return {"secret": secret, "seal": seal.signature}


def _stored(state: State, source: Source) -> Pin | None:
    """A damaged pin counts as none."""
    try:
        return Pin.model_validate(state.store.read(f"pin-{source}"))
    except (ValidationError, Refusal):
        return None


def _keep_profile(state: State, profile: Profile) -> None:
    """A copy, only to show what an edit changed."""
    state.store.write(f"pin-{profile.source}-profile", profile.model_dump(mode="json", exclude_defaults=True))


def _kept_profile(state: State, pin: Pin) -> Profile | None:
    try:
        kept = Profile.model_validate(state.store.read(f"pin-{pin.source}-profile"))
    except (ValidationError, Refusal):
        return None
    return kept if kept.digest == pin.profile_digest else None


def _compare_profile(state: State, pin: Pin) -> tuple[Profile | None, list[str]]:
    """The profile as it was pinned, if that is known, and how its file differs now."""

    def facts(profile: Profile | None, digest: str) -> list[str]:
        parts = (
            {**profile.hosts, **profile.model_dump(include={"required_scopes", "optional_scopes"})} if profile else {}
        )
        return facts_of({pin.source: {**parts, "profile": f"{pin.profile} ({digest[:16]})"}})

    kept = _kept_profile(state, pin)
    try:
        now = load_profile(pin.profile, pin.source)
    except BadProfile as error:
        return kept, [f"+ {pin.source}.profile: {error}"]
    if now.digest != pin.profile_digest:
        return kept, difference(facts(kept, pin.profile_digest), facts(now, now.digest))
    if kept is None:  # Release 0.1 kept none.
        _keep_profile(state, now)
    return now, []


def _as_approved(state: State, pin: Pin) -> PinnedSource:
    identity = {
        **pin.identity.model_dump(include={"client", "tenant", "user"}),
        "profile": f"{pin.profile} ({pin.profile_digest[:16]})",
        **{f"channel.{channel}": f"#{name}" for channel, name in pin.channels.items()},
    }
    stated = {part: value for part, value in identity.items() if value}
    profile, changes = _compare_profile(state, pin)
    return PinnedSource(
        account=pin.identity.name,
        identity=stated,
        scopes=pin.identity.scopes,
        hosts=profile.hosts if profile else {},
        profile_changes=changes,
    )

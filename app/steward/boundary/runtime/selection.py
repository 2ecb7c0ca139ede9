"""Which runtime a home uses. Once there is an image, nothing falls back to `none` unless the owner sets it."""

from steward.base.errors import Refused, StewardError, Untrusted
from steward.boundary.runtime.image import Image, contents_digest, image_contents, recorded_image
from steward.boundary.runtime.interface import Runtime
from steward.boundary.runtime.none import NoSandbox
from steward.boundary.runtime.podman import Podman, call_podman
from steward.boundary.runtime.process import last_line
from steward.store.home import Home


def choose_runtime(home: Home) -> Runtime:
    choice = home.settings.sandbox
    if choice == "none":
        return NoSandbox()
    image = recorded_image(home)
    if image is None:
        if choice == "auto":
            return NoSandbox()
        raise Refused(f"The setting sandbox is {choice}, but there is no image yet. Run `steward sandbox build`.")
    _require_usable(home, image)
    if choice == "openshell":
        from steward.boundary.policy import effective_policy  # It imports this module.
        from steward.boundary.runtime.openshell import OpenShell

        return OpenShell(effective_policy(home).policy, image, home.settings.sandbox_memory_mb)
    return Podman(home.settings, image.digest)


def _require_usable(home: Home, image: Image) -> None:
    if image.contents != contents_digest(image_contents()):
        raise Untrusted(
            "The sandbox image holds other agent code than is now installed, as after an upgrade. "
            "Run `steward sandbox build`."
        )
    lookup = call_podman(home.settings, "image", "exists", image.digest)
    if lookup.returncode == 1:
        raise Refused(f"The sandbox image {image.digest[:19]} is no longer in Podman. Run `steward sandbox build`.")
    if lookup.returncode:
        raise StewardError(f"Podman does not work ({last_line(lookup.stderr)}). Run `steward doctor`.")

"""The agent's image: what goes into it, and the home's record of the one that was built."""

import hashlib
import importlib.util
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from steward.base.errors import Untrusted
from steward.store.home import Home
from steward_protocol.files import write_atomically
from steward_protocol.shipped import shipped

# pydantic, httpx, snowballstemmer and the extractor's parsers, with all that they need.
_DISTRIBUTIONS = frozenset(
    {"pydantic", "pydantic-core", "annotated-types", "typing-extensions", "typing-inspection"}
    | {"httpx", "httpcore", "h11", "anyio", "certifi", "idna", "snowballstemmer"}
    | {"pypdf", "cryptography", "cffi", "pycparser", "charset-normalizer", "compressed-rtf", "striprtf"}
)
_PACKAGES = ("steward_agent", "steward_protocol")
_LEFT_OUT = {"__pycache__", "_shipped"}


@dataclass(frozen=True)
class Image:
    digest: str
    """Podman's id for it, which is the digest of its configuration and so of every layer."""
    contents: str
    """The `contents_digest` of what it was built from."""
    base: str
    python: str
    """The interpreter's real path inside it."""


def image_contents() -> dict[str, bytes]:
    """Each file that the image is built from, by its path in the build folder. Wheels are there by their hashes."""
    contents = {"Containerfile": shipped("Containerfile").read_bytes(), "requirements.txt": _requirements().encode()}
    for package in _PACKAGES:
        spec = importlib.util.find_spec(package)  # Found, not imported: the core never runs the agent's code.
        assert spec is not None and spec.origin is not None
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*")):
            inside = path.relative_to(folder)
            if path.is_file() and not any(part in _LEFT_OUT or part.startswith(".") for part in inside.parts):
                contents[f"agent/{package}/{inside}"] = path.read_bytes()
    return contents


def contents_digest(contents: dict[str, bytes]) -> str:
    listing = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    return hashlib.sha256(json.dumps(listing, sort_keys=True).encode()).hexdigest()


def record_path(home: Home) -> Path:
    return home.path / "image.json"


def record_image(home: Home, image: Image) -> None:
    write_atomically(record_path(home), json.dumps(asdict(image), indent=2) + "\n")


def recorded_image(home: Home) -> Image | None:
    """The image that `steward sandbox build` last built for this home."""
    try:
        image = Image(**json.loads(record_path(home).read_bytes()))
        if re.fullmatch(r"sha256:[0-9a-f]{64}", image.digest):
            return image
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, RecursionError):
        pass
    raise Untrusted(f"{record_path(home)} is damaged. Run `steward sandbox build` to write it again.")


def _requirements() -> str:
    entries = shipped("requirements/runtime.lock").read_text().replace("\\\n", "").splitlines()
    # Markers are removed: pip would evaluate them for the host's Python, not the image's.
    pins = (re.sub(r";.*?(?=--hash)", "", entry) for entry in entries if entry.partition("==")[0] in _DISTRIBUTIONS)
    return "".join(" ".join(pin.split()) + "\n" for pin in pins)

"""Checks of the runtime, the policy, the vault and the model."""

import json
import shutil
from collections.abc import Iterator
from urllib.parse import urlsplit

from steward.base.report import Finding
from steward.base.text import count
from steward.boundary.activity import connected_model, recent_requests, tokens_used
from steward.boundary.policy import effective_policy, review
from steward.boundary.runtime.podman import LIMITS_FIX, VFS_FIX, PodmanHost, describe_host
from steward.boundary.runtime.selection import choose_runtime
from steward.jobs.sources.freshness import source_states
from steward.operations.sandbox_check.check import check_sandbox
from steward.store.home import Home
from steward_protocol.policy import is_loopback

_INSTALL = "Install Podman 4.3 or newer: `sudo apt install podman` or `sudo dnf install podman`."
_APPROVE = "Read `steward policy review`, then run `steward policy approve`."
_KEY_PLACES = {"systemd": "a systemd credential", "keyring": "your keyring", "file": "a file outside the home"}


def check_podman(home: Home) -> Iterator[Finding]:
    if home.settings.sandbox == "none":
        return
    if shutil.which("podman"):
        yield from judge_podman(describe_host(home.settings), for_openshell=home.settings.sandbox == "openshell")
    else:
        yield Finding("podman", "warning", "Podman is not installed, so the agent can have no container.", _INSTALL)


def judge_podman(host: PodmanHost, *, for_openshell: bool) -> Iterator[Finding]:
    name = f"Podman {'.'.join(map(str, host.version))}"
    if host.version < (4, 3):
        yield Finding("podman", "failed", f"{name} is too old.", _INSTALL)
    elif for_openshell and host.version < (5,):
        yield Finding("podman", "failed", f"{name} is too old for OpenShell.", "Install Podman 5 or newer.")
    elif not host.seccomp:
        yield Finding("podman", "failed", f"{name} has no seccomp here.", "Use a kernel and Podman built with it.")
    elif not host.rootless:
        yield Finding("podman", "warning", f"{name} runs as root.", "Run Steward as an ordinary user.")
    else:
        yield Finding("podman", "ok", f"{name}, rootless.")
    if host.storage_driver == "vfs":
        yield Finding("storage", "warning", "Podman's vfs driver copies the whole image at each start.", VFS_FIX)
    if host.ignored_limits:
        yield Finding(
            "limits", "warning", f"Podman ignores these limits: {', '.join(host.ignored_limits)}.", LIMITS_FIX
        )
    else:
        yield Finding("limits", "ok", "Podman can limit memory and processes.")


def check_runtime(home: Home) -> Iterator[Finding]:
    runtime = choose_runtime(home)
    if runtime.name == "none":
        is_refused = _uses_egress(home) and not effective_policy(home).policy.allow_unsandboxed
        yield Finding(
            "sandbox",
            "failed" if is_refused else "warning",
            "The agent runs as a plain process" + (", which the policy allows no egress." if is_refused else "."),
            "Run `steward sandbox build`"
            + (", and remove the setting sandbox." if home.settings.sandbox == "none" else "."),
        )
        return
    findings = check_sandbox(home)
    if failed := [finding for finding in findings if finding.state == "failed"]:
        yield Finding("sandbox", "failed", " ".join(finding.detail for finding in failed), failed[0].fix)
    else:
        passed = count(sum(finding.state == "ok" for finding in findings), "probe")
        yield Finding("sandbox", "ok", f"{runtime.name}, image {str(runtime.image_digest)[7:19]}: {passed} passed.")


def check_policy(home: Home) -> Iterator[Finding]:
    source = effective_policy(home).source
    if not _uses_egress(home):
        yield Finding("policy", "ok", f"The {source} policy is valid. Nothing is connected, so it needs no approval.")
        return
    now = review(home)
    if now.approved_at is None:
        yield Finding("policy", "failed", f"The {source} policy has not been approved.", _APPROVE)
    elif now.changes:
        yield Finding("policy", "failed", f"Changed since approval: {'; '.join(now.changes)}", _APPROVE)
    else:
        yield Finding("policy", "ok", f"The {source} policy is as approved on {now.approved_at[:10]}.")


def check_vault(home: Home) -> Iterator[Finding]:
    """Report where the vault key is kept. The policy check opens the vault, and reports an unavailable key."""
    record = home.path / "broker" / "vault-key.json"
    try:
        place = _KEY_PLACES[json.loads(record.read_bytes())["source"]]
    except FileNotFoundError:
        return
    except (ValueError, KeyError, TypeError):
        yield Finding("vault", "failed", f"{record} is damaged.", "Remove it, then connect and approve again.")
    else:
        yield Finding("vault", "ok", f"The vault's key is kept in {place}.")


def check_model(home: Home) -> Iterator[Finding]:
    model = connected_model(home)
    if model is None:
        yield Finding("model", "ok", "None is connected, so the built-in judge does the work.")
        return
    url, inference = urlsplit(model.url), effective_policy(home).policy.judge.inference
    last = next((each for each in recent_requests(home) if each.service == "inference"), None)
    if inference and tokens_used(home).today >= inference.daily_tokens:
        yield Finding("model", "warning", "Today's token cap is used up.", "Wait, or raise daily_tokens in the policy.")
    elif any(each.reason == "prompt_cut" for each in recent_requests(home)):
        fix = "Widen the server's context window, or give its size to `steward connect model --context-tokens`."
        yield Finding("model", "warning", f"{model.url} cuts long prompts, which are then sent again in parts.", fix)
    elif last and last.status >= 400:
        detail = f"The last request to {model.url} failed ({last.reason})."
        yield Finding("model", "warning", detail, "Test it with `steward connect model`.")
    elif url.scheme == "http" and not is_loopback(url.hostname or ""):
        yield Finding("model", "warning", f"Mail goes to {model.url} unencrypted.", "Connect it by https.")
    elif not model.fully_tested:
        detail = "It was connected before the upgrade, so it may keep what it is sent, or reason without a limit."
        yield Finding("model", "warning", detail, f"Test it again with `steward connect model {model.url}`.")
    else:
        yield Finding("model", "ok", f"{model.name} at {model.url}.")


def _uses_egress(home: Home) -> bool:
    return bool(connected_model(home) or source_states(home))

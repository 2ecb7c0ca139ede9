"""Import paths of release 0.1 that have moved, and the import hook that keeps them working."""

import functools
import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# A package, a module or a name in one. The longest row that begins a path applies to it.
MOVED = {
    "steward.answers": "steward.recall.answers",
    "steward.answers.overruling": "steward.recall.answers.corrected_text",
    "steward.api": "steward.server.api",
    "steward.api.openapi": "steward.server.api.app",
    "steward.api.places": "steward.server.api.origins",
    "steward.api.routes.export": "steward.server.api.routes.oversight",
    "steward.audit.trail": "steward.store.audit",
    "steward.board.entries": "steward.memory.board",
    "steward.boundary.connecting": "steward.jobs.connecting",
    "steward.boundary.wording": "steward.boundary.review_text",
    "steward.brief": "steward.operations.brief",
    "steward.capabilities.grants": "steward.memory.capabilities",
    "steward.capabilities.scratch": "steward.memory.scratch",
    "steward.cli.findings": "steward.cli.doctor",
    "steward.clock": "steward.base.clock",
    "steward.demo": "steward.cli.demo",
    "steward.doctor": "steward.operations.doctor",
    "steward.errors": "steward.base.errors",
    "steward.evidence.echoes": "steward.evidence.erased_quotes",
    "steward.files": "steward.base.files",
    "steward.files.write_atomically": "steward_protocol.files.write_atomically",
    "steward.home": "steward.store.home",
    "steward.jobs.report": "steward.base.report",
    "steward.jobs.runs": "steward.store.job_runs",
    "steward.keys.keys": "steward.store.keys",
    "steward.ledger.stances": "steward.ledger.preference_votes",
    "steward.lifecycle": "steward.jobs.lifecycle",
    "steward.lifecycle.borrowing": "steward.jobs.lifecycle.derived_text",
    "steward.mcp": "steward.server.mcp",
    "steward.memory.keys": "steward.memory.topics",
    "steward.memory.links": "steward.evidence.identity_links",
    "steward.memory.marks": "steward.memory.watermarks",
    "steward.memory.notebook": "steward.memory.page_files",
    "steward.memory.settling": "steward.memory.claim_store",
    "steward.memory.sightings": "steward.memory.project_mentions",
    "steward.memory.wording": "steward.memory.claim_text",
    "steward.memory.wording.folded": "steward_protocol.language.words.folded",
    "steward.memory.wording.words": "steward_protocol.language.words.folded_words",
    "steward.notes": "steward.memory.notes",
    "steward.notes.caller": "steward.store.caller",
    "steward.owner": "steward.evidence.owner",
    "steward.plain": "steward.base.as_json",
    "steward.preferences": "steward.ledger.preferences",
    "steward.proposals": "steward.boundary.proposals",
    "steward.proposals.desk": "steward.boundary.proposals.leases",
    "steward.proposals.inbox": "steward.boundary.proposals.serving",
    "steward.recall.days": "steward.base.clock",
    "steward.recall.meter": "steward.base.meter",
    "steward.remote": "steward.operations",
    "steward.remote.briefing": "steward.operations.recall",
    "steward.remote.client": "steward.operations.http_link",
    "steward.remote.local": "steward.operations.registry",
    "steward.remote.operations": "steward.operations.registry",
    "steward.remote.recalling": "steward.operations.recall",
    "steward.runtime": "steward.boundary.runtime",
    "steward.runtime.canaries": "steward.operations.sandbox_check.canaries",
    "steward.runtime.check": "steward.operations.sandbox_check.check",
    "steward.runtime.finding": "steward.base.report",
    "steward.runtime.process.Undertaker": "steward.boundary.runtime.process.CleanUpOnExit",
    "steward.runtime.verdicts": "steward.operations.sandbox_check.verdicts",
    "steward.service": "steward.server.service",
    "steward.service.instance": "steward.store.instance",
    "steward.service.log": "steward.base.log",
    "steward.settings": "steward.base.settings",
    "steward.sources": "steward.jobs.sources",
    "steward.sources.wording": "steward.jobs.sources.summary",
    "steward.telemetry": "steward.base.telemetry",
    "steward.triage": "steward.jobs.triage",
    "steward.triage.window": "steward.evidence.window",
    "steward.turns": "steward.base.fair_share",
    "steward.web": "steward.server.web",
    "steward.web.advice": "steward.server.web.rendering",
    "steward.web.drawing": "steward.server.web.boundary_diagram",
    "steward.web.marking": "steward.server.web.highlight",
    "steward.web.pages.door": "steward.server.web.pages.sign_in",
    "steward.web.pages.steering": "steward.server.web.pages.priorities",
    "steward.wording": "steward.base.text",
}
_PARENTS = {old.rpartition(".")[0] for old in MOVED}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


def _current(path: str) -> str:
    old = path
    while old and old not in MOVED:
        old = old.rpartition(".")[0]
    return MOVED[old] + path.removeprefix(old) if old else path


def _moved_attribute(module: str, name: str) -> object:
    old = f"{module}.{name}"
    new = _current(old)
    if new == old or name.startswith("__"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    if _is_module(new):
        return importlib.import_module(old)
    holder, _, new_name = new.rpartition(".")
    return getattr(importlib.import_module(holder), new_name)


def _is_module(path: str) -> bool:
    parent = path.rpartition(".")[0]
    folders = getattr(importlib.import_module(parent), "__path__", None)
    return folders is not None and PathFinder.find_spec(path, folders) is not None


class _Finder:
    """Finds modules that are gone, and modules that are still there but have lost a name."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if (new := _current(name)) != name:
            return ModuleSpec(name, _Loader(name, ""), is_package=True) if _is_module(new) else None
        if name not in _PARENTS:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _Loader(name, ""), is_package=True)
        spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    """Runs a module's file, if it has one, and has it look in the table for any name that it lacks."""

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = functools.partial(_moved_attribute, self.name)

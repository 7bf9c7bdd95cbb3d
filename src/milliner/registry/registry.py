"""One tenant's definitions: the shipped library under its overlay, in versions."""

import difflib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from milliner.errors import InvalidInput
from milliner.registry import checks
from milliner.registry.definitions import Library
from milliner.registry.files import layered, read_folder
from milliner.registry.handlers import LIBRARY_CHECKS, TOOLS, definition_of, load_extensions
from milliner.registry.loading import foreign_keys, load_library
from milliner.registry.model_approvals import ModelApproval, ModelApprovals, repinned
from milliner.store.tenancy import Tenant
from milliner.store.versions import RETIRED, Document, Version, Versions

OVERLAY = "overlay/tenant"


@dataclass(frozen=True)
class Findings:
    problems: list[str]
    warnings: list[str]


class Registry:
    def __init__(self, tenant: Tenant) -> None:
        self.versions = Versions(tenant)
        self.approvals = ModelApprovals(tenant)
        self._database = tenant.database

    def current(self) -> tuple[Library, dict[str, Version]]:
        """The definitions for a new run. An upgrade's changes to the shipped library get their versions here."""
        with self._database.transaction():
            documents = self._documents(None)
            library = load_library(documents)
            _refuse([*checks.unknown_names(library)])
            return library, self.versions.save(documents)

    def pinned(self, versions: Mapping[str, int]) -> Library:
        """Rule: runs-pin-their-versions."""
        documents = {name: self.versions.read(name, number) or {} for name, number in versions.items()}
        if documents.get(OVERLAY):
            load_extensions()
        return load_library(documents)

    def library_with(self, overlay: Path) -> Library:
        return load_library(self._documents(overlay))

    def check(self, overlay: Path | None) -> Findings:
        documents = self._documents(overlay)
        library = load_library(documents)
        problems = [
            *checks.unknown_names(library),
            *checks.incomplete_agents(library),
            *checks.missing_stop_conditions(library),
            *checks.unenforced_rules(library),
            *checks.weakened_rules(load_library(layered({})), library),
            *(problem for check in LIBRARY_CHECKS for problem in pkgutil.resolve_name(check)(library)),
        ]
        return Findings(problems, foreign_keys(documents))

    def repinned(self, overlay: Path | None) -> dict[str, Mapping[str, str]]:
        """The agents whose models `sync` would change, each with its new ones."""
        return repinned(layered(self._stored_overlay()), self._documents(overlay))

    def sync(self, overlay: Path | None, approval: ModelApproval | None = None) -> dict[str, Version]:
        """Check, then store a new version of whatever changed. Returns those versions."""
        _refuse(self.check(overlay).problems)
        with self._database.transaction():
            before, agents = self.versions.latest(), self.repinned(overlay)
            if agents and approval is None:
                raise InvalidInput(
                    f"This changes the model of {', '.join(agents)}. "
                    "Sync it with --cases FILE, a suite that it must pass, or with --override REASON --by NAME."
                )
            saved = self.versions.save(self._documents(overlay))
            for agent in agents:
                assert approval
                self.approvals.record(agent, saved[agent].number, approval)
            return {name: version for name, version in self.versions.latest().items() if version != before.get(name)}

    def diff(self, overlay: Path | None) -> str:
        """What `sync` would change."""
        stored = {name: self.versions.read(name, version.number) for name, version in self.versions.latest().items()}
        documents = self._documents(overlay)
        names = sorted((stored.keys() | documents.keys()) - {OVERLAY})
        return "".join(_difference(name, stored.get(name), documents.get(name)) for name in names)

    def change_in(self, name: str, number: int) -> str:
        before = self.versions.read(name, number - 1) if number > 1 else None
        return _difference(name, before, self.versions.read(name, number))

    def _documents(self, folder: Path | None) -> dict[str, Document]:
        overlay = read_folder(folder) if folder else self._stored_overlay()
        if overlay:
            load_extensions()
        tools = {f"tool/{name}": definition_of(name) for name in TOOLS}
        _refuse(
            [f"{name}: a tool written in Python has that name. Choose another." for name in overlay if name in tools]
        )
        return layered(overlay) | tools | {OVERLAY: overlay}

    def _stored_overlay(self) -> Document:
        history = self.versions.history(OVERLAY)
        if not history or history[-1].digest == RETIRED:
            return {}
        return self.versions.read(OVERLAY, history[-1].number) or {}


def _refuse(problems: list[str]) -> None:
    if problems:
        more = f" (and {len(problems) - 1} more: run milliner registry check)" if len(problems) > 1 else ""
        raise InvalidInput(problems[0] + more)


def _difference(name: str, before: Document | None, after: Document | None) -> str:
    return "".join(difflib.unified_diff(_lines(before), _lines(after), name, name))


def _lines(document: Document | None) -> list[str]:
    if document is None:
        return []
    header = {key: value for key, value in document.items() if key != "playbook"}
    text = yaml.safe_dump(header, allow_unicode=True, width=100) + document.get("playbook", "")
    return [f"{line}\n" for line in text.splitlines()]

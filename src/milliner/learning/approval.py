"""A person's ruling on a proposal. Approval writes files to the overlay; only a sync puts them to work."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from pydantic import ValidationError

from milliner.errors import InvalidInput
from milliner.evals.scratch_store import overlay_of
from milliner.learning.yaml_edit import as_yaml, with_entry, with_more
from milliner.registry.definitions import DEFAULT_AGENT, Library
from milliner.registry.files import FRONT_MATTER, PARTS, SHIPPED, overlaid, read_folder
from milliner.registry.handlers import GATES, TOOLS, load_extensions
from milliner.registry.loading import first_problem
from milliner.registry.proposals import (
    Draft,
    Proposal,
    Proposals,
    RuleDraft,
    Ruling,
    SkillDraft,
    ToolDraft,
    WorkflowDraft,
)
from milliner.registry.registry import Registry
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document

File = tuple[str, str]
"""Its path within the overlay, and its new text."""


def approve(proposal: Proposal, by: str, overlay: Path, tenant: Tenant, name: str | None = None) -> list[Path]:
    """Nothing is written unless the overlay would pass `registry check` afterwards."""
    ruling = _ruling(proposal, Ruling(status="approved", by=by.strip(), on=date.today()))
    registry = Registry(tenant)
    try:
        with TemporaryDirectory() as folder:
            trial = _copied(overlay, Path(folder))
            approval = _Approval(trial, registry.library_with(trial), ruling, proposal.why)
            files = list(approval.files(_renamed(proposal.draft, name)))
            _write(files, trial)
            if problems := registry.check(trial).problems:
                raise InvalidInput(f"Proposal {proposal.id} cannot be approved: {problems[0]}")
        _write(files, overlay)
    except OSError as error:
        raise InvalidInput(f"Cannot write to the overlay {overlay}: {error.strerror or error}.") from error
    Proposals(tenant).rule_on(proposal, ruling)
    return [overlay / path for path, _ in files]


def overlay_with(proposal: Proposal, tenant: Tenant) -> Document:
    """What the tenant's synced overlay would amount to, were the proposal approved. Nothing is kept."""
    synced, ruling = overlay_of(tenant), Ruling(status="approved", by="its reviewer", on=date.today())
    current = overlaid(read_folder(SHIPPED), synced)
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write(
            list(_Approval(folder, Registry(tenant).current()[0], ruling, proposal.why).files(proposal.draft)), folder
        )
        changes = read_folder(folder)
    return {**synced, **{name: overlaid(current.get(name, {}), change) for name, change in changes.items()}}


def reject(proposal: Proposal, by: str, why: str, tenant: Tenant) -> None:
    ruling = _ruling(proposal, Ruling(status="rejected", by=by.strip(), on=date.today(), why=why))
    Proposals(tenant).rule_on(proposal, ruling)


def _ruling(proposal: Proposal, ruling: Ruling) -> Ruling:
    if proposal.ruling:
        raise InvalidInput(f"Proposal {proposal.id} was already {proposal.status} by {proposal.ruling.by}.")
    if not ruling.by:
        raise InvalidInput("A proposal is decided by a named person. Pass --by NAME.")
    return ruling


@dataclass(frozen=True)
class _Approval:
    overlay: Path
    library: Library
    ruling: Ruling
    why: str

    def files(self, draft: Draft) -> Iterator[File]:
        match draft:
            case SkillDraft():
                yield from self._skill(draft)
            case ToolDraft():
                yield from self._tool(draft)
            case WorkflowDraft():
                yield from self._workflow(draft)
            case RuleDraft():
                yield self._rule(draft)
            case _:
                yield self._for_agent("instructions", draft.addition)

    def _skill(self, draft: SkillDraft) -> Iterator[File]:
        _require_free(draft, draft.name in self.library.skills)
        triggers = {"triggers": ", ".join(draft.triggers)} if draft.triggers else {}
        metadata = {"kind": "domain", "version": "1", "owner": self.ruling.by, **triggers}
        header = as_yaml({"name": draft.name, "description": draft.description})
        header += yaml.safe_dump({"metadata": metadata}, sort_keys=False, allow_unicode=True)
        yield f"skills/{draft.name}/SKILL.md", f"---\n{header}---\n{draft.playbook.strip()}\n"
        yield self._for_agent("skills", [draft.name])

    def _workflow(self, draft: WorkflowDraft) -> Iterator[File]:
        _require_free(draft, draft.name in self.library.skills)
        metadata = {
            "kind": "outcome",
            "version": "1",
            "owner": self.ruling.by,
            "seed": "workflow",
            "review": "guardian",
        }
        metadata |= {"triggers": ", ".join(draft.triggers or (draft.name,))}
        header = as_yaml({"name": draft.name, "description": draft.description, "allowed-tools": " ".join(draft.tools)})
        header += yaml.safe_dump({"metadata": metadata}, sort_keys=False, allow_unicode=True)
        yield f"skills/{draft.name}/SKILL.md", f"---\n{header}---\n## When to give up\n\nWhen a step is refused.\n"
        yield f"skills/{draft.name}/steps.yaml", as_yaml(draft.workflow.model_dump(mode="json", exclude_defaults=True))
        yield self._for_agent("skills", [draft.name])

    def _tool(self, draft: ToolDraft) -> Iterator[File]:
        """It is allowed wherever a model could have written the code itself."""
        _require_free(draft, draft.name in TOOLS or draft.name in self.library.tools)
        definition = draft.model_dump(mode="json", exclude={"kind", "name", "approved_by"}, exclude_defaults=True)
        yield f"tools/{draft.name}.yaml", as_yaml({"approved_by": self.ruling.by, **definition})
        yield self._for_agent("tools", [draft.name])
        for skill in self.library.skills_of_kind("outcome"):
            if "write_code" in skill.tools:
                path = f"skills/{skill.name}/SKILL.md"
                parts = FRONT_MATTER.match(self._text(path))
                header = with_more(parts[1] if parts else "", "allowed-tools", draft.name)
                yield path, f"---\n{header.rstrip()}\n---\n{parts[2] if parts else ''}"

    def _rule(self, draft: RuleDraft) -> File:
        """A promotion changes the strength and the history, and keeps the rule's own words and scope."""
        known = self.library.rules.get(draft.name)
        _require_free(draft, known is not None and (known.strength, draft.strength) != ("prompt", "gate"))
        paths = sorted(path.relative_to(self.overlay).as_posix() for path in self.overlay.glob("rules/*.yaml"))
        held = {path: yaml.safe_load(self._text(path)) or {} for path in paths}
        path = next((path for path in reversed(paths) if draft.name in held[path]), f"rules/{draft.name}.yaml")
        rule: dict[str, Any] = held.get(path, {}).get(draft.name, {}) if known else {"statement": draft.statement}
        rule |= {"strength": draft.strength}
        if draft.tools and not (known and known.scope.tools):
            rule["scope"] = rule.get("scope", {}) | {"tools": list(draft.tools)}
        if draft.strength == "gate":
            rule["enforced_by"] = _enforcer(draft.name)
        if known:
            promotion = {"to": "gate", "on": str(self.ruling.on), "by": self.ruling.by, "why": self.why}
            rule["history"] = [*(each.model_dump() for each in known.history), promotion]
            rule.pop("history+", None)
        return path, with_entry(self._text(path), draft.name, rule)

    def _for_agent(self, key: str, more: object) -> File:
        path = f"agents/{DEFAULT_AGENT}.yaml"
        return path, with_more(self._text(path), key, more)

    def _text(self, path: str) -> str:
        file = self.overlay / path
        return file.read_text(encoding="utf-8-sig") if file.exists() else ""


def _enforcer(rule: str) -> str:
    """From the gates that are registered, never from a draft: resolving a name imports it."""
    load_extensions()
    if rule not in GATES:
        raise InvalidInput(f"No check is registered for the rule {rule}. Add one first: see docs/extending.md.")
    return f"{GATES[rule].__module__}:{GATES[rule].__qualname__}"


def _require_free(draft: Draft, is_taken: bool) -> None:
    if is_taken:
        raise InvalidInput(f"There is already a {draft.kind} named {draft.name}. Choose another with --name.")


def _renamed(draft: Draft, name: str | None) -> Draft:
    try:
        return type(draft).model_validate(draft.model_dump() | {"name": name or draft.name})
    except ValidationError as error:
        raise InvalidInput(f"That cannot name a {draft.kind}: {first_problem(error)}.") from error


def _copied(overlay: Path, trial: Path) -> Path:
    for part in (overlay / name for name in PARTS):
        if part.is_dir():
            shutil.copytree(part, trial / part.name)
        elif part.exists():
            shutil.copy(part, trial)
    return trial


def _write(files: list[File], overlay: Path) -> None:
    for path, text in files:
        (overlay / path).parent.mkdir(parents=True, exist_ok=True)
        (overlay / path).write_text(text, encoding="utf-8")

"""registry check, sync, diff and history."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput
from milliner.registry.loading import own_version
from milliner.registry.model_approvals import ModelApproval
from milliner.registry.registry import OVERLAY, Registry
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.tenancy import Tenant
from milliner.store.versions import RETIRED

app = typer.Typer(help="Check and version the agents, skills and rules.")
Overlay = Annotated[
    Path | None, typer.Argument(help="A folder of the tenant's own definitions. By default, the last one synced.")
]
Cases = Annotated[Path | None, typer.Option(metavar="FILE", help="A suite that a new model must pass.")]
Override = Annotated[str, typer.Option(metavar="REASON", help="Change a model with no suite, on record.")]
By = Annotated[str, typer.Option(metavar="NAME", help="The person who overrides.")]
EITHER = "Pass either --cases FILE, or both --override REASON and --by NAME."


@app.command()
def check(overlay: Overlay = None, tenant: o.TenantName = DEFAULT_TENANT) -> int:
    """Find unknown names, skills that never give up, and rules that nothing enforces."""
    with open_tenant(tenant) as opened:
        findings = Registry(opened).check(overlay)
    for warning in findings.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print("\n".join(findings.problems) or "The definitions are sound.")
    return 2 if findings.problems else 0


@app.command()
def sync(
    overlay: Overlay = None,
    cases: Cases = None,
    override: Override = "",
    by: By = "",
    tool_calls: o.ToolCalls = True,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Check the definitions, then store a new version of each that changed."""
    approval = _overridden(cases, override, by)
    with open_tenant(tenant) as opened:
        registry = Registry(opened)
        if cases and (changes := registry.repinned(overlay)):
            agents = [({"agent": name.partition("/")[2]}, set(new.values())) for name, new in changes.items()]
            approval = _tested(cases, overlay, tool_calls, opened, agents)
        elif cases:
            print("No model changes, so the cases were not run.", file=sys.stderr)
        changed = registry.sync(overlay, approval)
        lines = [_told(name, changed[name].number, "", registry) for name in sorted(changed) if name != OVERLAY]
    print("\n".join(lines) or "Nothing changed.")


@app.command()
def approve_model(
    model: Annotated[str, typer.Argument(metavar="ID")],
    cases: Cases = None,
    override: Override = "",
    by: By = "",
    tool_calls: o.ToolCalls = True,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Let a server or a schedule use a model in place of those that the agents pin."""
    approval = _overridden(cases, override, by)
    with open_tenant(tenant) as opened:
        if cases:
            approval = _tested(cases, None, tool_calls, opened, [({"model": model}, {model})])
        if approval is None:
            raise InvalidInput(EITHER)
        Registry(opened).approvals.allow(model, approval)
    print(approval)


def _overridden(cases: Path | None, override: str, by: str) -> ModelApproval | None:
    if (override or by) and (cases or not (override.strip() and by.strip())):
        raise InvalidInput(EITHER)
    return ModelApproval(why=override.strip(), by=by.strip()) if override else None


def _tested(
    cases: Path, overlay: Path | None, tool_calls: bool, tenant: Tenant, trials: list[tuple[dict[str, Any], set[str]]]
) -> ModelApproval:
    from milliner.evals.model_gate import approve_by_suite
    from milliner.evals.scoring import Configuration
    from milliner.evals.scratch_store import overlay_of
    from milliner.runs.requests import tenant_sources

    sources = tuple(tenant_sources(tenant).all().values())
    configuration = Configuration(overlay_of(tenant, overlay), sources, tool_calls=tool_calls)
    return approve_by_suite(cases, [(replace(configuration, **changes), models) for changes, models in trials])


def _told(name: str, number: int, when: str, registry: Registry) -> str:
    own = own_version(registry.versions.read(name, number) or {}) if name.startswith("skill/") else None
    parts = (f"{name} v{number}", own and f"(version {own})", when, registry.approvals.of(name, number))
    return "  ".join(map(str, filter(None, parts)))


@app.command()
def diff(overlay: Overlay = None, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """What sync would change."""
    with open_tenant(tenant) as opened:
        print(Registry(opened).diff(overlay).rstrip() or "Nothing would change.")


@app.command()
def history(
    name: Annotated[str | None, typer.Argument(help="Such as skill/why, to see each version's diff.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Each definition's latest version, or every version of one."""
    with open_tenant(tenant) as opened:
        registry = Registry(opened)
        print("\n".join(_versions_of(name, registry) if name else _latest(registry)))


def _latest(registry: Registry) -> list[str]:
    lines = [
        _told(name, version.number, version.created[:19], registry) + "  retired" * (version.digest == RETIRED)
        for name, version in sorted(registry.versions.latest().items())
    ]
    return lines or ["Nothing is stored yet. Run: milliner registry sync"]


def _versions_of(name: str, registry: Registry) -> list[str]:
    held = [known for known in registry.versions.latest() if name in (known, known.partition("/")[2])]
    if not held:
        raise InvalidInput(f"The registry has no {name!r}. List its names with: milliner registry history")
    return [
        f"{_told(known, version.number, version.created[:19], registry)}\n{registry.change_in(known, version.number)}"
        for known in held
        for version in registry.versions.history(known)
    ]

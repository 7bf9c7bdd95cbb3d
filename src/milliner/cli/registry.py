"""registry check, sync, diff and history."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput
from milliner.registry.registry import OVERLAY, Registry
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.versions import RETIRED

app = typer.Typer(help="Check and version the agents, skills and rules.")
Overlay = Annotated[
    Path | None, typer.Argument(help="A folder of the tenant's own definitions. By default, the last one synced.")
]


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
def sync(overlay: Overlay = None, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Check the definitions, then store a new version of each that changed."""
    with open_tenant(tenant) as opened:
        changed = Registry(opened).sync(overlay)
    lines = [f"{name} v{version.number}" for name, version in sorted(changed.items()) if name != OVERLAY]
    print("\n".join(lines) or "Nothing changed.")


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
        f"{name} v{version.number}  {version.created[:19]}{'  retired' * (version.digest == RETIRED)}"
        for name, version in sorted(registry.versions.latest().items())
    ]
    return lines or ["Nothing is stored yet. Run: milliner registry sync"]


def _versions_of(name: str, registry: Registry) -> list[str]:
    held = [known for known in registry.versions.latest() if name in (known, known.partition("/")[2])]
    if not held:
        raise InvalidInput(f"The registry has no {name!r}. List its names with: milliner registry history")
    return [
        f"{known} v{version.number}  {version.created[:19]}\n{registry.change_in(known, version.number)}"
        for known in held
        for version in registry.versions.history(known)
    ]

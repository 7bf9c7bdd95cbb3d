"""admin add-source, sources and remove-source."""

from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput
from milliner.runs.requests import absolute, tenant_sources
from milliner.semantic.cache import forget
from milliner.semantic.session import shown_source
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer(help="Manage a tenant's sources, users, tokens and policy.")
Source = Annotated[str, typer.Argument(help="A file, a folder or a database URL.")]


@app.command()
def add_source(source: Source, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Keep a source, encrypted, for questions that name none. A new tenant is created."""
    from milliner.sources.opening import open_sources

    source = absolute(source)
    open_sources([source]).close()
    with open_tenant(tenant) as opened:
        tenant_sources(opened).put(shown_source(source), source)
    print(f"Added {shown_source(source)} to {tenant}.")


@app.command()
def sources(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """List them, without credentials."""
    with open_tenant(tenant) as opened:
        print("\n".join(tenant_sources(opened).all()) or f"{tenant} has no sources.")


@app.command()
def remove_source(source: Source, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Stop using a source. What was kept of it is removed, and the source itself is untouched."""
    name = shown_source(absolute(source))
    with open_tenant(tenant) as opened:
        if not tenant_sources(opened).remove(name):
            raise InvalidInput(f"{tenant} has no source {name}. List them with: milliner admin sources")
        forget(opened, absolute(source))
    print(f"Removed {name} from {tenant}.")

"""data and init."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput
from milliner.registry.registry import Registry
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import ReadOptions
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.tools.holdings import Holdings
from milliner.workflows.requests import CATALOG_FILE, catalog_text, settle_sources

app = typer.Typer()
Sources = Annotated[list[str] | None, typer.Argument(metavar="[SOURCE]...", help="The same as --data.")]


@app.command("data")
def show_data(
    sources: Sources = None,
    data: o.Data = None,
    catalog: o.Catalog = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Show what was understood from each source, and what was left out."""
    from milliner.cli.understanding import show_understanding

    with _holdings([*(sources or ()), *(data or ())], ReadOptions(dates=dates, decimal=decimal), tenant) as holdings:
        holdings.authored = catalog_text(catalog, holdings.sources)
        show_understanding(holdings.data, holdings.catalog)


@app.command()
def init(
    sources: Sources = None,
    data: o.Data = None,
    out: Annotated[Path, typer.Option(metavar="FILE")] = Path(CATALOG_FILE),
    metricflow: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Import dbt MetricFlow YAML.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Write over an existing catalog.")] = False,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Write the inferred catalog and its JSON Schema, to review and keep in git."""
    from milliner.semantic.authoring.metricflow import import_metricflow
    from milliner.semantic.authoring.writing import SCHEMA_FILE, catalog_schema, catalog_yaml

    if out.exists() and not force:
        raise InvalidInput(f"{out} exists, and may hold your edits. Pass --out for another file, or --force.")
    with _holdings([*(sources or ()), *(data or ())], ReadOptions(dates=dates, decimal=decimal), tenant) as holdings:
        inferred = holdings.catalog
        written, left_out = import_metricflow(metricflow, inferred) if metricflow else (catalog_yaml(inferred), [])
    try:
        out.with_name(SCHEMA_FILE).write_text(json.dumps(catalog_schema(), indent=2) + "\n", encoding="utf-8")
        out.write_text(written, encoding="utf-8")
    except OSError as error:
        raise InvalidInput(f"Cannot write {out}: {error.strerror}.") from error
    print(f"Wrote {out} and {out.with_name(SCHEMA_FILE)}. Review the catalog, and keep both in git.")
    for reason in left_out:
        print(f"Not carried over: {reason}")


@contextmanager
def _holdings(given: list[str], options: ReadOptions, tenant_name: str) -> Iterator[Holdings]:
    with open_tenant(tenant_name) as tenant:
        sources = settle_sources(given, tenant)
        vocabulary = Vocabulary.of(Registry(tenant).current()[0].vocabulary)
    with closing(Holdings(sources, options, vocabulary, None, date.today())) as holdings:
        yield holdings

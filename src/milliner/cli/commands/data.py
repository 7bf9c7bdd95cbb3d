"""data and init."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.datasets.model import Dataset
from milliner.decisions import Decision
from milliner.errors import InvalidInput
from milliner.registry.registry import Registry
from milliner.runs.requests import CATALOG_FILE, catalog_text, settle_sources
from milliner.semantic.cache import SourceCache
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import ReadOptions
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()
Sources = Annotated[list[str] | None, typer.Argument(metavar="[SOURCE]...", help="The same as --data.")]


@app.command("data")
def show_data(
    sources: Sources = None,
    data: o.Data = None,
    catalog: o.Catalog = None,
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    as_json: o.AsJson = False,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Show each dataset: its files, how they were combined, what was left out, its checks and its doubts."""
    from milliner.cli.output.data_summary import show_understanding
    from milliner.runs.data_summary import understanding_of

    options = ReadOptions(dates=dates, decimal=decimal)
    with opened_session([*(sources or ()), *(data or ())], tenant, options) as session:
        session.authored = catalog_text(catalog, session.sources)
        understood = understanding_of(session.data, session.catalog, session.vocabulary)
    if as_json:
        print(understood.model_dump_json())
    else:
        show_understanding(understood)


@app.command()
def init(
    sources: Sources = None,
    data: o.Data = None,
    out: Annotated[Path, typer.Option(metavar="FILE")] = Path(CATALOG_FILE),
    metricflow: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Import dbt MetricFlow YAML.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Write over an existing catalog or page.")] = False,
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="The interview's answers, as YAML.")] = None,
    interview: Annotated[bool | None, typer.Option(help="By default, only on a terminal.")] = None,
    overlay: Annotated[Path, typer.Option(metavar="FOLDER", help="For the page.")] = Path("milliner-overlay"),
    dates: o.Dates = None,
    decimal: o.DecimalMark = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Write the inferred catalog and, after a short interview, the organisation's page. Keep both in git."""
    from milliner.cli.commands.interview import interview as ask_user
    from milliner.learning.onboarding import PAGE, onboard, read_answers
    from milliner.semantic.authoring.metricflow import import_metricflow
    from milliner.semantic.authoring.writing import SCHEMA_FILE, catalog_schema, catalog_yaml, decisions_yaml

    is_interview = answers is None and (sys.stdin.isatty() if interview is None else interview)
    for path in (out, *[overlay / PAGE] * bool(answers or is_interview)):
        if path.exists() and not force:
            raise InvalidInput(f"{path} exists, and may hold your edits. Choose another path, or pass --force.")
    options = ReadOptions(dates=dates, decimal=decimal)
    with opened_session([*(sources or ()), *(data or ())], tenant, options) as session:
        inferred = session.catalog
        said = read_answers(answers, inferred) if answers else ask_user(inferred) if is_interview else None
        if said and said.calendar:
            inferred = inferred.model_copy(
                update={"calendar": inferred.calendar.model_copy(update=vars(said.calendar))}
            )
        written, left_out = import_metricflow(metricflow, inferred) if metricflow else (catalog_yaml(inferred), [])
        written += decisions_yaml(_bearing_on(session))
    try:
        out.with_name(SCHEMA_FILE).write_text(json.dumps(catalog_schema(), indent=2) + "\n", encoding="utf-8")
        out.write_text(written, encoding="utf-8")
    except OSError as error:
        raise InvalidInput(f"Cannot write {out}: {error.strerror}.") from error
    print(f"Wrote {out} and {out.with_name(SCHEMA_FILE)}. Review the catalog, and keep both in git.")
    for reason in left_out:
        print(f"Not carried over: {reason}")
    if said:
        with open_tenant(tenant) as opened:
            is_synced = onboard(said, overlay, opened)
        print(f"Wrote {overlay}. " + ("It is in force." if is_synced else f"Next: milliner registry sync {overlay}"))


def _bearing_on(session: DataSession) -> list[Decision]:
    """The decisions that are about these sources, or about any."""
    folders = {"", *(part.folder for table in session.data.tables for part in Dataset.of(table).parts)}
    return [decision for decision in session.decisions.all if decision.folder in folders]


@contextmanager
def opened_session(given: list[str], tenant_name: str, options: ReadOptions | None = None) -> Iterator[DataSession]:
    from milliner.datasets.decision_log import DecisionLog

    with open_tenant(tenant_name) as tenant:
        sources, decisions = settle_sources(given, tenant), DecisionLog(tenant).current()
        vocabulary = Vocabulary.of(Registry(tenant).current()[0].vocabulary)
        session = DataSession(
            sources, options or ReadOptions(), vocabulary, None, date.today(), cache=SourceCache(tenant)
        )
        with closing(replace(session, decisions=decisions)) as session:
            yield session

"""Which sources are down, stale, or changed in shape since they were last seen."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import date
from decimal import Decimal

from milliner.datasets.model import Dataset
from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.artifacts import Grid, Line, Lineage, Measure
from milliner.evidence.claims.statuses import HEADINGS, SOUND
from milliner.evidence.formats import format_amount, listed
from milliner.notes import Notes
from milliner.semantic.catalog import Catalog, Entity, Unit
from milliner.semantic.results import Origin
from milliner.semantic.session import DataSession, shown_source
from milliner.sources.schema_history import SchemaHistory, schemas_of
from milliner.sources.tables import Table

DATE = Unit(kind="date")
UNJUDGED = "its age is not judged: set fresh_within_days in the catalog."
MEASURES = (
    Measure(metric="rows", label="Rows", heading="Rows", unit=Unit(kind="count")),
    Measure(metric="latest", label="Latest date", heading="Latest date", unit=DATE),
)


def survey_sources(given: DataSession, history: SchemaHistory) -> Grid:
    failures = {source: _failure(source, given) for source in given.sources}
    lines = [_line(shown_source(source), "down", failure) for source, failure in failures.items() if failure]
    origins: tuple[Origin, ...] = ()
    notes: Notes = ()
    if responding := [source for source, failure in failures.items() if not failure]:
        with closing(given.narrowed(responding)) as session:
            lines += _survey(session, history, is_whole=not lines)
            notes = session.disclosures
            origins = tuple(
                Origin(table=t.name, origin=t.origin, fingerprint=t.fingerprint) for t in session.data.tables
            )
    lines.sort(key=lambda line: line.members[1] == SOUND)
    lineage = Lineage(origins=origins)
    return Grid(
        dimensions=HEADINGS, measures=MEASURES, lines=tuple(lines), groups=len(lines), lineage=lineage, notes=notes
    )


def _failure(source: str, session: DataSession) -> str | None:
    try:
        session.try_opening(source)
    except MillinerError as error:
        return str(error).removeprefix(f"{shown_source(source)}: ")
    return None


def _survey(session: DataSession, history: SchemaHistory, *, is_whole: bool) -> Iterator[Line]:
    try:
        catalog = session.catalog
    except InvalidInput as error:
        yield _line("The catalog", "out of step", str(error))
        session.authored = None
        catalog = session.catalog
    data = session.data
    yield from (_line(source.origin, "down", source.reason) for source in data.unavailable)
    before, now = history.earlier(), schemas_of(data)
    entities = {entity.path: entity for entity in catalog.entities.values()}
    for table in data.tables:
        changes = list(_differences(before.get(table.name, now[table.name]), now[table.name]))
        yield _table_line(
            table,
            changes,
            entities.get(table.path or (table.name,)) or _view_of(table, catalog),
            catalog,
            session.today,
        )
    combined = {origin.table for table in data.tables for column in table.columns for origin in column.origins}
    merged = [now[t.name].keys() for t in data.tables if t.name not in before and Dataset.of(t).parts[1:]]
    combined |= {name for name, shape in before.items() if any(shape.keys() <= columns for columns in merged)}
    unseen = {name: shape for name, shape in before.items() if name not in now and name not in combined}
    if is_whole and not data.unavailable:
        yield from (_line(name, "gone", "the table was there when these sources were last seen.") for name in unseen)
        unseen = {}
    history.record(before, {**unseen, **now})


def _view_of(table: Table, catalog: Catalog) -> Entity | None:
    """The first of the books' views that a table was read into. A chart of accounts has none."""
    views = catalog.books.views if catalog.books else ()
    role = next((view.role for view in views if table.name in view.sources), None)
    return catalog.entities[catalog.books.tables[role]] if catalog.books and role else None


def _differences(before: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    if lost := [column for column in before if column not in now]:
        yield f"it has lost {listed(lost)}"
    if gained := [column for column in now if column not in before]:
        yield f"it has gained {listed(gained)}"
    for column in (column for column in now if before.get(column, now[column]) != now[column]):
        yield f"{column} held {before[column]} and now holds {now[column]}"


def _table_line(table: Table, changes: list[str], entity: Entity | None, catalog: Catalog, today: date) -> Line:
    latest = _latest(entity, catalog) if entity else None
    troubles = {"changed in shape": listed(changes)} if changes else {}
    limit = entity.fresh_within_days if entity else None
    if latest and limit is not None and (today - latest).days > limit:
        troubles["stale"] = f"it ends on {format_amount(latest, DATE)}, and should be at most {limit} days old"
    if (time := catalog.fields.get((entity and entity.time) or "")) and time.ambiguity:
        troubles["of unknown age"] = time.ambiguity.message.rstrip(".")
    detail = f"{'; '.join(troubles.values())}." if troubles else UNJUDGED if latest and limit is None else ""
    return Line(members=(table.origin, listed(list(troubles)) or SOUND, detail), amounts=(Decimal(table.rows), latest))


def _latest(entity: Entity, catalog: Catalog) -> date | None:
    time = catalog.fields.get(entity.time or "")
    if time is None or time.last is None or time.ambiguity:
        return None
    return catalog.calendar.period_of(time.last, time.grain or "day").last


def _line(source: str, status: str, detail: str) -> Line:
    return Line(members=(source, status, detail), amounts=(None, None))

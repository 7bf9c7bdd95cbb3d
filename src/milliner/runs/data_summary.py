"""What was understood from each source, for a person to check."""

from collections.abc import Mapping
from pathlib import Path

from milliner.datasets import columns
from milliner.datasets.model import Check, Dataset, Exclusion, LeftOut, Part
from milliner.decisions import Doubt
from milliner.frozen import Frozen
from milliner.notes import texts
from milliner.semantic.catalog import Catalog, Entity, Field
from milliner.semantic.vocabulary import Vocabulary, shipped_vocabulary
from milliner.sources.statements import Statements
from milliner.sources.tables import Column, Data

MOST_VALUES = 4
_RELATIONS = {
    "single": "",
    "parts": "The files are parts of one table, and all of their rows count.",
    "overlapping": "The files overlap, and each row counts once.",
    "versions": "Later files replace rows of earlier ones.",
    "snapshots": "Each file shows how things stood on its date, so they are never added together.",
    "cumulative": "Each file covers the year so far, so a period is the difference between two of them.",
    "entities": "Each file is of another entity, and all of their rows count.",
}


class ColumnRead(Frozen):
    column: str
    name: str
    type: str
    role: str
    holds: str


class TableRead(Frozen):
    name: str
    origin: str
    rows: int
    columns: tuple[ColumnRead, ...]
    notes: tuple[str, ...]
    gaps: tuple[str, ...]
    """The text of what every answer from it says."""
    to_settle: tuple[str, ...]
    label: str = ""
    kind: str = ""
    """Empty for a table that is made from others, as those of the books are."""
    relation: str = "single"
    combined: str = ""
    """Its relation, as a sentence."""
    parts: tuple[Part, ...] = ()
    months: tuple[str, ...] = ()
    """Each month that has rows, as 2025-03."""
    left_out: tuple[LeftOut, ...] = ()
    checks: tuple[Check, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    settings: tuple[Doubt, ...] = ()


class MetricRead(Frozen):
    name: str
    label: str
    formula: str
    assumption: str | None


class Understanding(Frozen):
    tables: tuple[TableRead, ...] = ()
    joins: tuple[str, ...] = ()
    metrics: tuple[MetricRead, ...] = ()
    documents: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


def understanding_of(data: Data, catalog: Catalog, vocabulary: Vocabulary | None = None) -> Understanding:
    entities = {(entity.connection, entity.path): entity for entity in catalog.entities.values()}
    concepts = (vocabulary or shipped_vocabulary()).concepts
    meanings = {name: concept.label for name, concept in concepts.items() if concept.headers or concept.tables}
    datasets = [
        _dataset(
            Dataset.of(table),
            entities.pop((table.connection, table.path or (table.name,)), None),
            data,
            catalog,
            meanings,
        )
        for table in data.tables
    ]
    return Understanding(
        tables=(*datasets, *(_entity(entity, catalog) for entity in entities.values())),
        joins=tuple(f"{join.many} → {join.one}{_restriction(join.determines)}" for join in catalog.joins),
        metrics=tuple(
            MetricRead(name=m.name, label=m.label, formula=m.formula, assumption=m.assumption)
            for m in catalog.metrics.values()
        ),
        documents=tuple(Path(path).name for path in data.documents),
        left_out=tuple(f"{source.origin}: {source.reason}" for source in (*data.unavailable, *data.passed_over)),
    )


def _entity(entity: Entity, catalog: Catalog) -> TableRead:
    fields = catalog.fields_of(entity.name)
    return TableRead(
        name=entity.name,
        label=entity.subject,
        origin=entity.origin,
        rows=entity.rows,
        columns=tuple(
            ColumnRead(column=f.column, name=f.short, type=f.type, role=f.role, holds=_holds(f)) for f in fields
        ),
        notes=(),
        gaps=texts([*entity.notes, *(note for field in fields for note in field.notes)]),
        to_settle=(),
    )


def _dataset(
    dataset: Dataset, entity: Entity | None, data: Data, catalog: Catalog, meanings: Mapping[str, str]
) -> TableRead:
    from milliner.datasets.settings import settings_of

    sql, doubts = Statements(data.connections[dataset.connection]), {(d.kind, d.subject): d for d in dataset.doubts}
    fields = catalog.fields_of(entity.name) if entity else []
    concepts = {field.column: concept for field in fields if (concept := _concept(field, catalog))}
    known = dataset.model_copy(update={"columns": tuple(_meant(c, concepts.get(c.name)) for c in dataset.columns)})
    changes = {
        "notes": texts(dataset.layout),
        "to_settle": tuple(doubt.question for doubt in doubts.values()),
        "kind": dataset.kind,
        "relation": dataset.relation,
        "combined": _RELATIONS[dataset.relation],
        "parts": dataset.parts,
        "months": _months(dataset, sql),
        "left_out": (*dataset.left_out, *(_not_money(exclusion, dataset, sql) for exclusion in dataset.exclusions)),
        "checks": dataset.checks,
        "doubts": tuple(doubts.values()),
        "settings": tuple(settings_of(known, data.decisions, meanings)),
    }
    return (_entity(entity, catalog) if entity else _read_into_books(dataset)).model_copy(update=changes)


def _read_into_books(dataset: Dataset) -> TableRead:
    read = (ColumnRead(column=c.name, name="", type=c.type, role="", holds="") for c in dataset.columns)
    return TableRead(
        name=dataset.name,
        label=dataset.name.replace("_", " "),
        origin=dataset.origin,
        rows=dataset.rows,
        columns=tuple(read),
        notes=(),
        gaps=texts([*dataset.notes, *(note for column in dataset.columns for note in column.notes)]),
        to_settle=(),
    )


def _concept(field: Field, catalog: Catalog) -> str | None:
    own = (
        metric for metric in catalog.metrics.values() if metric.formula.partition(" ")[0].endswith(f"({field.name})")
    )
    return next((metric.concept for metric in own if metric.concept), None)


def _meant(column: Column, concept: str | None) -> Column:
    return column.model_copy(update={"meaning": concept})


def _source(dataset: Dataset, sql: Statements) -> str:
    return sql.name(*dataset.path or (dataset.name,))


def _months(dataset: Dataset, sql: Statements) -> tuple[str, ...]:
    day = next((column for column in dataset.columns if column.name == dataset.as_at), columns.row_date(dataset))
    if day is None or day.ambiguity or day.type not in columns.DATES:
        return ()
    name = sql.name(day.name)
    parts = f"EXTRACT(YEAR FROM {name}), EXTRACT(MONTH FROM {name})"
    found = sql.select(f"SELECT DISTINCT {parts} FROM {_source(dataset, sql)}")
    return tuple(sorted(f"{int(year):04}-{int(month):02}" for year, month in found if year and month))


def _not_money(exclusion: Exclusion, dataset: Dataset, sql: Statements) -> LeftOut:
    amount = next(iter(columns.amounts(dataset)), None)
    total = f"SUM({sql.name(amount.name)})" if amount else "NULL"
    [(rows, size)] = sql.select(f"SELECT COUNT(*), {total} FROM {_source(dataset, sql)} WHERE {exclusion.marks(sql)}")
    marks = f"is {' or '.join(exclusion.values)}" if exclusion.values else "is filled"
    held = f', and hold {size:,.2f} of "{amount.name}"' if amount and size else ""
    return LeftOut(reason=f'Rows whose "{exclusion.column}" {marks} do not count as money{held}', rows=rows)


def _holds(field: Field) -> str:
    facts = [f"{field.first} to {field.last}"] if field.first and not field.ambiguity else []
    if field.values:
        facts.append(", ".join([*field.values[:MOST_VALUES], *["…"] * (len(field.values) > MOST_VALUES)]))
    facts += [field.unit.currency] if field.unit.currency else []
    facts += [f"in units of {field.scale:,}"] * (field.scale != 1)
    facts += [f"{field.blanks:,} blank"] * bool(field.blanks)
    return "; ".join(facts)


def _restriction(determines: tuple[str, ...] | None) -> str:
    return "" if determines is None else f"  (its key repeats, so only for: {', '.join(determines) or 'nothing'})"

"""What was understood from each source, for a person to check."""

from pathlib import Path

from milliner.frozen import Frozen
from milliner.notes import texts
from milliner.semantic.catalog import Catalog, Entity, Field
from milliner.sources.tables import Data, Table

MOST_VALUES = 4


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
    to_settle: tuple[str, ...]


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


def understanding_of(data: Data, catalog: Catalog) -> Understanding:
    tables = {(source.connection, source.path or (source.name,)): source for source in data.tables}
    return Understanding(
        tables=tuple(
            _table(entity, tables[entity.connection, entity.path], catalog) for entity in catalog.entities.values()
        ),
        joins=tuple(f"{join.many} → {join.one}{_restriction(join.determines)}" for join in catalog.joins),
        metrics=tuple(
            MetricRead(name=m.name, label=m.label, formula=m.formula, assumption=m.assumption)
            for m in catalog.metrics.values()
        ),
        documents=tuple(Path(path).name for path in data.documents),
        left_out=tuple(f"{source.origin}: {source.reason}" for source in data.unavailable),
    )


def _table(entity: Entity, source: Table, catalog: Catalog) -> TableRead:
    fields = catalog.fields_of(entity.name)
    return TableRead(
        name=entity.name,
        origin=entity.origin,
        rows=entity.rows,
        columns=tuple(
            ColumnRead(column=f.column, name=f.short, type=f.type, role=f.role, holds=_holds(f)) for f in fields
        ),
        notes=texts(source.layout),
        gaps=texts([*source.notes, *entity.notes, *(note for field in fields for note in field.notes)]),
        to_settle=tuple(field.ambiguity.message for field in fields if field.ambiguity),
    )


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

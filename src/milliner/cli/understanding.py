"""What was understood from each source, for a person to check."""

from collections.abc import Iterator

from rich.console import RenderableType

from milliner.cli.screen import say, table, text
from milliner.semantic.catalog import Catalog, Entity, Field
from milliner.sources.tables import Data, Table

MOST_VALUES = 4


def show_understanding(data: Data, catalog: Catalog) -> None:
    tables = {(source.connection, source.path or (source.name,)): source for source in data.tables}
    for entity in catalog.entities.values():
        say(*_table(entity, tables[entity.connection, entity.path], catalog), "")
    _section("Joins", [f"{join.many} → {join.one}{_restriction(join.determines)}" for join in catalog.joins])
    _section(
        "Metrics",
        [f"{m.name} = {m.formula}{f'  ({m.assumption})' if m.assumption else ''}" for m in catalog.metrics.values()],
    )
    _section("Documents", list(data.documents))
    _section("Left out", [f"{source.origin}: {source.reason}" for source in data.unavailable])


def _table(entity: Entity, source: Table, catalog: Catalog) -> Iterator[RenderableType]:
    fields = catalog.fields_of(entity.name)
    yield text(f"{entity.name}: {entity.rows:,} rows from {entity.origin}", "bold")
    yield table(
        ["Column", "Name", "Type", "Role", "Holds"], ([f.column, f.short, f.type, f.role, _holds(f)] for f in fields)
    )
    yield from (f"Note: {note}" for note in source.notes)
    gaps = dict.fromkeys([*source.gaps, *entity.gaps, *(gap for field in fields for gap in field.gaps)])
    yield from (f"Gap: {gap}" for gap in gaps)
    yield from (f"To settle: {field.ambiguity.message}" for field in fields if field.ambiguity)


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


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say(text(title, "bold"), *(f"  {line}" for line in lines), "")

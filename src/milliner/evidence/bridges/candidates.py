"""Which dimensions are worth trying, and what to call them."""

import re
from collections.abc import Sequence

from milliner.evidence.formats import inline
from milliner.semantic.catalog import Catalog, Field, Role
from milliner.semantic.compiler.cells import ROW_LIMIT
from milliner.semantic.engine import Engine
from milliner.semantic.inference.naming import singular
from milliner.semantic.results import Heading

MOST_BLANK = 0.5
NEARLY_UNIQUE = 0.7
NEVER_A_CAUSE = frozenset(
    {"date", "day", "week", "month", "quarter", "qtr", "year", "fy", "period", "bin", "postal", "postcode", "zip"}
)
"""Dates restate the question, bins restate the metric, and a postal code stands for something better named."""


def candidates(engine: Engine, metric: str) -> list[Heading]:
    """The things that the rows refer to come first, then the other categories, nearest first."""
    catalog = engine.catalog
    fields = [field for field in engine.dimensions_for(metric) if _is_sensible(catalog, field)]
    fields.sort(key=lambda field: not _names_its_table(catalog, field))
    return [Heading(name=field.name, label=_label(catalog, field, fields), unit=field.unit) for field in fields]


def _is_sensible(catalog: Catalog, field: Field) -> bool:
    members = None if field.distinct is None else field.distinct + bool(field.blanks)
    if members is not None and not 1 < members <= ROW_LIMIT:
        return False
    if field.blanks > MOST_BLANK * catalog.entities[field.table].rows:
        return False
    return NEVER_A_CAUSE.isdisjoint(re.split(r"[\W_]+", field.short)) and not _is_an_alias(catalog, field)


def _is_an_alias(catalog: Catalog, field: Field) -> bool:
    """A customer's contact, or an employee's first name, splits the rows as the name of the table does."""
    entity = catalog.entities[field.table]
    is_looked_up = any(join.one.startswith(f"{entity.name}.") for join in catalog.joins)
    if not entity.display or not is_looked_up or _names_its_table(catalog, field):
        return False
    return field.name in entity.display or (field.distinct or 0) >= max(NEARLY_UNIQUE * entity.rows, 6)


def _names_its_table(catalog: Catalog, field: Field) -> bool:
    return field.role is Role.NAME and catalog.entities[field.table].display[-1:] == (field.name,)


def _label(catalog: Catalog, field: Field, others: Sequence[Field]) -> str:
    """ "Company name" and "Country" could be a customer's or a supplier's."""
    entity = catalog.entities[field.table]
    thing = singular(entity.label)
    thing = thing[:1].upper() + thing[1:]
    if _names_its_table(catalog, field) and entity.key:
        return thing
    is_shared = sum(other.label == field.label for other in others) > 1
    return f"{thing} {inline(field.label)}" if is_shared else field.label

"""Which dimensions are worth trying, and what to call them."""

import re
from collections.abc import Sequence

from milliner.evidence.formats import inline
from milliner.semantic.catalog import Catalog, Field, Role
from milliner.semantic.engine import Engine
from milliner.semantic.inference.naming import singular
from milliner.semantic.results import Heading

MOST_MEMBERS = 25_000
"""More than the engine returns, since two periods hold only some of a field's members."""
MOST_BLANK = 0.5
NEARLY_UNIQUE = 0.7
SHORT_LIST = 6
"""In a shorter lookup table, a true category may well differ on nearly every row."""
DATES = {"date", "day", "week", "month", "quarter", "qtr", "year", "fy", "period"}
ADDRESSES = {"postal", "postcode", "zip", "contact", "courtesy"}
NEVER_A_CAUSE = frozenset({*DATES, *ADDRESSES, "bin"})
"""Dates restate the question, a bin restates a metric, and an address stands for someone better named."""


def candidates(engine: Engine, metric: str) -> list[Heading]:
    """The things that the rows refer to come first, then the other categories, nearest first."""
    catalog = engine.catalog
    safe = engine.dimensions_for(metric)
    fields = [field for field in safe if _is_sensible(catalog, field)]
    fields.sort(key=lambda field: not _names_its_table(catalog, field))
    return [Heading(name=field.name, label=_label(catalog, field, safe), unit=field.unit) for field in fields]


def _is_sensible(catalog: Catalog, field: Field) -> bool:
    if field.distinct is not None and not 1 < field.distinct <= MOST_MEMBERS:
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
    return field.name in entity.display or (field.distinct or 0) >= max(NEARLY_UNIQUE * entity.rows, SHORT_LIST)


def _names_its_table(catalog: Catalog, field: Field) -> bool:
    return field.role is Role.NAME and catalog.entities[field.table].display[-1:] == (field.name,)


def _label(catalog: Catalog, field: Field, others: Sequence[Field]) -> str:
    """A company name or a country could be a customer's or a supplier's."""
    entity = catalog.entities[field.table]
    thing = singular(entity.label)
    thing = thing[:1].upper() + thing[1:]
    if _names_its_table(catalog, field) and entity.key:
        return thing
    is_shared = sum(other.label == field.label for other in others) > 1
    return f"{thing} {inline(field.label)}" if is_shared else field.label

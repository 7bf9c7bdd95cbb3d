"""Which dimensions are worth trying, and what to call them."""

import re
from collections.abc import Sequence

from milliner.evidence.formats import inline
from milliner.naming import singular
from milliner.semantic.catalog import Catalog, Field, Role
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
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
STAGES = frozenset({"paid", "shipped", "delivered"})
"""Rows reach these with age, so such a status differs between any two periods, whatever the business did."""


def candidates(engine: Engine, metric: str, query: Query | None = None) -> list[Heading]:
    """The things that the rows refer to come first, then the other categories, nearest first."""
    catalog = engine.catalog
    safe = engine.dimensions_for(metric, query)
    fields = [field for field in safe if _is_sensible(catalog, field)]
    fields = [field for field in fields if (name := name_for(field, catalog)) is field or name not in fields]
    fields.sort(key=lambda field: not _names_its_table(catalog, field))
    return [
        Heading(name=_name(catalog, field), label=_label(catalog, field, safe), unit=field.unit) for field in fields
    ]


def name_for(code: Field, catalog: Catalog) -> Field:
    """The column that spells out a code, as "Account name" does "Account code". Any other field is its own."""
    entity, stem = catalog.entities[code.table], re.sub(r"_(code|id|no|number)$", "", code.short)
    names = [f"{code.table}.{stem}_{ending}" for ending in ("name", "description")]
    names += entity.display if code.name == entity.key and len(entity.display) == 1 else ()
    is_code = stem != code.short or all(any(map(str.isdigit, value)) for value in code.values)
    return next((catalog.fields[name] for name in names if is_code and name in catalog.fields), code)


def _is_sensible(catalog: Catalog, field: Field) -> bool:
    if "status" in field.short and not STAGES.isdisjoint(value.casefold() for value in field.values):
        return False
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


def _name(catalog: Catalog, field: Field) -> str:
    """People are split by their table, so that two with one surname stay apart."""
    entity = catalog.entities[field.table]
    return entity.name if _names_its_table(catalog, field) and entity.key and entity.display[1:] else field.name


def _label(catalog: Catalog, field: Field, others: Sequence[Field]) -> str:
    """A company name or a country could be a customer's or a supplier's."""
    entity = catalog.entities[field.table]
    thing = singular(entity.label)
    thing = thing[:1].upper() + thing[1:]
    if _names_its_table(catalog, field) and entity.key:
        return thing
    is_shared = sum(other.label == field.label for other in others) > 1
    return f"{thing} {inline(field.label)}" if is_shared and not field.label.startswith(thing) else field.label

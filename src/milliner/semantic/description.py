"""The catalog as a model reads it, within a budget: whole if it fits, or else what the words point to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from milliner.semantic.catalog import Catalog, Entity, Field, Match, Metric, Role, Uncounted
from milliner.semantic.search import search_catalog
from milliner.semantic.session import DataSession
from milliner.sources.fencing import CHARACTERS_PER_TOKEN, tame

SHORTEST_ENTRY = 12
LONGEST_VALUES = 90
RICHER_VALUES = 400
LONGEST_FORMULA = 240
LONGEST_CODE = 2
MOST_MATCHES = 12
MOST_DOCUMENTS = 20
MOST_FOUND = 120


def describe_catalog(session: DataSession, search: str, matches: Sequence[Match], tokens: int) -> str:
    catalog = session.catalog
    extras = [*_matches(matches, search), *_documents(session.data.documents)]
    room = tokens * CHARACTERS_PER_TOKEN - sum(map(len, extras))
    everything: list[Metric | Field] = [
        *(m for m in catalog.metrics.values() if not m.unavailable),
        *catalog.fields.values(),
    ]
    for is_rich in (True, False) if len(everything) * SHORTEST_ENTRY < room else ():
        if len(whole := _listing(everything, catalog, is_rich)) <= room:
            return "\n".join([whole, *extras])
    return "\n".join([_selection(catalog, search, room), *extras])


def _selection(catalog: Catalog, search: str, room: int) -> str:
    """The best matches, then the rest of their tables."""
    found = search_catalog(search, catalog, MOST_FOUND) or list(catalog.metrics.values())[:MOST_FOUND]
    tables = dict.fromkeys(t for item in found for t in ((item.table,) if isinstance(item, Field) else item.tables))
    beside = [field for table in tables for field in catalog.fields_of(table)]
    ranked = list({item.name: item for item in [*found, *beside]}.values())[: room // SHORTEST_ENTRY]
    note = f"\nThis is part of {len(catalog.entities)} tables. Search for the rest with describe_data."
    while ranked and len(_listing(ranked, catalog)) + len(note) > room:
        ranked = ranked[: len(ranked) * 9 // 10]
    return _listing(ranked, catalog) + note


def _listing(items: Sequence[Metric | Field], catalog: Catalog, is_rich: bool = False) -> str:
    """A rich one also says how each metric is worked out, and lists more values."""
    by_table: dict[str, list[Field]] = defaultdict(list)
    for field in (item for item in items if isinstance(item, Field) and not item.secret):
        by_table[field.table].append(field)
    longest = RICHER_VALUES if is_rich else LONGEST_VALUES
    metrics = ", ".join(
        _metric(item) + _definition(item, catalog) * is_rich for item in items if isinstance(item, Metric)
    )
    tables = (
        f"{_table(catalog.entities[t], catalog)}: {', '.join(_field(f, longest) for f in fs)}"
        for t, fs in by_table.items()
    )
    joins = ", ".join(
        f"{join.many} → {join.one}"
        for join in catalog.joins
        if all(side.partition(".")[0] in by_table for side in (join.many, join.one))
    )
    left_out = (_left_out(rows, catalog) for table in by_table for rows in catalog.entities[table].exclusions)
    return "\n".join([f"Metrics: {metrics}", *tables, *[f"Joins: {joins}"] * bool(joins), *left_out])


def _left_out(uncounted: Uncounted, catalog: Catalog) -> str:
    rows = uncounted.rows
    test = f"is {'|'.join(tame(str(value)) for value in rows.values)}" if rows.values else "is not blank"
    return (
        f"Left out by default: rows where {tame(rows.field)} {test}, from every query that has money in it. "
        f'"include": ["{tame(catalog.fields[rows.field].short)}"] counts them. '
        "A query of counts or dates alone keeps them, unless a filter drops them."
    )


def _metric(metric: Metric) -> str:
    plan = f" ({metric.scenario} for {metric.plans})" if metric.plans else ""
    means = f" ({metric.concept})" if metric.concept and metric.concept not in metric.name else ""
    return tame(metric.name + (plan or means))


def _definition(metric: Metric, catalog: Catalog) -> str:
    """Unless its name says it all, as for a column's sum or a line of the accounts."""
    formula = re.sub(r"\b\w+\.(?=[^\W\d])", "", metric.formula) if len(catalog.entities) == 1 else metric.formula
    is_of_the_books = catalog.books and set(metric.tables) <= set(catalog.books.tables.values())
    if is_of_the_books or metric.plans or re.fullmatch(rf"sum\((\w+\.)?{re.escape(metric.name)}\)", formula):
        return ""
    tests = ((each.field, each.op, each.than or "|".join(map(str, each.values))) for each in metric.filters)
    where = " and ".join(" ".join(test).strip() for test in tests)
    return f" = {tame(formula + f' where {where}' * bool(where), LONGEST_FORMULA)}"


def _table(entity: Entity, catalog: Catalog) -> str:
    time = catalog.fields.get(entity.time or "")
    dated = f", dated by {time.short} from {time.first} to {time.last}" if time and time.first else ""
    return f"Table {tame(entity.name)} ({entity.rows:,} rows{dated})"


def _field(field: Field, longest: int) -> str:
    """Values are listed only where all of them fit: a sample costs tokens, and the request's own are matched anyway."""
    values = "|".join(map(tame, field.values))
    if field.role == Role.CATEGORY and 0 < len(values) <= longest:
        return f"{tame(field.short)} [{values}]"
    kinds = {Role.TIME: " (date)", Role.MEASURE: " (number)"}
    return tame(field.short) + kinds.get(field.role, "")


def _matches(matches: Sequence[Match], search: str) -> Iterator[str]:
    for match in [match for match in matches if _is_likely(match, matches, search)][:MOST_MATCHES]:
        yield f'"{tame(match.phrase)}" {"is" if match.exact else "is nearly"} {match.field} = "{tame(match.value)}"'


def _is_likely(match: Match, matches: Sequence[Match], search: str) -> bool:
    """The word "in" is not the code IN. A near miss must be written as a name, and be no part of an exact one."""
    if match.exact:
        return len(match.value) > LONGEST_CODE or match.phrase == match.value
    words = set(match.phrase.split())
    is_explained = any(other.exact and words & set(other.phrase.split()) for other in matches)
    return not (is_explained or match.phrase.islower() or search.startswith(match.phrase))


def _documents(paths: Sequence[str]) -> Iterator[str]:
    if paths:
        yield "Documents: " + ", ".join(tame(Path(path).name) for path in paths[:MOST_DOCUMENTS])

"""A join that a query names. Rule: joins-never-multiply. It is used only if the data bears it out."""

from collections.abc import Sequence

from milliner.notes import basis, warning
from milliner.semantic.catalog import Field, Join
from milliner.semantic.compiler.binding.names import unknown
from milliner.semantic.compiler.binding.terms import DATES, ColumnTerm
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import JOINS, QueryRefused, Reword, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause, equal
from milliner.semantic.query import QueryJoin

LEAST_MATCHED = 0.5
"""Of the rows that have the key. Below this, the columns are not the same thing."""


def add_join(context: QueryContext, join: QueryJoin) -> None:
    many, one = _fields(context, join.many), _fields(context, join.one)
    if not many or len(many) != len(one) or many[0].table == one[0].table:
        raise QueryRefused(JOINS, "A join pairs columns of one table, `many`, with as many of another, `one`.")
    if unlike := [(a, b) for a, b in zip(many, one, strict=True) if (a.type in DATES) != (b.type in DATES)]:
        raise QueryRefused(JOINS, f"Only one of {unlike[0][0].name} and {unlike[0][1].name} holds dates.")
    near, far = (context.use_table(side[0].table) for side in (many, one))
    keys = listed([field.label for field in one])
    if repeats := _repeats(context, one):
        message = f"{keys} repeats in {far.label} ({repeats:,} of its values), so rows of {near.label} would be counted"
        raise QueryRefused(JOINS, f"{message} more than once. Add a column to the join, or group it in a stage first.")
    size, matched = _matches(context, many, one)
    if matched < max(size * LEAST_MATCHED, 1):
        raise QueryRefused(JOINS, f"Only {matched:,} of {size:,} rows of {near.label} match {far.label} on {keys}.")
    context.disclose(basis("join-named", f"Rows of {near.label} are matched to {far.label} on {keys}."))
    if matched < size:
        text = f"{size - matched:,} of {size:,} rows of {near.label} match none of the {far.label}."
        context.disclose(warning("unmatched-rows", text))
    also = tuple((a.name, b.name) for a, b in zip(many[1:], one[1:], strict=True))
    context.extend(joins=[Join(many=many[0].name, one=one[0].name, also=also)])


def _fields(context: QueryContext, names: Sequence[str]) -> list[Field]:
    fields = []
    for name in names:
        found = [
            meaning.field for meaning in context.names.meanings(name) if meaning.field and not meaning.field.groups
        ]
        if not found:
            raise unknown("field", name, list(context.catalog.fields))
        if len(found) > 1:
            raise Reword(JOINS, f'Say which table\'s "{name}" is meant.', name, [field.name for field in found])
        fields += found
    if len({field.table for field in fields}) > 1:
        raise QueryRefused(JOINS, f"One side of a join must be of one table, which {listed(names)} are not.")
    return fields


def _repeats(context: QueryContext, key: Sequence[Field]) -> int:
    scope = FromClause(context, key[0].table)
    columns = {f"key {n}": scope.column(ColumnTerm(field)) for n, field in enumerate(key)}
    filled = scope.select(columns, [sql.negated(sql.is_null(value)) for value in columns.values()])
    sizes = sql.grouped(list(columns), {"size": sql.count()}, sql.subquery(filled, "filled"))
    is_repeated = sql.compare("gt", sql.column("size"), sql.literal(1))
    return int(context.probe(sql.select({"repeats": sql.count()}, sql.subquery(sizes, "sizes"), [is_repeated]))[0][0])


def _matches(context: QueryContext, many: Sequence[Field], one: Sequence[Field]) -> tuple[int, int]:
    scope = FromClause(context, many[0].table)
    other = scope.nested(one[0].table)
    on = [equal(a, b, scope.column(ColumnTerm(a)), other.column(ColumnTerm(b))) for a, b in zip(many, one, strict=True)]
    scope.join(sql.table(other.entity.path, other.alias), sql.all_of(on))
    filled = [sql.negated(sql.is_null(scope.column(ColumnTerm(field)))) for field in many]
    columns = {"size": sql.count(), "matched": sql.count(other.column(ColumnTerm(one[0])))}
    [(size, matched)] = context.probe(scope.select(columns, filled))
    return size, matched

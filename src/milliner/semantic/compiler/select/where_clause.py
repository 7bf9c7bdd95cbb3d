"""The WHERE clause: a query's filters on a table's own rows, its lookups, and the rows that point at it."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from milliner.notes import basis
from milliner.semantic.catalog import Entity, Uncounted
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.routes import Path
from milliner.semantic.compiler.binding.terms import Attribute, ColumnTerm, Condition, attribute_of
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.population import marked_rows
from milliner.semantic.compiler.refusals import ASK, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.predicates import EXCLUSIONS, opposite
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.formulas import TODAY
from milliner.semantic.query import Filter, Related


def restrict(scope: FromClause, conditions: Sequence[Condition], related: Sequence[Related] = ()) -> list[Sql]:
    return [*_tests(scope, conditions), *(_related(scope, other) for other in related)]


def bind_filters(context: QueryContext, filters: Sequence[Filter], table: str) -> list[Condition]:
    return [Condition(context.names.scaled(wanted.field, table), wanted) for wanted in filters]


def bind_definition(context: QueryContext, filters: Sequence[Filter], table: str) -> list[Condition]:
    return [Condition(context.names.attribute(wanted.field, table), wanted, defined=True) for wanted in filters]


def left_out_under(
    context: QueryContext, table: str, conditions: Sequence[Condition], dimensions: Sequence[Attribute] = ()
) -> tuple[Uncounted, ...]:
    """The marked rows that the query leaves out, apart from those that these ask for."""
    if not (marked := marked_rows(context.catalog, context.routes, table)):
        return ()
    sides = (side.attribute for condition in conditions for side in row_expressions.sides_of(context, condition, table))
    return context.population.left_out(marked, {c.field.name for one in (*dimensions, *sides) for c in one.columns})


def keeping_out(context: QueryContext, marked: Sequence[Uncounted], table: str) -> list[Condition]:
    return bind_definition(context, [opposite(uncounted.rows) for uncounted in marked], table)


def named_totals(context: QueryContext, entity: Entity, conditions: Sequence[Condition]) -> tuple[list[str], list[str]]:
    """The report lines that `is` filters name: those that are its own totals, and the others."""
    naming = [c for c in conditions if c.filter.op == "is" and c.is_on(entity.line) and not c.filter.than]
    if not entity.total_flag or not naming:
        return [], []
    scope, attribute = FromClause(context, entity.name), naming[0].attribute
    named = row_expressions.held_values(context, attribute, naming[0].filter)
    line = row_expressions.value(scope, attribute.term)
    statement = scope.select({"line": line}, [sql.one_of(line, map(sql.literal, named)), _is_ordinary(scope)])
    ordinary = {found for (found,) in context.probe(statement.distinct(copy=False))}
    return [name for name in named if name not in ordinary], [name for name in named if name in ordinary]


def without_totals(scope: FromClause, conditions: Sequence[Condition] = ()) -> list[Sql]:
    """A report's own total lines count only when they are asked for by name."""
    entity = scope.entity
    if not entity.total_flag:
        return []
    totals, _ = named_totals(scope.context, entity, conditions)
    if not totals or not entity.line:
        return [_is_ordinary(scope)]
    line = scope.column(ColumnTerm(scope.context.catalog.fields[entity.line]))
    return [sql.any_of([_is_ordinary(scope), sql.one_of(line, map(sql.literal, totals))])]


def _is_ordinary(scope: FromClause) -> Sql:
    return sql.negated(sql.or_else(sql.column(str(scope.entity.total_flag), scope.alias), sql.literal(False)))


def _tests(scope: FromClause, conditions: Sequence[Condition]) -> list[Sql]:
    """Rule: joins-never-multiply. Filters on a table of many rows are one EXISTS, so they hold for the same row."""
    tests = without_totals(scope, conditions)
    crossings: dict[object, Path] = {}
    beyond: dict[object, list[Condition]] = {}
    for condition in conditions:
        crossing = _first_crossing(scope, condition)
        if condition.filter.alternatives:
            tests.append(_either(scope, condition))
        elif crossing:
            key = tuple(hop.join for hop in crossing)
            crossings[key] = crossing
            _disclose_exclusion(scope, crossing, condition)
            beyond.setdefault(key, []).append(_past(crossing, condition))
        else:
            tests.append(row_expressions.meets(scope, condition))
    return tests + [_exists(scope, crossings[key], beyond[key]) for key in crossings]


def _either(scope: FromClause, condition: Condition) -> Sql:
    """An alternative on a table of many rows holds if any of them meets it."""

    def holds(side: Condition) -> Sql:
        crossing = _first_crossing(scope, side)
        return _exists(scope, crossing, [_past(crossing, side)]) if crossing else row_expressions.meets(scope, side)

    return sql.any_of(map(holds, row_expressions.sides_of(scope.context, condition, scope.entity.name)))


def crosses(scope: FromClause, conditions: Sequence[Condition]) -> bool:
    """Whether any of them is on a table of many rows."""
    return any(_first_crossing(scope, condition) for condition in conditions)


def _first_crossing(scope: FromClause, condition: Condition) -> Path:
    for column in (column for column in condition.attribute.columns if column not in scope.outer):
        path = scope.path(column)
        for position, hop in enumerate(path):
            if hop.many:
                return path[: position + 1]
    return ()


def _disclose_exclusion(scope: FromClause, crossing: Path, condition: Condition) -> None:
    if condition.filter.op in EXCLUSIONS:
        many = scope.context.catalog.entities[crossing[-1].far.table].label
        scope.context.disclose(
            basis(
                "filter-on-related-rows",
                f"A row of {scope.entity.label} is kept if any of its {many} passes the exclusion on "
                f"{condition.attribute.label}, even if others do not.",
            )
        )


def _past(crossing: Path, condition: Condition) -> Condition:
    """The condition as the far side sees it, once the join that it asked for has been taken."""
    term = condition.attribute.term
    if isinstance(term, ColumnTerm) and any(hop.join == term.via for hop in crossing):
        return replace(condition, attribute=attribute_of(ColumnTerm(term.field)))
    return condition


def _within(scope: FromClause, table: str, conditions: Sequence[Condition]) -> FromClause:
    """A test that sets a related row against the outer one, as the days between their dates do, reads both."""
    context, inner = scope.context, scope.nested(table)
    inner.outer = dict(scope.outer)
    for side in (side for condition in conditions for side in row_expressions.sides_of(context, condition, table)):
        columns, than = side.attribute.columns, side.filter.than
        if than and than != TODAY.text and row_expressions.is_of_one_row(context, than):
            columns = columns + context.names.attribute(than, table).columns
        held = [column for column in columns if context.routes.looks_up(scope.entity.name, column)]
        if len(held) < len(columns):
            inner.outer |= {column: scope for column in held if not context.routes.looks_up(table, column)}
    return inner


def _exists(scope: FromClause, path: Path, conditions: Sequence[Condition]) -> Sql:
    """Whether the path leads to any row that meets the conditions."""
    steps = next((position for position, hop in enumerate(path) if hop.many), len(path) - 1)
    hop, rest = path[steps], path[steps + 1 :]
    inner = _within(scope, hop.far.table, conditions)
    scope.context.use_field(hop.far, as_key=True)
    link = scope.link(path[: steps + 1], inner.alias)
    tests = [_exists(inner, rest, conditions)] if rest else _tests(inner, conditions)
    shared = marked_rows(scope.context.catalog, scope.context.routes, scope.entity.name)
    tests += _in_population(inner, conditions, shared)
    return exp.Exists(this=inner.select({"found": sql.literal(1)}, [link, *tests]))


def _in_population(inner: FromClause, conditions: Sequence[Condition], shared: Sequence[Uncounted] = ()) -> list[Sql]:
    """An order's own lines are cancelled with it, so the marks that they share are left to the outer row."""
    context, table = inner.context, inner.entity.name
    marked = [uncounted for uncounted in left_out_under(context, table, conditions) if uncounted not in shared]
    return [row_expressions.meets(inner, condition) for condition in keeping_out(context, marked, table)]


def _related(scope: FromClause, related: Related) -> Sql:
    context = scope.context
    name, via = context.names.split_via(related.table)
    entity = context.entity(name)
    conditions = bind_filters(context, related_filters(entity, related), entity.name)
    if related.of:
        return _of_the_same_member(scope, entity.name, related, conditions)
    path = context.routes.path(scope.entity.name, entity.name, via, related.table)
    if not path or (conditions and not related.exists and not any(hop.backward for hop in path)):
        raise QueryRefused(
            ASK,
            f'Each row of {scope.entity.label} has just one row of {entity.label}, so "has" would test only that one. '
            'Use a filter instead, or name in "of" the member, such as a customer, whose rows are to be tested.',
        )
    found = _exists(scope, path, conditions)
    return found if related.exists else sql.negated(found)


def _of_the_same_member(scope: FromClause, table: str, related: Related, conditions: Sequence[Condition]) -> Sql:
    """A row that names no member is left out either way, as nothing is known of its other rows."""
    context = scope.context
    home = member_home(context, str(related.of), table)
    inner = _within(scope, home, conditions)

    def member(side: FromClause) -> Sql:
        attribute = side.context.names.attribute(str(related.of), side.entity.name)
        return row_expressions.identity(side, attribute.key or attribute.term)

    tests = [sql.compare("is", member(scope), member(inner))]
    if home == table:
        tests += _tests(inner, conditions)
    else:
        tests += [*without_totals(inner), _related(inner, related.model_copy(update={"of": None, "exists": True}))]
    tests += _in_population(inner, conditions)
    found = exp.Exists(this=inner.select({"found": sql.literal(1)}, tests))
    return found if related.exists else sql.all_of([sql.negated(sql.is_null(member(scope))), sql.negated(found)])


def member_home(context: QueryContext, member: str, table: str) -> str:
    """The table whose rows each have one member: the given one if it can, or else the member's own."""
    column = context.names.attribute(member, table).columns[0]
    return table if context.routes.looks_up(table, column) else column.field.table


def related_filters(entity: Entity, related: Related) -> tuple[Filter, ...]:
    if not related.period:
        return related.filters
    if not entity.time:
        raise QueryRefused(ASK, f"The {entity.label} have no date, so they cannot be limited to {related.period}.")
    return (*related.filters, Filter(field=entity.time, values=(related.period,)))

"""From a statement's tree to SQL that a person can follow: one named step after another."""

from collections.abc import Callable, Mapping

from sqlglot import exp

from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql
from milliner.sources.tables import Dialect

NamedTable = Callable[[set[str]], Sql]
"""Makes the rows of a table that exists only in the statement, given the names of the columns that are used."""


def step_name(name: str, kind: str) -> str:
    """No source has a table with such a name. One that did would be hidden by it, even from a row filter."""
    return f"{name} ({kind})"


def render(statement: exp.Select, dialect: Dialect, named: Mapping[str, NamedTable]) -> str:
    """Rule: sources-are-read-only. A SELECT is the only statement that the compiler can build. The tree is used up."""
    steps: dict[str, Sql] = {}
    for name, rows in reversed(_needed(statement, named)):
        _hoist(rows, steps)
        steps[name] = rows
    _hoist(statement, steps)
    if steps:
        tables = [
            exp.CTE(this=rows, alias=exp.TableAlias(this=exp.to_identifier(name, True))) for name, rows in steps.items()
        ]
        statement.set("with_", exp.With(expressions=tables))
    return statement.sql(dialect=dialect, pretty=True, copy=False)


def _needed(statement: exp.Select, named: Mapping[str, NamedTable]) -> list[tuple[str, Sql]]:
    """The last first, since each may read those that were made before it."""
    if not named:
        return []
    found: list[tuple[str, Sql]] = []
    tables, columns = _names_in(statement)
    for name in reversed(list(named)):
        if name in tables:
            found.append((name, rows := named[name](columns)))
            tables, columns = (known | more for known, more in zip((tables, columns), _names_in(rows), strict=True))
    return found


def _names_in(statement: Sql) -> tuple[set[str], set[str]]:
    nodes = list(statement.find_all(exp.Table, exp.Column))
    return {n.name for n in nodes if isinstance(n, exp.Table)}, {n.name for n in nodes if isinstance(n, exp.Column)}


def _hoist(statement: Sql, steps: dict[str, Sql]) -> None:
    """Take each subquery out of the FROM clauses, innermost first."""
    if isinstance(statement, exp.Union):
        for part in list(statement.flatten(unnest=False)):
            _hoist(part, steps)
        return
    for clause in (statement.args.get("from_"), *(statement.args.get("joins") or ())):
        if clause and isinstance(source := clause.this, exp.Subquery):
            _hoist(source.this, steps)
            name = step_name(source.alias, str(len(steps) + 1))
            steps[name] = source.this
            is_referred_to = bool(statement.args.get("joins"))
            clause.set("this", sql.table((name,), source.alias if is_referred_to else name))

"""Finds the columns from which a hidden amount can be worked out, such as revenue and a stored profit for cost."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, permutations
from math import isclose, prod

from milliner.semantic.access.columns import lost_metrics
from milliner.semantic.catalog import Catalog, Field, Role
from milliner.semantic.inference.profiles import NUMBERS
from milliner.sources.statements import Statements
from milliner.sources.tables import Data

Identity = frozenset[str]
"""Fields of which any one follows from the rest."""
Row = Mapping[str, float]
Case = tuple[float, ...]
Formula = Callable[..., float]

ROWS_SAMPLED, ROWS_PROBED, FIRST_CASES, FEWEST_ROWS = 200, 3, 10, 2
LEAST_SHARE, MOST_BY_CHANCE = 0.8, 0.9
MOST_COLUMNS_FOR_THREE_TERMS = 24
HALF_A_CENT, NEARLY = 0.0051, 0.02
FORMULAS: Mapping[int, Sequence[Formula]] = {
    1: (lambda a: a, lambda a: a / 12, lambda a: a / 52, lambda a: a / 100, lambda a: a / 1000),
    2: (
        lambda a, b: a + b,
        lambda a, b: a - b,
        lambda a, b: a * b,
        lambda a, b: a / b,
        lambda a, b: 100 * a / b,
        lambda a, b: (a - b) / a,
        lambda a, b: 100 * (a - b) / a,
        lambda a, b: (a - b) / b,
        lambda a, b: 100 * (a - b) / b,
        lambda a, b: a * (1 - b),
        lambda a, b: a * (1 + b),
    ),
    3: (
        lambda a, b, c: a + b + c,
        lambda a, b, c: a + b - c,
        lambda a, b, c: a * b - c,
        lambda a, b, c: a * b + c,
        lambda a, b, c: a * (b - c),
        lambda a, b, c: a * b * (1 - c),
    ),
}


def revealing_fields(hidden: Collection[str], catalog: Catalog, data: Data) -> set[str]:
    """Enough further fields that no chain of identities leads from what is left to a hidden one."""
    tables = {catalog.fields[name].table for name in hidden if _is_amount(catalog.fields[name])}
    tables |= {_table(join.many) for join in catalog.joins if _table(join.one) in tables}
    samples = [_sample(table, catalog, data) for table in tables]
    identities = {found for rows in samples for found in (*_identities(rows), *_running_totals(rows, hidden))}
    ordered, more = sorted(identities, key=lambda identity: (len(identity), sorted(identity))), set[str]()
    while inputs := _inputs_of_any(hidden, {*hidden, *more}, ordered):
        more.add(min(inputs, key=lambda name: _worth(name, catalog)))
    return more


def _inputs_of_any(hidden: Collection[str], unknown: set[str], identities: Sequence[Identity]) -> set[str]:
    """The visible fields from which some hidden one follows, if one does."""
    derived: dict[str, set[str]] = {}
    while solvable := [identity for identity in identities if len(identity & unknown) == 1]:
        [name] = solvable[0] & unknown
        derived[name] = {field for other in solvable[0] - {name} for field in derived.get(other, {other})}
        if name in hidden:
            return derived[name]
        unknown = unknown - {name}
    return set()


def _worth(name: str, catalog: Catalog) -> tuple[bool, bool, int]:
    """Revenue is given up last, then counts. Of the rest, a column that was worked out stands to the right."""
    revenue, field = catalog.concept("revenue"), catalog.fields[name]
    is_revenue = revenue is not None and revenue.name in lost_metrics({name}, catalog.entities, catalog)
    return is_revenue, field.unit.kind == "count", -list(catalog.fields).index(name)


def _sample(table: str, catalog: Catalog, data: Data) -> list[Row]:
    """Its first rows, with the amounts of the tables that it looks up, such as a product's unit cost."""
    entity = catalog.entities[table]
    sql = Statements(data.connections[entity.connection])
    cells = {field.name: f"t.{sql.name(field.column)}" for field in catalog.fields_of(table) if _is_amount(field)}
    source = f"(SELECT * FROM {sql.name(*entity.path)} LIMIT {ROWS_SAMPLED}) AS t"
    for place, join in enumerate(j for j in catalog.joins if _table(j.many) == table != _table(j.one)):
        many, one = catalog.fields[join.many], catalog.fields[join.one]
        amounts = [field for field in catalog.fields_of(one.table) if _is_amount(field) and join.determines is None]
        if amounts and many.column and one.column:
            cells |= {field.name: f"j{place}.{sql.name(field.column)}" for field in amounts}
            source += f" LEFT JOIN {sql.name(*catalog.entities[one.table].path)} AS j{place}"
            source += f" ON t.{sql.name(many.column)} = j{place}.{sql.name(one.column)}"
    rows = sql.select(f"SELECT {', '.join(cells.values())} FROM {source}") if cells else []
    return [{name: float(cell) for name, cell in zip(cells, row, strict=True) if cell} for row in rows]


def _identities(rows: Sequence[Row]) -> Iterator[Identity]:
    """Each is guessed from one full row and tested on the others. Blanks and zeros fit anything, so do not count."""
    errors = {name: _rounding_error([row[name] for row in rows if name in row]) for name in set().union(*rows)}
    probes = sorted(rows, key=lambda row: (-len(row), -len(set(row.values())), -prod(map(abs, row.values()))))
    for formula, names in {guess for probe in probes[:ROWS_PROBED] for guess in _guesses(probe)}:
        equation = _Equation(formula, [errors[name] for name in names])
        if identity := _tested(equation, names, rows):
            yield identity


def _guesses(row: Row) -> Iterator[tuple[Formula, tuple[str, ...]]]:
    """Formulas that nearly fit, each with the name of its result and then of its terms."""
    names = sorted(row, key=lambda name: abs(row[name]))
    sizes = [abs(row[name]) for name in names]
    for count, formulas in FORMULAS.items():
        for terms in permutations(names, count) if count < 3 or len(names) <= MOST_COLUMNS_FOR_THREE_TERMS else ():
            for formula in formulas:
                size = abs(formula(*(row[term] for term in terms)))
                margin = size * NEARLY + HALF_A_CENT
                near = names[bisect_left(sizes, size - margin) : bisect_right(sizes, size + margin)]
                yield from ((formula, (name, *terms)) for name in near if name not in terms)


@dataclass(frozen=True)
class _Equation:
    formula: Formula
    errors: Sequence[float]
    """How far rounding may have moved its result, and each of its terms."""

    def fits(self, case: Case) -> bool:
        """Signs apart."""
        result, *terms = case
        exact = self.formula(*terms)
        nudged = ([*terms[:at], terms[at] + error, *terms[at + 1 :]] for at, error in enumerate(self.errors[1:]))
        slack = self.errors[0] + sum(abs(self.formula(*each) - exact) for each in nudged)
        return isclose(abs(result), abs(exact), abs_tol=slack)

    def fitting(self, cases: Sequence[Case]) -> int:
        return sum(map(self.fits, cases))


def _tested(equation: _Equation, names: Sequence[str], rows: Sequence[Row]) -> Identity | None:
    """Each column must matter, but one that never varies can be guessed."""
    full = (tuple(map(row.__getitem__, names)) for row in rows if all(name in row for name in names))
    first = list(islice(full, FIRST_CASES))
    if 2 * equation.fitting(first) < len(first):
        return None
    cases = list(dict.fromkeys((*first, *full)))
    if (fitting := equation.fitting(cases)) < max(LEAST_SHARE * len(cases), min(FEWEST_ROWS, len(rows))):
        return None
    varying = [place for place in range(len(names)) if len(cases) == 1 or len({case[place] for case in cases}) > 1]
    if len(cases) > 1 and any(equation.fitting(_shifted(cases, place)) > MOST_BY_CHANCE * fitting for place in varying):
        return None
    return frozenset(names[place] for place in varying) if len(varying) > 1 else None


def _shifted(cases: Sequence[Case], place: int) -> list[Case]:
    """With one column moved down a row."""
    return [(*case[:place], cases[row - 1][place], *case[place + 1 :]) for row, case in enumerate(cases)]


def _running_totals(rows: Sequence[Row], hidden: Collection[str]) -> Iterator[Identity]:
    """A balance gives away each amount as the step from the row before. The amounts alone give no balance."""
    for amount, balance in permutations({name for row in rows for name in row}, 2):
        for ordered in (rows, rows[::-1]) if balance not in hidden else ():
            steps = [(a, b) for a, b in pairwise(ordered) if amount in b and balance in a and balance in b]
            fitting = sum(isclose(abs(b[amount]), abs(b[balance] - a[balance]), abs_tol=HALF_A_CENT) for a, b in steps)
            if fitting >= max(LEAST_SHARE * len(steps), FEWEST_ROWS):
                yield frozenset((amount, balance))


def _rounding_error(values: Sequence[float]) -> float:
    """Half of its last decimal place. Small whole numbers are counts, and exact."""
    largest = max(map(abs, values))
    if all(value.is_integer() for value in values):
        return 0.5 if largest >= 100 else 0
    fewest = 1 if largest > 1 else 2
    return next((0.51 / 10.0**n for n in range(fewest, 6) if all(round(value, n) == value for value in values)), 1e-6)


def _is_amount(field: Field) -> bool:
    return bool(field.column) and field.type in NUMBERS and field.role not in (Role.KEY, Role.TIME)


def _table(field: str) -> str:
    return field.partition(".")[0]

"""What each column of a table holds, from two statements, or three for a large table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from milliner.sources.statements import Statements, union
from milliner.sources.tables import Column, ColumnType, Table

FEW_VALUES = 200
FEW_DATES = 400
SAMPLE_ROWS = 50_000
DATES = (ColumnType.DATE, ColumnType.TIMESTAMP)
NUMBERS = (ColumnType.INTEGER, ColumnType.DECIMAL)
_REPEATS_IN_SAMPLE = 5


@dataclass
class Profile:
    filled: int = 0
    low: Any = None
    high: Any = None
    distinct: int | None = None
    unique: bool = False
    """No value repeats or is blank; in a large table, among the sampled rows."""
    variants: bool = False
    width: int = 0
    values: list[str] = field(default_factory=list)


def profile_table(
    table: Table, columns: Sequence[Column], counted: Sequence[Column], sql: Statements
) -> dict[str, Profile]:
    """The range of each of `columns`, and the distinct values of those that are also `counted`."""
    profiles = {column.name: Profile() for column in table.columns}
    source = sql.name(*(table.path or (table.name,)))
    if table.rows and columns:
        _read_ranges(source, columns, profiles, sql)
    if table.rows and counted:
        _read_values(_sampled_cells(source, counted, sql), counted, profiles, sql)
        for column in counted:
            profiles[column.name].unique = profiles[column.name].distinct == min(table.rows, SAMPLE_ROWS)
    if table.rows > SAMPLE_ROWS:
        _complete(source, counted, profiles, sql)
    return profiles


def _read_ranges(source: str, columns: Sequence[Column], profiles: dict[str, Profile], sql: Statements) -> None:
    row = iter(sql.select(f"SELECT {', '.join(_range_of(column, sql) for column in columns)} FROM {source}")[0])
    for column in columns:
        profile = profiles[column.name]
        profile.filled = next(row)
        if column.type in DATES + NUMBERS:
            profile.low, profile.high = _plain(next(row)), _plain(next(row))


def _range_of(column: Column, sql: Statements) -> str:
    name = sql.name(column.name)
    return f"COUNT({name}), MIN({name}), MAX({name})" if column.type in DATES + NUMBERS else f"COUNT({name})"


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.date()
    return value if isinstance(value, date | int | float) or value is None else float(value)


def _sampled_cells(source: str, columns: Sequence[Column], sql: Statements) -> str:
    """One grouping over every cell is several times quicker than one for each column of a small, wide table."""
    cells = ", ".join(f"{sql.as_text(_cell(column, sql))} AS c{n}" for n, column in enumerate(columns))
    cases = " ".join(f"WHEN {n} THEN c{n}" for n in range(len(columns)))
    numbers = union(f"SELECT {n} AS n" for n in range(len(columns)))
    sample = f"(SELECT {cells} FROM {source} LIMIT {SAMPLE_ROWS}) sampled"
    return f"SELECT DISTINCT n, CASE n {cases} END AS v FROM {sample} CROSS JOIN ({numbers}) numbers"


def _complete(source: str, columns: Sequence[Column], profiles: dict[str, Profile], sql: Statements) -> None:
    """Count again, over the whole table, the columns that repeat in the sample; the rest stay unknown."""
    repeating = [c for c in columns if (profiles[c.name].distinct or 0) * _REPEATS_IN_SAMPLE <= SAMPLE_ROWS]
    few = [c for c in repeating if 0 < len(profiles[c.name].values) <= FEW_VALUES and c.type not in DATES]
    few = few if _go_together(source, few, sql) else []
    for column in columns:
        profiles[column.name].distinct, profiles[column.name].values = None, []
    _find_variants(source, [c for c in columns if c not in repeating and c.type == ColumnType.TEXT], profiles, sql)
    for group, rows in ((few, "milliner_kinds"), ([c for c in repeating if c not in few], source)):
        cells = union(
            f"SELECT {n} AS n, {sql.as_text('c')} AS v FROM (SELECT DISTINCT {_cell(c, sql)} AS c FROM {rows}) d{n}"
            for n, c in enumerate(group)
        )
        kinds = f"WITH milliner_kinds AS ({_combinations(source, few, sql)}) " if group is few else ""
        if group:
            _read_values(kinds + cells, group, profiles, sql)


def _go_together(source: str, columns: Sequence[Column], sql: Statements) -> bool:
    """Columns with few combinations, such as an account and its type, are read in one pass rather than one each."""
    if len(columns) <= 2 or sql.dialect != "duckdb":
        return False
    sample = f"(SELECT * FROM {source} LIMIT {SAMPLE_ROWS}) sampled"
    [(count,)] = sql.select(f"SELECT COUNT(*) FROM ({_combinations(sample, columns, sql)}) kinds")
    return bool(count * _REPEATS_IN_SAMPLE <= SAMPLE_ROWS)


def _combinations(source: str, columns: Sequence[Column], sql: Statements) -> str:
    return f"SELECT DISTINCT {', '.join(sql.name(column.name) for column in columns)} FROM {source}"


def _find_variants(source: str, columns: Sequence[Column], profiles: dict[str, Profile], sql: Statements) -> None:
    """Whether some values differ only in case or spaces. A column that never repeats in the sample is of ids."""
    for column in columns:
        if not (profile := profiles[column.name]).variants and not profile.unique:
            values = f"(SELECT DISTINCT {_cell(column, sql)} AS v FROM {source}) spellings"
            [(spelt, folded)] = sql.select(f"SELECT COUNT(v), COUNT(DISTINCT LOWER(TRIM(v))) FROM {values}")
            profile.variants = folded < spelt


def _cell(column: Column, sql: Statements) -> str:
    name = sql.name(column.name)
    if column.type in DATES:
        return f"CAST({name} AS DATE)"
    return sql.as_text(name) if column.type == ColumnType.TEXT else name


def _read_values(cells: str, columns: Sequence[Column], profiles: dict[str, Profile], sql: Statements) -> None:
    dates = ", ".join(["-1", *(str(n) for n, column in enumerate(columns) if column.type in DATES)])
    rows = sql.select(
        f"WITH milliner_cells AS ({cells}) SELECT s.n, s.spelt, s.folded, s.width, c.v FROM "
        "(SELECT n, COUNT(v) AS spelt, COUNT(DISTINCT LOWER(TRIM(v))) AS folded, MAX(LENGTH(v)) AS width "
        "FROM milliner_cells GROUP BY n) s LEFT JOIN milliner_cells c "
        f"ON c.n = CASE WHEN s.spelt <= CASE WHEN s.n IN ({dates}) THEN {FEW_DATES} ELSE {FEW_VALUES} END THEN s.n END"
    )
    for number, spelt, folded, width, value in rows:
        profile = profiles[columns[number].name]
        profile.distinct, profile.variants, profile.width = spelt, folded < spelt, width or 0
        if value is not None:
            profile.values.append(value)

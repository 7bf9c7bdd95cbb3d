"""Parquet and DuckDB files, which are queried where they lie and never copied."""

import re
from dataclasses import replace
from pathlib import Path

from milliner.sources.files import limits
from milliner.sources.files.date_columns import names_date, names_moment
from milliner.sources.files.drafts import Conventions, TableDraft, TextColumn
from milliner.sources.tables import Column, ColumnType, ForeignKey, ReadOptions
from milliner.sources.workspace import Workspace, identifier

# DuckDB's name for a type, our type, and how a column of it is read. Any other type is read as text.
_TYPES = (
    (r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER", ColumnType.INTEGER, "{0}"),
    (r"DECIMAL\(\d+,(\d+)\)", ColumnType.DECIMAL, "{0}::DECIMAL(38, {1})"),
    (r"FLOAT", ColumnType.DECIMAL, "if(isfinite({0}), {0}::VARCHAR::DOUBLE, NULL)"),
    (r"DOUBLE", ColumnType.DECIMAL, "if(isfinite({0}), {0}, NULL)"),
    (r"DATE", ColumnType.DATE, "{0}"),
    (r"TIMESTAMP.*(?<!\])", ColumnType.TIMESTAMP, "{0}::TIMESTAMP"),
    (r"BOOLEAN", ColumnType.BOOLEAN, "{0}"),
)


def read_parquet(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
    source = workspace.open_in_place(str(path.resolve()), attach=False)
    return [_view(workspace, source, "file_row_number", path.stem, origin, options)]


def read_duckdb(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
    """Its tables only: a view in the file could read from anywhere. Rule: sources-are-read-only."""
    database = workspace.open_in_place(str(path.resolve()), attach=True)
    tables = workspace.run("SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = ?", [database])
    constraints = workspace.run(
        "SELECT schema_name, table_name, constraint_type, constraint_column_names, referenced_table, "
        "referenced_column_names FROM duckdb_constraints() WHERE database_name = ?",
        [database],
    )
    keys = {
        (schema, table): tuple(columns) for schema, table, kind, columns, *_ in constraints if kind == "PRIMARY KEY"
    }
    links: dict[tuple[str, str], list[ForeignKey]] = {}
    for schema, table, kind, columns, target, referred in constraints:
        if kind == "FOREIGN KEY" and len(columns) == 1:
            link = ForeignKey(column=columns[0], table=target, references=referred[0])
            links.setdefault((schema, table), []).append(link)
    drafts = []
    for schema, table in sorted(tables):
        source = f"{database}.{identifier(schema)}.{identifier(table)}"
        draft = _view(workspace, source, "rowid", table, f"{origin}, table {table}", options)
        primary, foreign = keys.get((schema, table), ()), tuple(links.get((schema, table), ()))
        drafts.append(replace(draft, from_database=True, primary_key=primary, foreign_keys=foreign))
    return drafts


def _view(workspace: Workspace, source: str, index: str, name: str, origin: str, options: ReadOptions) -> TableDraft:
    described = workspace.run(f"DESCRIBE FROM {source}")
    limits.refuse_past(limits.COLUMNS, len(described), "columns", origin)
    read = [_field(position, column, kind) for position, (column, kind, *_) in enumerate(described)]
    cells = ", ".join(f"{sql} AS {field.cell}" for field, sql in read)
    relation = f"(SELECT {index} + 1 AS row_number, {cells} FROM {source})"
    conventions = Conventions(options, usual_mark=".")
    return TableDraft(name, origin, relation, tuple(field for field, _ in read), conventions, in_place=True)


def _field(position: int, name: str, stored: str) -> tuple[TextColumn, str]:
    for form, kind, sql in _TYPES:
        may_be_dates = kind is ColumnType.INTEGER and (names_date(name) or names_moment(name))
        if (found := re.fullmatch(form, stored)) and not may_be_dates:
            column = Column(name=name, type=kind, zoned="ZONE" in stored or "TZ" in stored)
            return TextColumn(name, position, typed=column), sql.format(identifier(name), *found.groups())
    return TextColumn(name, position), f"nullif(trim({identifier(name)}::VARCHAR), '')"

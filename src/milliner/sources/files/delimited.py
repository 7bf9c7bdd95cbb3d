"""CSV and its relatives: any usual encoding and separator."""

import csv
import glob
import io
import itertools
import mmap
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb

from milliner.errors import InvalidInput
from milliner.sources.files import limits
from milliner.sources.files.drafts import Conventions, TableDraft
from milliner.sources.files.layout.cells import is_figure
from milliner.sources.files.layout.headers import HEAD_ROWS
from milliner.sources.files.layout.tables import find_tables
from milliner.sources.files.numbers import POINT
from milliner.sources.files.sheets import Sheet, stage_query, stage_rows
from milliner.sources.tables import ReadOptions
from milliner.sources.text import decode
from milliner.sources.workspace import Workspace, literal

_SEPARATORS = "\t;|,"
_READ_BY_DUCKDB = ("ascii", "utf-8", "utf-8-sig")
_SAMPLE_BYTES = 256_000
_SAMPLE_ROWS = 200
_LONGEST_HEADER, _MOST_TITLES = 8_000, 4
_AGREEING_SHARE = 0.7
_LONGEST_CELL = 2 * limits.MEGABYTE
_PADDING_TABS = re.compile(r"\t+(?=[,;])")
_POINT_AMOUNT = re.compile(r",-?\d+\.\d\d,")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False
    """A space follows each separator, even before a quote."""

    def rows(self, text: str, strict: bool = False) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded, strict=strict)

    def widths(self, text: str) -> list[int]:
        return [len(row) for row in itertools.islice(self.rows(text), _SAMPLE_ROWS) if row]


def read_delimited(
    workspace: Workspace, path: Path, origin: str, options: ReadOptions, encoding: str | None
) -> list[TableDraft]:
    limits.refuse_past(limits.COPIED_BYTES, path.stat().st_size, "bytes", origin)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    staged = _stage_large(workspace, path, origin, encoding) or _stage_decoded(workspace, path, origin, encoding)
    sheet, dialect, encoding = staged
    usual_mark = POINT if dialect.separator == "," and sheet.width > 1 else None
    blank = TableDraft(path.stem, origin, sheet.table, (), Conventions(options, usual_mark), encoding=encoding)
    return find_tables(sheet, blank)


def _dialect(text: str) -> Dialect:
    """The separator that splits the most lines into the same number of cells."""
    sample = _PADDING_TABS.sub("", text[:_SAMPLE_BYTES])
    agreeing = {separator: _agreeing_lines(sample, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=agreeing.__getitem__) if any(agreeing.values()) else ","
    return Dialect(best, padded=bool(re.search(re.escape(best) + ' +"[^"]', sample)))


def _agreeing_lines(text: str, separator: str) -> int:
    """A comma between digits may be a decimal mark, unless a line without any such has as many cells."""
    unsplit = text if _POINT_AMOUNT.search(text) else _DECIMAL_COMMA.sub(".", text)
    written, merged = (Dialect(separator).widths(each) for each in (text, unsplit))
    sure = {width for width, other in zip(written, merged, strict=False) if width == other}
    counts = Counter(merged) | Counter(width for width in written if width in sure)
    return max((count for width, count in counts.items() if width > 1), default=0)


def _stage_large(
    workspace: Workspace, path: Path, origin: str, encoding: str | None
) -> tuple[Sheet, Dialect, str] | None:
    """Let DuckDB read a large, regular UTF-8 file by itself. None for any other."""
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
    decoded = decode(start.rpartition(b"\n")[0], encoding) if len(start) == _SAMPLE_BYTES else None
    if not decoded or decoded.encoding not in _READ_BY_DUCKDB or (dialect := _dialect(decoded.text)).padded:
        return None
    if _has_second_table(path, decoded.text, dialect):
        return None
    width = max(dialect.widths(decoded.text), default=1)
    limits.refuse_past(limits.COLUMNS, width, "columns", origin)
    columns = ", ".join(f"c{position}: 'VARCHAR'" for position in range(width))
    source = (
        f"(FROM read_csv({literal(glob.escape(str(path.resolve())))}, columns = {{{columns}}}, "
        f"delim = {literal(dialect.separator)}, quote = '\"', escape = '\"', auto_detect = false, header = false, "
        "null_padding = true, parallel = false, strict_mode = true, hive_partitioning = false))"
    )
    try:
        blank_lines = [number for number, row in enumerate(_head(decoded.text, dialect), 1) if not row]
        return stage_query(workspace, source, width, blank_lines), dialect, "utf-8"
    except duckdb.InvalidInputException:
        return None


def _head(text: str, dialect: Dialect) -> list[list[str]]:
    return list(itertools.islice(dialect.rows(text), HEAD_ROWS))


def _has_second_table(path: Path, start: str, dialect: Dialect) -> bool:
    """DuckDB skips blank lines, so it would not show that one lies further down, where another table may begin."""
    head = sum(map(len, start.encode().splitlines(keepends=True)[: len(_head(start, dialect))]))
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        blank_line, place = b"\n\r\n" if "\r\n" in start else b"\n\n", max(head - 2, 0)
        while (place := content.find(blank_line, place + 1)) >= 0:
            lines = (
                content[place : place + _LONGEST_HEADER].decode(errors="replace").strip().splitlines()[:_MOST_TITLES]
            )
            if any(len(row) > 1 and not any(map(is_figure, row)) for row in dialect.rows("\n".join(lines[:-1]))):
                return True
    return False


def _stage_decoded(workspace: Workspace, path: Path, origin: str, encoding: str | None) -> tuple[Sheet, Dialect, str]:
    limits.refuse_past(limits.DECODED_BYTES, path.stat().st_size, "bytes that are not regular UTF-8 CSV", origin)
    decoded = decode(path.read_bytes(), encoding)
    if decoded is None:
        raise InvalidInput(f"{origin}: this is not text in any usual encoding. Save it as CSV UTF-8.")
    dialect = _dialect(text := decoded.text.removeprefix("\ufeff"))
    rows = _parsed(text, dialect, origin)
    width = max(map(len, rows), default=0) or 1
    limits.refuse_past(limits.COLUMNS, width, "columns", origin)
    return stage_rows(workspace, rows, width), dialect, decoded.encoding


def _parsed(text: str, dialect: Dialect, origin: str) -> list[list[str]]:
    """A stray quote is put up with, unless it may have swallowed the lines after it."""
    rows: list[list[str]] = []
    try:
        rows.extend(dialect.rows(text, strict=True))
    except csv.Error as error:
        try:
            lenient = list(dialect.rows(text))
        except csv.Error:
            lenient = []
        if len(lenient) < len(io.StringIO(text, newline="").readlines()):
            raise InvalidInput(
                f"{origin}, row {len(rows) + 1}: a quote is not closed, or a cell is too long ({error}). Mend that row."
            ) from error
        return lenient
    return rows


def is_delimited(path: Path) -> bool:
    """Whether a text file is a table rather than prose: nearly all of its lines split into the same short cells."""
    with path.open("rb") as file:
        text, _ = decode(file.read(_SAMPLE_BYTES)) or ("", "")
    rows = [row for row in itertools.islice(_dialect(text).rows(text), _SAMPLE_ROWS) if row]
    width, agreeing = max(Counter(map(len, rows)).items(), key=lambda pair: pair[1], default=(0, 0))
    sentences = sum(row[-1].endswith((".", "!", "?")) for row in rows)
    return width > 1 and agreeing > max(1, _AGREEING_SHARE * len(rows)) and 2 * sentences < len(rows)

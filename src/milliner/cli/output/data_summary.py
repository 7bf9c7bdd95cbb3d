"""What was understood from each source, on a terminal."""

import shlex
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rich.console import RenderableType

from milliner.cli.output.console import say, table, text
from milliner.datasets.model import Part
from milliner.decisions import Doubt
from milliner.evidence.formats import format_amount
from milliner.runs.data_summary import TableRead, Understanding
from milliner.runs.decisions import TotalChange


def show_understanding(understood: Understanding) -> None:
    for read in understood.tables:
        say(*_table(read), "")
    _section("Joins", understood.joins)
    _section(
        "Metrics",
        [f"{m.name} = {m.formula}{f'  ({m.assumption})' if m.assumption else ''}" for m in understood.metrics],
    )
    _section("Documents", understood.documents)
    _section("Left out", understood.left_out)


def _table(read: TableRead) -> Iterator[RenderableType]:
    yield text(f"{read.name}: {read.rows:,} rows from {read.origin}", "bold")
    facts = [f"Kind: {read.kind}."] if read.kind else []
    facts += [f"Months: {read.months[0]} to {read.months[-1]}, {len(read.months)} with rows."] if read.months else []
    facts += [f"Encoding: {part.encoding}." for part in read.parts[:1] if part.encoding and not read.parts[1:]]
    yield from [" ".join([*facts, read.combined]).strip()] * bool(facts)
    if read.parts[1:]:
        yield table(["File", "Encoding", "Dates", "Rows", "Used", "The rest"], map(_part, read.parts))
    yield table(
        ["Column", "Name", "Type", "Role", "Holds"], ([c.column, c.name, c.type, c.role, c.holds] for c in read.columns)
    )
    yield from (f"Left out ({left.rows:,}): {left.reason}." for left in read.left_out)
    yield from (f"Check {'passed' if check.passed else 'failed'}: {check.text}" for check in read.checks)
    said = {check.text for check in read.checks}
    yield from (f"Note: {note}" for note in (*read.notes, *read.gaps) if not any(map(note.__contains__, said)))
    yield from (line for doubt in read.doubts for line in _doubt(doubt))


def _part(part: Part) -> list[str]:
    dates = f"{part.first} to {part.last}" if part.first else str(part.as_at or "")
    return [part.origin, part.encoding, dates, f"{part.rows:,}", f"{part.used:,}", part.reason]


def _doubt(doubt: Doubt) -> Iterator[str]:
    yield f"{'To settle' if doubt.options else 'Limit'}: {doubt.question}"
    scope = [f"--{flag}={value}" for flag, value in (("folder", doubt.folder), ("evidence", doubt.evidence)) if value]
    for option in doubt.options:
        arguments = shlex.join((doubt.kind, doubt.subject, option.value, *scope))
        yield f"  {option.label}: milliner decisions set {arguments}"


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say(text(title, "bold"), *(f"  {line}" for line in lines), "")


def show_changes(changes: Sequence[TotalChange]) -> None:
    def shown(amount: Decimal | None, change: TotalChange) -> str:
        return "no figure" if amount is None else format_amount(amount, change.unit)

    rows = ([change.label, shown(change.before, change), shown(change.after, change)] for change in changes)
    say(table(["Over all dates", "Now", "After"], rows, numeric_from=1) if changes else "No total would change.")

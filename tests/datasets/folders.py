"""Save some files in a folder, and get figures from the real engine."""

import csv
import io
import tempfile
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import duckdb
import openpyxl

from milliner.decisions import Decision, Decisions
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.tables import ReadOptions

ASKS, REFUSES = "asks", "refuses"


def table(header, *rows):
    return "\n".join([header, *rows]) + "\n"


def save(path, content):
    """`content` is CSV text, or for a workbook that text by the name of each sheet. A name with "!" is hidden."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, text in (content if isinstance(content, dict) else {"Sheet1": content}).items():
            sheet = book.create_sheet(name.rstrip("!"))
            sheet.sheet_state = "hidden" if name.endswith("!") else "visible"
            for row in csv.reader(io.StringIO(text)):
                sheet.append(list(map(_stored, row)))
        book.save(path)
    elif path.suffix == ".parquet":
        (text := path.with_suffix(".tmp")).write_text(content, encoding="utf-8")
        duckdb.execute("COPY (FROM read_csv($1, header = true, delim = ',')) TO $2", [str(text), str(path)])
        text.unlink()
    else:
        path.write_text(content, encoding="utf-8")


def _stored(cell):
    for kind in (float, date.fromisoformat):
        try:
            return kind(cell)
        except ValueError:
            continue
    return cell or None


@contextmanager
def session_on(files, *decisions, authored=None):
    """Each decision is its kind, subject and value."""
    made = Decisions(tuple(Decision(kind=kind, subject=subject, value=value) for kind, subject, value in decisions))
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            save(Path(folder, name), content)
        opened = DataSession([folder], ReadOptions(), shipped_vocabulary(), authored, date(2025, 7, 1), decisions=made)
        with closing(opened):
            yield opened


def run(session, metric, **query):
    """One figure, figures by member, or what was said in their place."""
    result = session.engine.run(Query(metrics=(metric,), **query))
    if isinstance(result, Refusal):
        return ASKS if any(choice.decision for choice in result.choices) else REFUSES
    figures = {row.members[0] if row.members else "": float(row.values[0] or 0) for row in result.rows}
    return figures if result.dimensions else figures[""]


def figure(files, metric="revenue", *decisions, **query):
    with session_on(files, *decisions) as session:
        return run(session, metric, **query)

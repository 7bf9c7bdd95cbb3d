"""What was worked out about a dataset without asking, and may still be changed by a decision."""

from collections.abc import Iterator, Mapping

from milliner.datasets import columns
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.model import Dataset, Part
from milliner.decisions import Decisions, Doubt, Option

_ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "utf-16": "UTF-16",
}
_FIGURES = {"snapshots": "snapshot", "cumulative": "cumulative"}


def settings_of(dataset: Dataset, decisions: Decisions, meanings: Mapping[str, str]) -> list[Doubt]:
    """`meanings` holds the label of each concept that a column could be said to measure."""
    folders, doubted = [part.folder for part in dataset.parts], {(d.kind, d.subject) for d in dataset.doubts}
    found = [*_of_files(dataset), *_of_columns(dataset, meanings), *_of_rows(dataset, decisions)]
    return [
        setting.model_copy(
            update={
                "folder": setting.folder or next(iter(folders), ""),
                "current": decisions.value(setting.kind, setting.subject, folders, setting.evidence) or setting.current,
            }
        )
        for setting in found
        if (setting.kind, setting.subject) not in doubted
    ]


def _setting(kind: str, subject: str, question: str, current: str | None, options: tuple[Option, ...] = ()) -> Doubt:
    return Doubt(kind=kind, subject=subject, question=question, options=options or options_of(kind), current=current)


def _of_files(dataset: Dataset) -> Iterator[Doubt]:
    for part in (part for part in dataset.parts if part.file and not dataset.in_database):
        relation = _setting(
            "file", part.origin, f"How does {part.origin} relate to the others?", _relation(part, dataset)
        )
        yield relation.model_copy(update={"folder": part.folder})
        if part.encoding not in ("", "ascii"):
            labels = {part.encoding: part.encoding} | _ENCODINGS
            options = tuple(Option(label=label, value=value) for value, label in labels.items())
            encoding = _setting("encoding", part.file, f"Which encoding is {part.file} in?", part.encoding, options)
            yield encoding.model_copy(update={"folder": part.folder})


def _relation(part: Part, dataset: Dataset) -> str:
    if not dataset.parts[1:]:
        return "separate"
    if not part.used:
        return "ignore"
    if any(part.origin in other.reason for other in dataset.parts):
        return "replaces" if dataset.relation == "versions" else "overlaps"
    return "entity" if dataset.relation == "entities" else "adds"


def _of_columns(dataset: Dataset, meanings: Mapping[str, str]) -> Iterator[Doubt]:
    concepts = tuple(Option(label=label, value=value) for value, label in {"none": "None of these", **meanings}.items())
    for column in dataset.columns:
        subject = f"{dataset.name}.{column.name}"
        if column.chosen:
            kind = "dates" if column.type in columns.DATES else "decimal"
            yield _setting(kind, subject, f'How is "{column.name}" written?', column.chosen)
        if columns.is_measure(column) and not column.made_from:
            yield _setting("meaning", subject, f'What does "{column.name}" measure?', column.meaning or None, concepts)


def _of_rows(dataset: Dataset, decisions: Decisions) -> Iterator[Doubt]:
    name, notes = dataset.name, (*dataset.notes, *(note for column in dataset.columns for note in column.notes))
    codes = {note.code for note in notes} | {d.kind for d in decisions.all if d.subject.casefold() == name.casefold()}
    if codes & {"dated-by-name", "cumulative", "figures"}:
        current = _FIGURES.get(dataset.kind) or _FIGURES.get(dataset.relation, "period")
        yield _setting("figures", name, "What do its figures cover?", current)
    if codes & {"repeated-rows", "duplicates"}:
        is_dropped = all(check.passed for check in dataset.checks)
        yield _setting("duplicates", name, "Should repeated rows count?", "once" if is_dropped else "all")
    if dataset.exclusions or "void" in codes:
        yield _setting("void", name, "Should cancelled rows count as money?", "leave-out")
    if codes & {"own-transfers", "transfers"}:
        yield _setting("transfers", name, "Should transfers between own accounts count?", "leave-out")
    if (direction := dataset.direction) and direction.sign:
        yield _setting("direction", f"{name}.{direction.amount}", "Which amounts are money out?", direction.sign)

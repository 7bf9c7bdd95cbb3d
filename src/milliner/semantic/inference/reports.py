"""Reads a printed or flat profit and loss report: which lines are revenue, costs and results."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from milliner.semantic.catalog import Field, Metric, Role, Sides, Unit
from milliner.semantic.inference.accounts import Account, place_accounts
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.measures import MeasureColumn
from milliner.semantic.inference.metric_groups import MetricGroup, Precedence, UnnamedMetric
from milliner.semantic.inference.naming import Phrase, identifier, stems_of
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

_MOST_LISTED = 6


@dataclass(frozen=True)
class Member:
    """A line or a section of the report."""

    name: str
    words: Phrase
    """Its name without "total"."""
    amount: Decimal
    is_total: bool
    place: str | None
    """The line of the vocabulary's statements that its name puts it on."""


@dataclass(frozen=True)
class Axis:
    """A column that names the report's lines or sections."""

    field: Field
    members: tuple[Member, ...]

    @property
    def details(self) -> list[Member]:
        return [member for member in self.members if not member.is_total]


def read_report(book: MetricGroup, measure: MeasureColumn, draft: CatalogDraft) -> None:
    """Gives a bare amount the concepts that its lines hold, and keeps its income from being added to its costs."""
    axes = [_axis(field, measure, draft) for field in _naming_fields(book.table, draft)]
    main = next((axis for axis in axes if _has_both_sides(axis, draft)), None)
    if main:
        _read_sides(main, axes, book, measure, draft)
    _read_measure_names(book, measure, draft)


def _read_sides(
    main: Axis, axes: Sequence[Axis], book: MetricGroup, measure: MeasureColumn, draft: CatalogDraft
) -> None:
    credits, debits = (_on_side(main, side, draft) for side in ("credit", "debit"))
    costs_are_negative = _sum(debits) < 0 < _sum(credits)
    names, signed = tuple(member.name for member in credits), _sum(credits) * _sum(debits) < 0
    draft.revise_entity(book.table, sides=Sides(field=main.field.name, credits=names, signed=signed))
    if _sum(credits) <= 0:
        return
    for concept, known in draft.vocabulary.concepts.items():
        if known.lines and concept not in book.concepts and (found := _lines_of(concept, main, axes, draft)):
            is_negated = costs_are_negative and draft.vocabulary.ledger[known.lines[0]].normal == "debit"
            field, members = found
            book.add(_entry(concept, field, [m.name for m in members], measure, book, draft, is_negated=is_negated))
    _add_profit(main, book, draft)


def _read_measure_names(book: MetricGroup, measure: MeasureColumn, draft: CatalogDraft) -> None:
    """In a table of metric and value, each metric is a figure of its own."""
    fields = [f for f in draft.fields_of(book.table) if draft.lexicon.names(draft.headers[f.name], "measure_name")]
    if not fields or not fields[0].values:
        return
    draft.revise_entity(book.table, sides=Sides(field=fields[0].name, credits=()))
    for name in fields[0].values:
        concept = draft.lexicon.measures.exactly(stems_of(name))
        if _is_a_level(name, concept, draft) and draft.entities[book.table].time:
            book.add(_level(name, fields[0], measure, book, draft))
        elif concept and concept not in book.concepts and draft.vocabulary.concepts[concept].aggregate != "avg":
            book.add(_entry(concept, fields[0], [name], measure, book, draft))


def _is_a_level(name: str, concept: str | None, draft: CatalogDraft) -> bool:
    """Subscribers and MRR, like cash, stand at some figure on each date."""
    words, lexicon = stems_of(name), draft.lexicon
    if concept and draft.vocabulary.concepts[concept].aggregate == "closing":
        return False  # its concept says so already
    is_flow = lexicon.has(words, "percent", "average", "movement")
    return not is_flow and (
        lexicon.has(words, "closing") or lexicon.names(lexicon.without(words, "amount", "count", "qualifier"), "level")
    )


def _level(name: str, field: Field, measure: MeasureColumn, book: MetricGroup, draft: CatalogDraft) -> UnnamedMetric:
    scale = measure.field.scale
    metric = Metric(
        name=identifier(name),
        label=name,
        formula=f"closing({measure.field.name})" + (f" * {scale}" if scale != 1 else ""),
        tables=(book.table,),
        filters=(*book.filters, Filter(field=field.name, values=(name,))),
        unit=measure.field.unit if draft.lexicon.has(stems_of(name), "money") else Unit(),
        scenario=book.scenario,
        assumption=f"{name} is a balance, so it is taken at the last date of each period and not added up over time.",
    )
    return UnnamedMetric(metric, Precedence.POSTED)


def _naming_fields(table: str, draft: CatalogDraft) -> list[Field]:
    """The broadest first. A department may be called Sales too, so only some headers will do."""
    fields = [f for f in draft.fields_of(table, Role.CATEGORY, Role.NAME) if f.type == ColumnType.TEXT and f.values]
    line = draft.entities[table].line
    named = [f for f in fields if f.name == line or draft.lexicon.names(draft.headers[f.name], "report_line")]
    return sorted((field for field in named if field.column), key=lambda field: len(field.values))


def _axis(field: Field, measure: MeasureColumn, draft: CatalogDraft) -> Axis:
    sql, entity = draft.sql(field.table), draft.entities[field.table]
    key, amount = sql.name(field.column), sql.name(measure.field.column)
    detail = f"NOT {sql.name(entity.total_flag)}" if entity.total_flag else "1 = 1"
    rows = sql.select(
        f"SELECT {key}, SUM(CASE WHEN {detail} THEN {amount} END), COUNT(CASE WHEN {detail} THEN 1 END) "
        f"FROM {sql.name(*entity.path)} WHERE {key} IS NOT NULL GROUP BY {key} ORDER BY {key}"
    )
    return Axis(field, tuple(_member(name, total, details, draft) for name, total, details in rows))


def _member(name: str, total: Decimal | float | None, details: int, draft: CatalogDraft) -> Member:
    words = draft.lexicon.without(stems_of(name), "total")
    known = draft.vocabulary.concepts.get(draft.lexicon.measures.exactly(words) or "")
    is_result = known is not None and len(known.lines) > 1
    place = None if is_result else place_accounts([Account(name, name, (name,))], draft.vocabulary.ledger).get(name)
    return Member(name, words, Decimal(str(total or 0)), is_result or not details, place)


def _on_side(axis: Axis, normal: str, draft: CatalogDraft) -> list[Member]:
    lines = draft.vocabulary.ledger
    wanted = {name for name, line in lines.items() if line.statement == "profit" and line.normal == normal}
    return [member for member in axis.details if member.place in wanted]


def _has_both_sides(axis: Axis, draft: CatalogDraft) -> bool:
    """Sales and Marketing alone are likelier to be two departments."""
    credits, debits = (_on_side(axis, side, draft) for side in ("credit", "debit"))
    return bool(credits and debits) and not all(draft.lexicon.names(m.words, "team") for m in credits + debits)


def _sum(members: Sequence[Member]) -> Decimal:
    return sum((member.amount for member in members), Decimal())


def _lines_of(concept: str, main: Axis, axes: Sequence[Axis], draft: CatalogDraft) -> tuple[Field, list[Member]] | None:
    """The report's own result or total if it prints one; else its sections or lines, if none can have been missed."""
    lines = draft.vocabulary.concepts[concept].lines
    if draft.vocabulary.ledger[lines[0]].statement != "profit":
        return None
    placed = [member for member in main.details if (member.place,) == lines]
    is_whole = all(member.place for member in main.details) and not any(member.is_total for member in main.members)
    if placed and is_whole:
        return main.field, placed
    for axis in axes:
        named = [member for member in axis.members if _is_called(member, concept, draft)]
        named = [member for member in named if member.is_total] or (named if named == placed else [])
        if len(named) == 1:
            return axis.field, named
    return (main.field, placed) if placed and all(member.place for member in main.details) else None


def _is_called(member: Member, concept: str, draft: CatalogDraft) -> bool:
    lines = draft.vocabulary.concepts[concept].lines
    types = draft.vocabulary.ledger[lines[0]].types if len(lines) == 1 else ()
    return draft.lexicon.measures.exactly(member.words) == concept or member.words in map(stems_of, types)


def _entry(
    concept: str,
    field: Field,
    names: list[str],
    measure: MeasureColumn,
    book: MetricGroup,
    draft: CatalogDraft,
    *,
    is_negated: bool = False,
) -> UnnamedMetric:
    scale, is_dated = measure.field.scale, draft.entities[book.table].time is not None
    aggregate = draft.vocabulary.concepts[concept].aggregate if is_dated else "sum"
    formula = f"{'-' * is_negated}{aggregate}({measure.field.name})" + (f" * {scale}" if scale != 1 else "")
    metric = book.metric(concept, formula, draft, measure.field.unit.currency)
    quoted = ", ".join(f'"{name}"' for name in names[:_MOST_LISTED]) + " and others" * (len(names) > _MOST_LISTED)
    assumption = f"{metric.label} is taken from {quoted} in the report."
    filters = (*book.filters, Filter(field=field.name, values=tuple(names)))
    return UnnamedMetric(metric.model_copy(update={"filters": filters, "assumption": assumption}), Precedence.POSTED)


def _add_profit(main: Axis, book: MetricGroup, draft: CatalogDraft) -> None:
    """A report that prints no profit has one if revenue and costs are all that it holds."""
    places = {member.place for member in main.details}
    costs = [concept for concept in ("cogs", "operating_expenses") if concept in places]
    if "profit" in book.concepts or "operating_expenses" not in costs or places != {"revenue", *costs}:
        return
    parts = {concept: book.concepts[concept] for concept in ("revenue", *costs)}
    currency = parts["revenue"].metric.unit.currency
    metric = book.metric("profit", " - ".join(f"{{{concept}}}" for concept in parts), draft, currency)
    update = {"filters": (), "assumption": "Profit is revenue less every cost in the report."}
    book.add(UnnamedMetric(metric.model_copy(update=update), Precedence.POSTED, parts))

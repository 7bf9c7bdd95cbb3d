"""An earlier stage as a table, which the rest of the query reads, looks up or filters by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from milliner.naming import plural, singular
from milliner.notes import basis
from milliner.semantic.catalog import Entity, Field, Join, Role
from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.terms import (
    DATES,
    NUMBERS,
    Aggregate,
    Attribute,
    ColumnTerm,
    MetricExpression,
    Operation,
    StageColumn,
    StageTable,
    Term,
    attribute_of,
    columns_in,
)
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.execution.result_rows import metric_heading
from milliner.semantic.compiler.listing import ListingPlan
from milliner.semantic.compiler.refusals import ASK, NAMES, QueryRefused, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.group_by import Grouping
from milliner.semantic.compiler.select.rendering import step_name
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.qualifiers import Qualifier, conditions_of
from milliner.semantic.query import column_name
from milliner.sources.tables import ColumnType

Plan = AggregatePlan | ListingPlan


@dataclass(frozen=True)
class Output:
    """A column of a stage, and the SQL that fills it and any key behind it."""

    column: StageColumn
    values: dict[str, Sql]

    @property
    def fields(self) -> list[Field]:
        return [term.field for term in (*self.column.attribute.columns, self.column.attribute.key) if term]


def add_stage(context: QueryContext, name: str, plan: Plan, *, keeps_blanks: bool) -> None:
    if isinstance(plan, AggregatePlan):
        _require_one_kind(plan)
        outputs = [*_period(name, plan), *_dimensions(context, name, plan.merge.layout.splits), *_metrics(name, plan)]
        home, period, is_unique = plan.request.measures[0].table, plan.timeline.period, True
    else:
        outputs = _dimensions(context, name, plan.layout.splits)
        home, period, is_unique = plan.root, plan.period, plan.query.distinct
    values = _values(name, outputs)
    rows = (
        plan.ranker.table(values, [] if keeps_blanks else _members(context, plan))
        if isinstance(plan, AggregatePlan)
        else plan.ordered(values, plan.query.limit)
    )
    label = _label(context, [output.column for output in outputs], home, is_unique)
    cut = _cut(plan, label)
    described = f"{cut or f'the {label}'}{f' in {period.label}' if period else ''}"
    described += f" where {listed(conditions_of(plan.qualifiers))}" if plan.qualifiers else ""
    limits = (*plan.qualifiers, *[Qualifier(condition=f"only {cut} count", lead="for", text=cut)] * bool(cut))
    table = StageTable(
        name, home, tuple(output.column for output in outputs), is_unique, described, limits, period, cut
    )
    time = outputs[0].fields[0].name if plan.query.grain else None
    register(context, table, label, [field for output in outputs for field in output.fields], rows, time)


def _members(context: QueryContext, plan: AggregatePlan) -> list[Grouping]:
    """The dimensions that say what each row of a stage is. Sales with no customer are not one more customer."""
    splits = plan.merge.layout.splits
    named = [
        s for s in splits if s.attribute.key or (s.attribute.field and s.attribute.field.role in (Role.KEY, Role.NAME))
    ]
    for split in (found := named or list(splits[: len(splits) == 1])):
        if any(column.field.blanks for column in split.attribute.columns):
            label = units.inline(split.attribute.label)
            context.disclose(basis("blank-not-ranked", f"Rows with no {label} do not count as one more {label}."))
    return found


def add_union(context: QueryContext, name: str, parts: Sequence[str]) -> None:
    """The rows of several stages, by the place of their columns. They take the names of the first."""
    if unknown := [part for part in parts if part not in context.routes.stages]:
        raise QueryRefused(NAMES, f'A union is of earlier stages, and "{unknown[0]}" is not one.')
    stages = [context.routes.stages[part] for part in parts]
    if len({tuple(_kind(column.attribute) for column in stage.columns) for stage in stages}) > 1:
        raise QueryRefused(ASK, "The stages of a union must have the same kinds of column, in the same order.")
    outputs, selects = [], []
    for alike in zip(*(stage.columns for stage in stages), strict=True):
        is_one_key = (
            len({column.attribute.key and context.routes.origin_of(column.attribute.key) for column in alike}) == 1
        )
        first = alike[0].attribute
        split = Grouping(
            0, "", replace(first, key=first.key if is_one_key else None), is_one_key and bool(first.key), False
        )
        outputs.append(_dimension(context, name, split, is_one_source=False))
    for stage in stages:
        own = [[term.field.column for term in (*c.attribute.columns, c.attribute.key) if term] for c in stage.columns]
        columns = {
            f.column: sql.column(n)
            for out, names in zip(outputs, own, strict=True)
            for f, n in zip(out.fields, names, strict=False)
        }
        selects.append(sql.select(columns, sql.table(context.catalog.entities[stage.name].path, stage.name)))
    described = listed([stage.description for stage in stages], "or")
    among = Qualifier(condition=f"they are among {described}", lead="for", text=described)
    table = StageTable(name, stages[0].name, tuple(o.column for o in outputs), False, described, (among,), None)
    label = context.catalog.entities[parts[0]].label
    register(
        context, table, label, [field for output in outputs for field in output.fields], sql.union_all(selects), None
    )


def register(
    context: QueryContext, table: StageTable, label: str, fields: list[Field], rows: Sql, time: str | None
) -> None:
    path = step_name(sql.unique_name(table.name, ()), f"stage {len(context.named) + 1}")
    context.named[path] = lambda _: rows.copy()
    entity = Entity(
        name=table.name,
        label=label,
        path=(path,),
        connection=str(context.connection),
        origin=f'the stage "{table.name}"',
        fingerprint="",
        rows=0,
        time=time,
    )
    context.extend(
        stage=(table, entity, fields), joins=[join for column in table.columns for join in _joins(context, column)]
    )


def single_figure(context: QueryContext, plan: AggregatePlan) -> Sql:
    """A plan with one row and one metric, as a value that another statement compares with."""
    _require_one_kind(plan)
    figure = plan.request.shown[0]
    value = plan.ranker.figure(figure)
    rows = plan.ranker.table({"figure": sql.cast(value, "DATE") if figure.unit == units.DATE else value})
    path = step_name(sql.unique_name(column_name(figure.name), ()), f"overall {len(context.named) + 1}")
    context.named[path] = lambda _: rows.copy()
    return exp.Subquery(this=sql.select({"figure": sql.column("figure")}, sql.table((path,), path)))


def _require_one_kind(plan: AggregatePlan) -> None:
    """Rule: currencies-stay-apart. A later stage could not tell which rows must not be added."""
    if plan.is_apart:
        label = listed([split.attribute.label for split in plan.merge.layout.splits[len(plan.query.dimensions) :]])
        raise QueryRefused(
            ASK, f"These figures must be kept apart by {label or 'one of their dimensions'}. Filter on one first."
        )


def _values(stage: str, outputs: Sequence[Output]) -> dict[str, Sql]:
    names = [name for output in outputs for name in output.values]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise QueryRefused(
            NAMES, f'The stage "{stage}" has two columns called "{repeated[0]}". Name one with `define`.'
        )
    return {name: value for output in outputs for name, value in output.values.items()}


def _field(stage: str, name: str, like: Attribute, role: Role) -> Field:
    held = like.field
    return Field(
        name=f"{stage}.{name}",
        table=stage,
        column=sql.unique_name(name, ()),
        label=like.label,
        type=like.type,
        unit=like.unit,
        role=held.role if held else role,
        grain=like.grain or (held.grain if held else None),
        variants=bool(held and held.variants),
        zoned=bool(held and held.zoned),
        scale=held.scale if held else 1,
    )


def _period(stage: str, plan: AggregatePlan) -> list[Output]:
    grain, time = plan.query.grain, plan.merge.facts[0].time
    if grain is None or time is None:
        return []
    period = Attribute(grain, grain.title(), Operation(grain, (time,)), ColumnType.DATE, units.DATE)
    field = _field(stage, grain, period, Role.TIME)
    return [Output(StageColumn(attribute_of(ColumnTerm(field)), (period.term,)), {field.column: sql.column(PERIOD)})]


def _dimensions(context: QueryContext, stage: str, splits: Sequence[Grouping]) -> list[Output]:
    return [_dimension(context, stage, split, is_one_source=True) for split in splits]


def _dimension(context: QueryContext, stage: str, split: Grouping, *, is_one_source: bool) -> Output:
    source, name = split.attribute, column_name(split.attribute.name)
    field = _field(stage, name, source, Role.TIME if source.type in DATES else Role.CATEGORY)
    values, key = {field.column: sql.column(split.shown)}, None
    key_column = f"{field.column} key" if split.keyed else None
    if key_column:
        values[key_column] = sql.column(split.key)
    if key_column and source.key and not split.fold:
        key = ColumnTerm(
            _field(stage, f"{name} key", attribute_of(source.key), Role.KEY).model_copy(update={"column": key_column})
        )
    attribute = replace(attribute_of(ColumnTerm(field)), key=key, members=source.members)
    meanings = _meanings(context, source.term) if is_one_source else (source.term,)
    return Output(StageColumn(attribute, meanings, key_column, source.key if key else None, split.fold), values)


def _meanings(context: QueryContext, term: Term) -> tuple[Term, ...]:
    """A foreign key means the key that it refers to, and an earlier stage's column what that was made from."""
    if not isinstance(term, ColumnTerm):
        return (term,)
    stage = context.routes.stages.get(term.field.table)
    earlier = stage.column_for(term) if stage else None
    targets = [join.one for join in context.catalog.joins if join.many == term.field.name and not join.also]
    others = earlier.stands_for if earlier else [ColumnTerm(context.catalog.fields[name]) for name in targets]
    return (term, *others)


def _joins(context: QueryContext, column: StageColumn) -> list[Join]:
    """A stage that was grouped by a table's key looks that table up."""
    own = column.attribute.key or column.attribute.columns[0]
    keys = [context.routes.origin_of(column.key_term)] if isinstance(column.key_term, ColumnTerm) else column.stands_for
    fields = [term.field for term in keys if isinstance(term, ColumnTerm)]
    referred = {join.one for join in context.catalog.joins if join.determines is None and not join.also}
    unique = [f for f in fields if f.name in referred or context.catalog.entities[f.table].key == f.name]
    return [Join(many=own.field.name, one=field.name) for field in unique[:1]]


def _metrics(stage: str, plan: AggregatePlan) -> list[Output]:
    outputs = []
    for figure in plan.request.shown:
        heading = metric_heading(figure, plan.currencies)
        like = Attribute(figure.name, figure.label, figure.term, _type(figure), heading.unit)
        field = _field(stage, column_name(figure.name), like, Role.TIME if like.type in DATES else Role.MEASURE)
        if like.type is ColumnType.TIMESTAMP:
            field = field.model_copy(update={"zoned": any(c.field.zoned for c in columns_in(figure.measures[0].term))})
        outputs.append(Output(StageColumn(attribute_of(ColumnTerm(field))), {field.column: plan.ranker.figure(figure)}))
    return outputs


def _type(figure: MetricExpression) -> ColumnType:
    term = figure.term.term if isinstance(figure.term, Aggregate) else None
    if figure.unit == units.DATE:
        return term.field.type if isinstance(term, ColumnTerm) else ColumnType.DATE
    return ColumnType.INTEGER if figure.unit == units.COUNT and not figure.parts else ColumnType.DECIMAL


def _kind(attribute: Attribute) -> object:
    return (
        attribute.unit.currency if attribute.type in NUMBERS else "dates" if attribute.type in DATES else attribute.type
    )


def _label(context: QueryContext, columns: Sequence[StageColumn], home: str, is_unique: bool) -> str:
    """What its rows are, in the plural."""
    labels = [units.inline(column.attribute.label) for column in columns if column.stands_for]
    nouns = [units.member_named_by(label) or label for label in labels]
    if not is_unique or not nouns:
        return context.catalog.entities[home].label
    return plural(nouns[0]) if len(nouns) == 1 else f"combinations of {listed(nouns)}"


def _cut(plan: Plan, label: str) -> str:
    """What a limit keeps, in words: "the top 100 customers by revenue"."""
    limit = plan.query.limit
    if limit is None:
        return ""
    if isinstance(plan, ListingPlan):
        orders = [(plan.context.names.attribute(o.by, plan.root).label, o.descending) for o in plan.query.order]
    else:
        orders = [(s.by if isinstance(s.by, str) else s.by.label, s.descending) for s in plan.ranker.sorts]
    if not orders:
        return f"the first {limit:,} {label}"
    by, descending = orders[0]
    kept = singular(label) if limit == 1 else f"{limit:,} {label}"
    return f"the {'top' if descending else 'bottom'} {kept} by {units.inline(by)}"

"""Attaches the vocabulary's subscription, sales, marketing, purchasing and staff metrics where their columns are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from milliner.naming import Phrase, capitalised, in_sentence, label_of, stems_of
from milliner.semantic.calendars import DAY, OPEN_END
from milliner.semantic.catalog import Field, Metric, Role, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.profiles import DATES, NUMBERS, SAMPLE_ROWS
from milliner.semantic.inference.recipes import COLUMN, METRIC
from milliner.semantic.query import Filter, Operator
from milliner.semantic.vocabulary import Ingredient, KpiRecipe
from milliner.sources.tables import ColumnType

ROWS, MEMBER = "rows", "subscriber"
TRUE, FALSE = {"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"}
COMPARISONS: Mapping[str, Operator] = {"after": "gt", "by": "lte"}


@dataclass
class TableIngredients:
    """What one table has of the vocabulary's ingredients."""

    table: str
    columns: dict[str, Field] = field(default_factory=dict)
    states: dict[str, Filter] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return name in self.columns or name in self.states or name == ROWS

    def condition(self, text: str) -> Filter | None:
        match text.split():
            case [state]:
                return self.states.get(state) or self._dated(state, "not_blank")
            case ["not", state] if state in self.states:
                return self.states[state].model_copy(update={"op": "is_not"})
            case ["not", date]:
                return self._dated(date, "blank")
            case [one, "or", other] if one in self.states and other in self.states:
                first, second = self.states[one], self.states[other]
                return (
                    first.model_copy(update={"values": first.values + second.values})
                    if first.field == second.field
                    else None
                )
            case [one, word, other] if word in COMPARISONS and one in self.columns and other in self.columns:
                return Filter(field=self.columns[one].name, op=COMPARISONS[word], than=self.columns[other].name)
        return None

    def _dated(self, name: str, op: Operator) -> Filter | None:
        return Filter(field=self.columns[name].name, op=op) if name in self.columns else None


def attach_kpis(draft: CatalogDraft) -> None:
    """The largest table first, so that a concept that two could have goes to that one."""
    tables = [entity for entity in draft.entities.values() if not (draft.is_of_books(entity.name) or entity.scenario)]
    made: set[str] = set()
    for entity in sorted(tables, key=lambda entity: (entity.is_secondary, -entity.rows)):
        ingredients = _ingredients(entity.name, draft)
        for kpi in draft.vocabulary.kpis if not (entity.scenario_field or entity.line) else ():
            if kpi.concept not in made and (metric := _metric(kpi, ingredients, draft)):
                _add(metric, draft)
                made.add(kpi.concept)


def _ingredients(table: str, draft: CatalogDraft) -> TableIngredients:
    fields = [one for one in draft.fields_of(table) if not (one.secret or one.groups or one.ambiguity)]
    subject, ingredients = draft.subject(table), TableIngredients(table)
    headers = {stems: one for one in reversed(fields) for stems in _readings(one, subject, draft)}
    outlays = [one for one in fields if draft.lexicon.ends(draft.headers[one.name], "outlay")]
    if len(outlays) == 1 and not draft.lexicon.scenarios.within(header := draft.headers[outlays[0].name]):
        headers.setdefault(header[-1:], outlays[0])  # the only spend, however it is qualified: "FB spend"
    for name, ingredient in draft.vocabulary.ingredients.items():
        column = _column(ingredient, headers)
        if column := _scaled(name, column, ingredient) if column and ingredient.scale else column:
            ingredients.columns[name] = column
        if state := _state(ingredient, fields, headers, draft):
            ingredients.states[name] = state
    return ingredients


def _readings(one: Field, subject: Phrase, draft: CatalogDraft) -> list[Phrase]:
    """Its header, and the same without a remark, a currency or the table's own name: "Plan start (UTC)", "MRR USD"."""
    header = stems_of(re.sub(r"\(.*\)", "", one.column))
    bare = tuple(word for word in header if word not in subject and not draft.lexicon.currencies.exactly((word,)))
    return [bare, draft.headers[one.name], header]


def _column(ingredient: Ingredient, headers: Mapping[Phrase, Field]) -> Field | None:
    kinds = ((ingredient.dates, DATES), (ingredient.numbers, NUMBERS), (ingredient.keys, tuple(ColumnType)))
    found = (
        one for words, types in kinds for text in words if (one := headers.get(stems_of(text))) and one.type in types
    )
    return next(found, None)


def _scaled(name: str, column: Field, ingredient: Ingredient) -> Field | None:
    """A field whose groups are the numbers that the column's members stand for."""
    numbers = {stems_of(text): number for number, texts in ingredient.scale.items() for text in texts}
    members: dict[str | None, list[str]] = {}
    for value in column.values:
        members.setdefault(numbers.get(stems_of(value)), []).append(value)
    if not members or None in members or column.blanks:
        return None
    groups = {str(number): (Filter(field=column.name, values=tuple(values)),) for number, values in members.items()}
    label = ingredient.label or label_of(name)
    return Field(
        name=f"{column.table}.{name}",
        table=column.table,
        column="",
        label=label,
        type=ColumnType.TEXT,
        role=Role.CATEGORY,
        values=tuple(groups),
        distinct=len(groups),
        groups=groups,
    )


def _state(
    ingredient: Ingredient, fields: Sequence[Field], headers: Mapping[Phrase, Field], draft: CatalogDraft
) -> Filter | None:
    """A status that two columns could give is left alone."""
    wanted = set(map(stems_of, ingredient.members))
    found = [
        Filter(field=one.name, values=members)
        for one in fields
        if one.role is Role.CATEGORY and (members := tuple(value for value in one.values if stems_of(value) in wanted))
    ]
    flags = (_when_true(one, draft) for text in ingredient.flags if (one := headers.get(stems_of(text))))
    return next(filter(None, flags), None) or (found[0] if len(found) == 1 else None)


def _when_true(flag: Field, draft: CatalogDraft) -> Filter | None:
    profile, held = draft.profiles[flag.name], {value.strip().casefold(): value for value in flag.values}
    if flag.type is ColumnType.BOOLEAN:
        return Filter(field=flag.name, values=(True,))
    if flag.type is ColumnType.INTEGER and (profile.low, profile.high) == (0, 1):
        return Filter(field=flag.name, values=(1,))
    truths = tuple(value for folded, value in held.items() if folded in TRUE)
    return Filter(field=flag.name, values=truths) if truths and held.keys() <= TRUE | FALSE else None


def _metric(kpi: KpiRecipe, ingredients: TableIngredients, draft: CatalogDraft) -> Metric | None:
    columns, parts = COLUMN.findall(kpi.formula), METRIC.findall(kpi.formula)
    absent = [f"not {state}" for state in kpi.without if state in ingredients.states]
    filters = [ingredients.condition(text) for text in (*kpi.where, *absent)]
    has_all = all(name in ingredients.columns or name == ROWS for name in columns) and all(filters)
    if not (has_all and all(map(ingredients.has, kpi.needs))) or any(map(ingredients.has, kpi.unless)):
        return None
    own = {
        m.concept: m
        for m in reversed(draft.metrics.values())
        if m.concept in parts and m.tables[:1] == (ingredients.table,) and not m.scenario
    }
    if own.keys() != set(parts):
        return None
    taken = draft.metrics.get(kpi.concept) or next(
        (m for m in draft.metrics.values() if m.concept == kpi.concept), None
    )
    is_free = taken is None or (kpi.replaces and taken.tables == (ingredients.table,))
    if not is_free:
        return None
    fields = {name: ingredients.columns[name] for name in columns if name != ROWS}
    units = [*(one.unit for one in fields.values()), *(own[part].unit for part in parts)]
    currencies = {unit.currency for unit in units if unit.currency}
    if len(currencies) > 1:
        return None
    terms = {ROWS: ingredients.table} | {
        name: _term(one, draft.vocabulary.ingredients[name], draft) for name, one in fields.items()
    }
    for scaled in (one for one in fields.values() if one.groups and one.name not in draft.fields):
        draft.add_field(scaled)
    concept, formula = draft.vocabulary.concepts[kpi.concept], kpi.formula
    if formula.startswith("open_at(") and _ends_on_last_days(list(fields.values())[-2:], ingredients, draft):
        formula = formula.replace("open_at(", "open_through(", 1)
    return Metric(
        name=kpi.concept,
        label=concept.label,
        formula=COLUMN.sub(lambda found: terms[found[1]], formula).format_map({part: own[part].name for part in parts}),
        tables=(ingredients.table,),
        filters=tuple(filter(None, filters)),
        unit=Unit(kind=concept.unit, currency=next(iter(currencies), None) if concept.unit == "money" else None),
        polarity=concept.polarity,
        concept=kpi.concept,
        assumption=_worded(kpi, ingredients, draft),
    )


def _ends_on_last_days(dates: Sequence[Field], ingredients: TableIngredients, draft: CatalogDraft) -> bool:
    """Whether a row still holds on its end date: its renewal starts the day after, or most rows end with a month."""
    start, end = dates
    sql, member = draft.sql(start.table), ingredients.columns.get(MEMBER, start)
    table = sql.name(*draft.entities[start.table].path)
    days = ", ".join(f"CAST({sql.name(one.column)} AS DATE)" for one in (start, end))
    rows = sql.select(f"SELECT {sql.name(member.column)}, {days} FROM {table} LIMIT {SAMPLE_ROWS}")
    starts = {(who, first) for who, first, _ in rows}
    ends = [(who, last) for who, first, last in rows if last and last != first and last < OPEN_END]
    same_day, next_day = (sum((who, last + DAY * days) in starts for who, last in ends) for days in (0, 1))
    return (
        next_day > same_day if next_day != same_day else 2 * sum((last + DAY).day == 1 for _, last in ends) > len(ends)
    )


def _term(one: Field, ingredient: Ingredient, draft: CatalogDraft) -> str:
    """In whole units, and a percentage as a fraction."""
    if one.groups:
        return f"number({one.name})"
    if ingredient.fraction and (draft.profiles[one.name].high or 0) > 1:
        return f"({one.name} / 100)"
    return one.name if one.scale == 1 else f"({one.name} * {one.scale})"


def _worded(kpi: KpiRecipe, ingredients: TableIngredients, draft: CatalogDraft) -> str | None:
    def words(found: re.Match[str]) -> str:
        if state := ingredients.states.get(found[1]):
            return f"{draft.fields[state.field].label} is {' or '.join(map(str, state.values))}"
        return in_sentence(ingredients.columns[found[1]].label)

    return capitalised(COLUMN.sub(words, kpi.assumption)) if kpi.assumption else None


def _add(metric: Metric, draft: CatalogDraft) -> None:
    """A column of the same meaning gives way, with whatever was worked out from it."""
    replaced = {
        name for name, other in draft.metrics.items() if metric.name in (name, other.concept) and not other.scenario
    }
    for name, other in list(draft.metrics.items()):
        if name in replaced or (replaced - {metric.name}).intersection(
            re.findall(r"(?<![\w.])\w+(?![\w.(])", other.formula)
        ):
            del draft.metrics[name]
    draft.metrics[metric.name] = metric

"""Settles which table, field or metric each name and value means, from its neighbours and the joins."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.reasoners.planner.conditions import condition
from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.lexicon import LOOSE, SHORTENED, column_of
from milliner.reasoners.planner.terms import Amount, Found, Rule, Sense, Term, search, tagged
from milliner.semantic.catalog import Field, Metric, Role
from milliner.sources.tables import ColumnType

UNREACHED = 20
"""The cost, in joins, of a table that the home table does not look up."""
ORDERED_TYPES = (ColumnType.INTEGER, ColumnType.DECIMAL, ColumnType.DATE, ColumnType.TIMESTAMP)
FLAG_VALUES = ({"0", "1"}, {"yes", "no"}, {"y", "n"}, {"true", "false"})
COMPARATORS = ("gt", "gte", "lt", "lte", "between")


def settle(terms: list[Term], context: Context) -> list[Term]:
    for rule in _NARROWING:
        terms = rule.apply(terms, context)
    context.home = _home(terms, context)
    settled: list[Term] = []
    for place, term in enumerate(terms):
        settled.append(_settle(term, settled, terms[place + 1 :], context) if term.senses else term)
    return [term.also("noun") if term.has("unit") else term for term in settled]


def amount_of(metric: Metric, context: Context) -> Amount:
    additive = metric.unit.kind != "ratio" and not metric.formula.startswith("avg(") and "/" not in metric.formula
    column = None if metric.formula.startswith("distinct(") else column_of(metric)
    field = context.catalog.fields.get(column or "")
    return Amount(metric.name, field.table if field else metric.tables[0], column, additive)


def _keep(term: Term, senses: Sequence[Sense], *dropped: str) -> Term:
    return replace(term, senses=tuple(senses), tags=term.tags.difference(dropped))


def _fields(term: Term) -> set[str]:
    return {sense.field.name for sense in term.senses if sense.field}


def _as_value(term: Term, fields: set[str]) -> Term | None:
    senses = [sense for sense in term.senses if sense.values and sense.field and sense.field.name in fields]
    return _keep(term, senses, "name", "plural", "period", "number") if senses else None


def _value_of_field(found: Found, _: Context) -> list[Term] | None:
    """In "city London" and "London city", each word narrows the other."""
    name, value = found["name"], found["value"]
    named = {sense.field.name for sense in name.senses if sense.field and not sense.values}
    narrowed = _as_value(value, named)
    if narrowed is None or (value.has("period", "number") and found.follows("by", "each", "per")):
        return None
    described = _tables_named(found.after[0]) if found.after and found.all()[-1] is value else set()
    if described and described.isdisjoint(sense.table for sense in narrowed.senses):
        return None  # in "names of rock tracks", the names are the tracks'
    kept = [sense for sense in name.senses if sense.field and sense.field.name in _fields(narrowed)]
    field = _keep(name, [sense for sense in kept if not sense.values], "value").also("name")
    return [field if term is name else narrowed.also("named") if term is value else term for term in found.all()]


def _values_of_one_field(found: Found, _: Context) -> list[Term] | None:
    shared = set.intersection(*(_fields(term) for term in tagged(found.all(), "value")))
    return [_as_value(term, shared) or term for term in found.all()] if shared else None


def _date_of_verb(found: Found, _: Context) -> list[Term] | None:
    """In "hired in 2020", the verb names the date."""
    verb, *rest = found.all()
    dates = [sense for sense in verb.senses if sense.field and sense.field.role is Role.TIME]
    return [_keep(verb, dates).also("name"), *rest] if dates else None


def _only_a_verb(found: Found, context: Context) -> list[Term] | None:
    """A verb that named no field may still say that something happened: "shipped" orders have a shipped date."""
    verb = found["verb"]
    if verb.has("name"):
        return None
    dates = [sense.field for sense in verb.senses if sense.field and sense.field.role is Role.TIME]
    if len(dates) != 1 or not dates[0].blanks or verb.has("link", "trade") or not verb.text.endswith("ed"):
        return [_keep(verb, ())]
    context.assumptions.append(f'"{verb.text}" was read as having a {dates[0].label.lower()}.')
    return [condition(verb.text, dates[0], "not_blank")]


def _value_or_other(found: Found, context: Context) -> list[Term]:
    term = found["term"]
    if _is_value(term, found, context):
        return [_as_value(term, _fields(term)) or term]
    return [_keep(term, [sense for sense in term.senses if not sense.values], "value")]


def _is_value(term: Term, found: Found, context: Context) -> bool:
    if term.has("period"):
        return not any(entity.time for entity in context.catalog.entities.values())
    if term.has("number"):
        return not tagged(
            found.before[-1:] + found.after[:1],
            *COMPARATORS,
            "high",
            "low",
            "latest",
            "earliest",
            "and",
            "or_more",
            "or_less",
        )
    names = [sense for sense in term.senses if not sense.values]
    after_a_metric = any(sense.metric for earlier in found.before for sense in earlier.senses)
    return all(sense.stretch >= SHORTENED for sense in names) or (after_a_metric and found.follows("in", "of", "not"))


def _not_vague(found: Found, _: Context) -> list[Term] | None:
    name = found["name"]
    is_figure = any(sense.metric for sense in name.senses) and not any(sense.entity for sense in name.senses)
    return [name] if is_figure else None


def _plan_as_baseline(found: Found, _: Context) -> list[Term] | None:
    """In "revenue vs budget", the budget's table must not draw "revenue" to itself."""
    is_compared = tagged(found.before + found.after, "versus", "actual") or found.follows("gt", "lt")
    return [_keep(found["plan"], ())] if is_compared else None


def _only_a_word(found: Found, _: Context) -> list[Term]:
    *before, word = found.all()
    return [*before, _keep(word, (), "name", "plural")]


def _verb_after_noun(found: Found, context: Context) -> list[Term] | None:
    """A column may be called "make", but not in "how many did each dealer make"."""
    return _only_a_word(found, context) if found.all()[-1].has("name") else None


_NARROWING: tuple[Rule[Context], ...] = (
    Rule("plan:(scenario)", _plan_as_baseline),
    Rule("(earliest|latest)(?!and|comma)", _only_a_word),
    Rule("name link", _verb_after_noun),
    Rule("name:(name) vague", _not_vague),
    Rule("vague of name:(name)", _not_vague),
    Rule("name:(name|hint) (equal|link|in|of|to|by|not)* value:(value)", _value_of_field),
    Rule("value:(value) name:(name)", _value_of_field),
    Rule("term:(value)", _value_or_other),
    Rule("value ((comma|and|or|versus|with|to)+ in? value)+", _values_of_one_field),
    Rule("hint (in|not|of|by|each|per)* (period|unit|latest|earliest)", _date_of_verb),
    Rule("verb:(hint)", _only_a_verb),
)


def _home(terms: Sequence[Term], context: Context) -> str:
    """The table that looks up the most of what was named; of equals, the one that is most like a fact table."""
    measured = {table for metric in context.catalog.metrics.values() if metric.concept for table in metric.tables}

    def cost(table: str) -> tuple[float, bool, bool, int]:
        reach, entity = context.lookups(table), context.catalog.entities[table]
        total = sum(
            min(s.stretch + reach.get(s.table, UNREACHED) for s in term.senses) for term in terms if term.senses
        )
        return round(total, 2), table not in measured, entity.time is None, -entity.rows

    return min(context.catalog.entities, key=cost)


def _tables_named(term: Term) -> set[str]:
    if term.table:
        return {term.table} if term.entity and any(sense.names_table for sense in term.senses) else set()
    return {sense.table for sense in term.senses if sense.names_table}


def _owners(term: Term, before: Sequence[Term], after: Sequence[Term], context: Context) -> set[str]:
    """The table that the wording ties a name or value to: "customers in Germany", "name and id of the artist"."""
    earlier = next((tables for other in reversed(before) if (tables := _tables_named(other))), set())
    if term.has("value"):
        return next((tables for other in after[:1] if (tables := _tables_named(other))), earlier)
    if earlier and search("entity (with .*)?$", before) and not tagged(before[-1:], "and", "comma"):
        return earlier
    owner = search("^(and|comma|name)* ((of|in|each|link)+ (value|distinct|high|low|common|number)* name)?", after)
    following = next((tables for other in (owner.all() if owner else ()) if (tables := _tables_named(other))), set())
    if following & {sense.table for sense in term.senses}:
        return following
    listed = search("field:(field) (and|comma)+$", before)
    said = [other for other in before if other.text.casefold().rstrip("s") == term.text.casefold().rstrip("s")]
    field = said[0].field if said else listed["field"].field if listed else None
    return {context.target(field).table} if field else set()


def _settle(term: Term, before: Sequence[Term], after: Sequence[Term], context: Context) -> Term:
    owners, reach = _owners(term, before, after, context), context.lookups(context.home)
    mentioned = {table for other in (*before, *after) for table in _tables_named(other)}
    mentioned |= {other.table for other in tagged(before, "field")}
    senses = _without_keys_to_tables(term.senses, context)

    is_table = any(sense.names_table for sense in senses)

    def cost(sense: Sense) -> tuple[bool, bool, float, int]:
        joins = reach.get(sense.table, UNREACHED)
        is_near = sense.table in mentioned or (sense.entity and sense.table in reach)
        is_owned = sense.table in owners and not is_table
        return not is_owned, sense.stretch >= LOOSE, round(sense.stretch + (0 if is_near else joins), 2), joins

    least = min(map(cost, senses))
    best = _break_tie(term, [sense for sense in senses if cost(sense) == least], context)
    if least[0]:
        has_figure = any(sense.metric for other in (*before, *after) for sense in other.senses)
        usable = [sense for sense in senses if sense.table in reach or not has_figure]
        _disclose(term, best, [s for s in usable if s.table in mentioned or best.table not in mentioned], context)
    if best.values:
        return replace(term, table=best.table, field=best.field, values=best.values)
    return _named(term, best, senses, context)


def _without_keys_to_tables(senses: Sequence[Sense], context: Context) -> list[Sense]:
    """A column called "manufacturer" that holds a key stands for the table that it refers to."""
    tables = {sense.table for sense in senses if sense.names_table}
    return [
        s
        for s in senses
        if not (s.field and s.field.name in context.references and context.target(s.field).table in tables)
    ]


def _break_tie(term: Term, tied: list[Sense], context: Context) -> Sense:
    def preference(sense: Sense) -> tuple[bool, ...]:
        entity, name = context.catalog.entities[sense.table], sense.field.name if sense.field else ""
        counts = bool(sense.metric and sense.metric.formula.startswith(("count(", "distinct(")))
        return counts, not sense.metric, not name, name not in (entity.time, entity.line, *entity.display)

    least = min(map(preference, tied))
    tied = [sense for sense in tied if preference(sense) == least]
    if term.has("value") and len({sense.table for sense in tied}) == 1:
        return min(tied, key=lambda sense: (sense.field and sense.field.distinct) or float("inf"))
    options = {_describe(sense, context): sense for sense in tied}
    if len(options) == 1 or len({context.target(s.field).name if s.field else id(s) for s in tied}) == 1:
        return tied[0]
    return options[context.choose(f'"{term.text}" could be {" or ".join(options)}. Which is meant?', options)]


def _describe(sense: Sense, context: Context) -> str:
    if sense.field:
        return context.describe(sense.field)
    return sense.metric.label if sense.metric else context.catalog.entities[sense.table].label


def _disclose(term: Term, best: Sense, senses: Sequence[Sense], context: Context) -> None:
    """Say what was taken, where a person might have meant something else."""
    rivals = [
        sense
        for sense in senses
        if best.field and sense.field and sense.stretch <= best.stretch
        and context.target(sense.field) != context.target(best.field)
    ]  # fmt: skip
    if rivals or (best.stretch >= LOOSE and not (best.entity and len(context.catalog.entities) == 1)):
        other = f", not {_describe(rivals[0], context)}" if rivals else ""
        context.assumptions.append(f'"{term.text}" was read as {_describe(best, context)}{other}.')


def _named(term: Term, best: Sense, senses: Sequence[Sense], context: Context) -> Term:
    close = [sense for sense in senses if sense.stretch < LOOSE or sense is best]
    counts = [s.metric for s in close if s.metric and s.metric.formula.startswith(("count(", "distinct("))]
    figures = [s for s in close if s.metric and s.metric not in counts and s.table in context.lookups(best.table)]
    nouns = [sense for sense in close if not sense.metric]
    entity = next((sense.entity for sense in close if sense.entity and sense.table == best.table), None)
    if best.metric in counts and nouns:
        best = min(nouns, key=lambda sense: (sense.table != best.table, sense.stretch))
    elif best.entity and figures:
        best = min(figures, key=lambda sense: sense.stretch)
    term = replace(term, table=best.table, tags=term.tags - {"filler", "name"}, metric=next(iter(counts), None))
    if best.metric:
        return _figure(replace(term, entity=entity), best.metric, context)
    if best.field:
        return _column(term, best.field, context)
    return replace(term, entity=best.entity).also("noun", "entity")


def _figure(term: Term, metric: Metric, context: Context) -> Term:
    amount = amount_of(metric, context)
    field = context.catalog.fields.get(amount.column or "")
    return replace(term, metric=metric, field=field, amount=amount, table=amount.table).also("figure", "amount")


def _column(term: Term, field: Field, context: Context) -> Term:
    if term.has("unit") and field.table != context.home and context.catalog.entities[context.home].time:
        return term.becomes("unit", "noun", table="")
    term = replace(term, field=field, tags=term.tags - {"unit"}, grain=None).also("field")
    if field.role is Role.MEASURE:
        metrics = context.catalog.metrics.values()
        own = next((m for m in metrics if column_of(m) == field.name and not m.formula.startswith("distinct(")), None)
        if own:
            return _figure(term, own, context)
        return replace(term, amount=Amount(f"avg({field.name})", field.table, field.name)).also("figure", "amount")
    kinds = {"time": field.role is Role.TIME, "flag": _is_flag(field), "orderable": field.type in ORDERED_TYPES}
    return term.also("noun", *(tag for tag, holds in kinds.items() if holds))


def _is_flag(field: Field) -> bool:
    reads_as_one = field.short.endswith("ed") or field.short.startswith(("is_", "has_"))
    if field.type is ColumnType.INTEGER and reads_as_one and field.distinct == len(FLAG_VALUES[0]):
        return True
    return field.type is ColumnType.BOOLEAN or {value.casefold() for value in field.values} in FLAG_VALUES

"""Settles which table, field or metric each name and value means, from its neighbours and the joins."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from milliner.notes import basis
from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.lexicon import LOOSE, UNUSUAL, column_of
from milliner.reasoners.planner.terms import Amount, Sense, Term, search, tagged
from milliner.reasoners.planner.tokens import singular
from milliner.semantic.catalog import Field, Metric, Role
from milliner.sources.tables import ColumnType

UNREACHED = 20
"""The cost, in joins, of a table that the home table does not look up."""
ORDERED_TYPES = (ColumnType.INTEGER, ColumnType.DECIMAL, ColumnType.DATE, ColumnType.TIMESTAMP)
FLAG_VALUES = ({"0", "1"}, {"yes", "no"}, {"y", "n"}, {"true", "false"}, {"t", "f"})


def settle(terms: list[Term], context: Context) -> list[Term]:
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


def _home(terms: Sequence[Term], context: Context) -> str:
    """The table that looks up the most of what was named; of equals, the one that is most like a fact table.

    Whom something was "sold to" is seen from the table of sales.
    """
    measured = {table for metric in context.catalog.metrics.values() if metric.concept for table in metric.tables}
    outlay = next(filter(None, map(context.catalog.concept, context.language.outlays)), None)
    paying = outlay.tables if outlay and tagged(terms, "outlay") else ()
    revenue = context.catalog.concept("revenue")
    selling = revenue.tables[:1] if revenue and search("(?!outlay) trade to value", terms) else ()

    def cost(table: str) -> tuple[float | bool, ...]:
        reach, entity = context.lookups(table), context.catalog.entities[table]
        nearest = (min(s.stretch + reach.get(s.table, UNREACHED) for s in t.senses) for t in terms if t.senses)
        unlikely = bool(entity.scenario), table not in paying, table not in measured, entity.time is None
        return table not in selling, round(sum(nearest), 2), *unlikely, -entity.rows

    return min(context.catalog.entities, key=cost)


def _owners(term: Term, before: Sequence[Term], after: Sequence[Term], context: Context) -> set[str]:
    """The table that the wording ties a name or value to: "customers in Germany", "name and id of the artist"."""
    earlier = _first_table(reversed(before))
    if term.has("value"):
        return _first_table(after[:1]) or _buyers(term, before, context) or earlier
    if earlier and search("entity (with .*)?$", before) and not tagged(before[-1:], "and", "comma"):
        return earlier
    return _named_after(term, after) or _of_a_field_before(term, before, context) or _asked_about(term, before)


def _buyers(value: Term, before: Sequence[Term], context: Context) -> set[str]:
    """In "products sold to France", the country is the customer's and not the product's."""
    sale = search("verb:(trade) to $", before)
    if sale is None or not sale["verb"].text.casefold().startswith(("sold", "sell")):
        return set()
    return {sense.table for sense in value.senses if singular(sense.table) in context.language.buyers}


def _first_table(terms: Iterable[Term]) -> set[str]:
    return next((term.tables_named for term in terms if term.tables_named), set())


def _named_after(term: Term, after: Sequence[Term]) -> set[str]:
    owner = search("^(and|comma|name)* ((of|in|each|link)+ (value|distinct|high|low|common|number)* name)?", after)
    tables = _first_table(owner.all() if owner else ())
    return tables if any(sense.table in tables for sense in term.senses) else set()


def _of_a_field_before(term: Term, before: Sequence[Term], context: Context) -> set[str]:
    """The same word means the same thing again, and a list of fields stays with one table."""
    said = [other for other in before if singular(other.text.casefold()) == singular(term.text.casefold())]
    listed = search("field:(field) (and|comma)+$", before)
    field = said[0].field if said else listed["field"].field if listed else None
    return {context.target(field).table} if field else set()


def _asked_about(term: Term, before: Sequence[Term]) -> set[str]:
    """In "Which customer ordered most? Give the id", the id is the customer's."""
    asked = search("which asked:(entity) .* comma $", before)
    return {asked["asked"].table} & {sense.table for sense in term.senses} if asked else set()


def _settle(term: Term, before: Sequence[Term], after: Sequence[Term], context: Context) -> Term:
    owners = _owners(term, before, after, context)
    if term.has("everything") and owners and owners.isdisjoint(sense.table for sense in term.senses):
        return term.becomes("everything")
    senses = _without_stand_ins(term.senses, context)
    names_a_table = any(sense.names_table for sense in senses)
    setting = _Setting.of(set() if names_a_table else owners, before, after, context)
    least = min(map(setting.cost, senses))
    best = _break_tie(term, [sense for sense in senses if setting.cost(sense) == least], context)
    if best.table not in setting.owners:
        _disclose(term, best, setting.rivals(best, senses), context)
    if best.values:
        return replace(term, table=best.table, field=best.field, values=best.values)
    return _named(term, best, senses, context)


@dataclass(frozen=True)
class _Setting:
    """The tables that the rest of the question points at."""

    owners: set[str]
    earlier: set[str]
    mentioned: set[str]
    reach: Mapping[str, int]
    has_figure: bool

    @classmethod
    def of(cls, owners: set[str], before: Sequence[Term], after: Sequence[Term], context: Context) -> "_Setting":
        earlier = {context.target(t.field).table if t.field else t.table for t in tagged(before, "field", "entity")}
        mentioned = earlier.union(*(term.tables_named for term in after))
        has_figure = any(sense.metric for term in (*before, *after) for sense in term.senses)
        return cls(owners, earlier, mentioned, context.lookups(context.home), has_figure)

    def cost(self, sense: Sense) -> tuple[bool, bool, float, bool, int]:
        joins = self.reach.get(sense.table, UNREACHED)
        is_near = sense.table in self.mentioned or (sense.entity and sense.table in self.reach)
        distance = round(sense.stretch + (0 if is_near else joins), 2)
        return sense.table not in self.owners, sense.stretch >= LOOSE, distance, sense.table not in self.earlier, joins

    def rivals(self, best: Sense, senses: Sequence[Sense]) -> list[Sense]:
        """The other meanings that would have fitted the question too."""
        usable = [sense for sense in senses if sense.table in self.reach or not self.has_figure]
        return [sense for sense in usable if sense.table in self.mentioned or best.table not in self.mentioned]


def _without_stand_ins(senses: Sequence[Sense], context: Context) -> list[Sense]:
    """A column called "manufacturer" that holds a key, or that names the manufacturers, stands for their table."""
    tables = {sense.table for sense in senses if sense.names_table}

    def stands_in(field: Field) -> bool:
        if field.name in context.references:
            return context.target(field).table in tables
        return field.table in tables and context.catalog.entities[field.table].display == (field.name,)

    return [sense for sense in senses if not (sense.field and not sense.values and stands_in(sense.field))]


def _break_tie(term: Term, tied: list[Sense], context: Context) -> Sense:
    def preference(sense: Sense) -> tuple[bool, ...]:
        entity, name = context.catalog.entities[sense.table], sense.field.name if sense.field else ""
        counts = bool(sense.metric and sense.metric.formula.startswith(("count(", "distinct(")))
        is_as_spelt = bool(sense.metric and sense.metric.name == term.text.casefold())
        return (
            counts,
            not sense.metric,
            not is_as_spelt,
            not name,
            name not in (entity.time, entity.line, *entity.display),
        )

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
        if best.field and sense.field and sense.stretch <= best.stretch + UNUSUAL
        and context.target(sense.field) != context.target(best.field)
    ]  # fmt: skip
    if rivals or (best.stretch >= LOOSE and not (best.entity and len(context.catalog.entities) == 1)):
        other = f", not {_describe(rivals[0], context)}" if rivals else ""
        context.assumptions.append(basis("reading", f'"{term.text}" was read as {_describe(best, context)}{other}.'))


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
    term = replace(
        term, table=best.table, tags=term.tags - {"filler", "name", "everything"}, metric=next(iter(counts), None)
    )
    if best.metric:
        return _figure(replace(term, entity=entity), best.metric, context)
    if best.field:
        return _column(term, best.field, context)
    is_its_name = not best.names_table and best.stretch < LOOSE
    return replace(term, entity=best.entity).also("noun", "entity", *(["naming"] if is_its_name else []))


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
    kinds = {
        "time": field.role is Role.TIME,
        "years": field.grain == "year" and field.role is Role.CATEGORY,
        "flag": _is_flag(field),
        "orderable": field.type in ORDERED_TYPES and not term.metric,  # "invoices over 25" is not about their numbers
    }
    return term.also("noun", *(tag for tag, holds in kinds.items() if holds))


def _is_flag(field: Field) -> bool:
    reads_as_one = field.short.endswith("ed") or field.short.startswith(("is_", "has_"))
    if field.type is ColumnType.INTEGER and reads_as_one and field.distinct == len(FLAG_VALUES[0]):
        return True
    return field.type is ColumnType.BOOLEAN or {value.casefold() for value in field.values} in FLAG_VALUES

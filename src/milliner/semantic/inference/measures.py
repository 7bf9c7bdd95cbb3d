"""Reads what a column of numbers measures."""

import math
import re
from dataclasses import dataclass

from milliner.datasets.model import Dataset
from milliner.naming import Phrase, stems_of, words_of
from milliner.semantic.catalog import Field, Polarity, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import thing_of
from milliner.semantic.inference.measure_units import aggregate_of, settle_unit, stated_currency, unit_kind
from milliner.semantic.inference.unit_amounts import unit_amounts
from milliner.semantic.inference.vocabulary_index import ACTUAL
from milliner.semantic.vocabulary import Aggregate, Concept
from milliner.sources.tables import ColumnType

PERCENT = 100
_LOCAL_SIGN = re.compile(r"\((?:RM|Rs|KSh|Ksh|Rp|Tk|R)\.?\)$")
"""A currency's local sign, in "Revenue (RM)"."""
_BILLED = {"receivables": "revenue", "payables": "spend"}
MOST_UNITS_FOR_ONE = 1000
MOST_TIMES_A_PRICE = 10
CLEARLY = 4


@dataclass(frozen=True)
class MeasureColumn:
    field: Field
    concept: str | None
    scenario: str | None
    aggregate: Aggregate
    polarity: Polarity
    bare: bool
    """Its header says only "amount", so any concept comes from the table."""
    doubtful: bool
    """It could be a percentage or an amount, so no recipe may use it."""
    in_percent: bool
    """It holds 15 for 15%."""

    @property
    def term(self) -> str:
        """The column in row arithmetic, as a plain amount or fraction."""
        if self.in_percent:
            return f"({self.field.name} / {PERCENT})"
        return self.field.name if self.field.scale == 1 else f"({self.field.name} * {self.field.scale})"


def read_measures(table: str, draft: CatalogDraft) -> list[MeasureColumn]:
    """Also settles each field's unit and scale."""
    fields = draft.fields_of(table, Role.MEASURE)
    headers = {field.name: _plain_header(field, draft) for field in fields}
    named = {name: _named_concept(header, table, draft) for name, header in headers.items()}
    implied = _table_concept(table, draft)
    bare = [name for name, header in headers.items() if _is_open(header, named[name], implied, table, draft)]
    bare = [name for name in bare if not _is_a_position(name, headers[name], draft)]
    is_stated = implied == "revenue" and not {"net_revenue", "gross_revenue"}.isdisjoint(named.values())
    if implied not in named.values() and not is_stated:
        named |= dict.fromkeys(_chosen_amounts(bare, headers, implied, draft), implied)
    if implied == "spend" and "spend" not in named.values():
        named |= dict.fromkeys(_total_costs(named, headers, draft), "spend")
    named |= dict.fromkeys(_belied_by_size(named, draft))
    named |= unit_amounts(table, named, draft)
    named |= dict.fromkeys(_unconverted(fields, named, draft))
    rows, is_secondary = draft.entities[table].rows, draft.entities[table].is_secondary
    named |= {field.name: None for field in fields if is_secondary or field.blanks == rows > 0}
    named |= _stated_meanings(fields, named, draft)
    return [_measure(draft.fields[name], header, named, name in bare, draft) for name, header in headers.items()]


def _total_costs(named: dict[str, str | None], headers: dict[str, Phrase], draft: CatalogDraft) -> list[str]:
    """The total cost of a purchase is what was spent on it, whatever its quantity times a listed price comes to."""
    return [name for name in named if named[name] == "cost" and draft.lexicon.has(headers[name], "amount")][:1]


def _stated_meanings(fields: list[Field], named: dict[str, str | None], draft: CatalogDraft) -> dict[str, str | None]:
    """What the rows or a decision say of a column outranks its header, and any other column's claim to the same."""
    stated = {field.name: meaning for field in fields if (meaning := draft.columns[field.name].meaning) is not None}
    outranked = {name: None for name, concept in named.items() if concept in stated.values()}
    return outranked | {
        name: meaning if meaning in draft.vocabulary.concepts else None for name, meaning in stated.items()
    }


def _unconverted(fields: list[Field], named: dict[str, str | None], draft: CatalogDraft) -> list[str]:
    """Beside an "Amount USD", the amount in each row's own currency is not the one to add up."""
    converted = {named[f.name] for f in fields if not f.currency and stated_currency(f, draft)} - {None}
    return [field.name for field in fields if field.currency and named[field.name] in converted]


def _belied_by_size(named: dict[str, str | None], draft: CatalogDraft) -> list[str]:
    """Whole "sales" that are dwarfed by their "volume" are a count beside its value, and give no price."""
    units = {name: draft.vocabulary.concepts[concept].unit for name, concept in named.items() if concept}
    money, counts = ([name for name in units if units[name] == kind] for kind in ("money", "count"))
    if len(money) != 1 or (field := draft.fields[money[0]]).type != ColumnType.INTEGER:
        return []
    if stated_currency(field, draft) or draft.lexicon.scale_in(field.column):
        return []
    ceiling = _magnitude(field.name, draft) + math.log(MOST_UNITS_FOR_ONE)
    dwarfing = [name for name in counts if _magnitude(name, draft) > ceiling]
    return [field.name, *dwarfing] if dwarfing else []


def _plain_header(field: Field, draft: CatalogDraft) -> Phrase:
    """The header without its scenario, currency or scale."""
    lexicon = draft.lexicon
    header = stems_of(lexicon.unscaled(field.column)) if lexicon.scale_in(field.column) else draft.headers[field.name]
    if header[1:] and _LOCAL_SIGN.search(field.column) and not lexicon.scale_in(field.column):
        header = header[:-1]
    return tuple(w for w in header if not lexicon.scenarios.exactly((w,)) and not lexicon.currencies.exactly((w,)))


def _named_concept(header: Phrase, table: str, draft: CatalogDraft) -> str | None:
    lexicon, subject = draft.lexicon, draft.subject(table)
    unpadded = tuple(word for word in header if word == "net" or not lexicon.names((word,), "amount", "percent"))
    initials = "".join(word[0] for word in subject) if subject[1:] else ""  # the "PO quantity" of purchase orders
    own = tuple(word for word in unpadded if word not in (*subject, initials))
    if header[-2:-1] == ("per",) and header[-1] in subject and not draft.entities[table].time:
        own = (*header[:-1], "unit")  # in a list of cookies, the cost per cookie
    for phrase in (header, unpadded, own):
        concept = lexicon.measures.exactly(phrase)
        known = draft.vocabulary.concepts.get(concept or "")
        if known and (phrase == header or _survives_padding(header, known, draft)):
            return concept
    return None


def _survives_padding(header: Phrase, concept: Concept, draft: CatalogDraft) -> bool:
    """Total revenue is revenue, but revenue % is not; a total price is no unit price, nor an order amount a count."""
    if concept.unit == "ratio" or draft.lexicon.has(header, "percent"):
        return concept.unit == "ratio"
    return not (draft.lexicon.has(header, "amount") and (concept.aggregate == "avg" or concept.counts))


def _is_open(header: Phrase, named: str | None, implied: str | None, table: str, draft: CatalogDraft) -> bool:
    """Whether the table says more than the header: a "payment amount" among payments made is spend."""
    outranked = implied not in (None, named) and draft.lexicon.has(header, "either_way")
    if implied == "spend" and draft.lexicon.names(draft.lexicon.without(header, "amount"), "either_way"):
        return True
    return (named is None or outranked) and _is_bare(header, table, draft)


def _is_a_position(name: str, header: Phrase, draft: CatalogDraft) -> bool:
    """A "stage order" that runs from 1 to 5 is no order's amount."""
    is_small = draft.fields[name].type == ColumnType.INTEGER and (draft.profiles[name].high or 0) < PERCENT
    return is_small and header[-1:] == ("order",) and not stated_currency(draft.fields[name], draft)


def _is_bare(header: Phrase, table: str, draft: CatalogDraft) -> bool:
    rest = set(draft.lexicon.without(_unqualified(header, draft), "amount")) - set(draft.subject(table))
    totalled = draft.lexicon.has(header, "amount") and rest == {"price"}
    return not rest or totalled or all(draft.lexicon.names((word,), "balance", "closing", "document") for word in rest)


def _unqualified(header: Phrase, draft: CatalogDraft) -> Phrase:
    """The "amount" of "Amount (including VAT)" and of "Amount in sterling"."""
    lexicon = draft.lexicon
    ends = (end for end in range(1, len(header)) if lexicon.names(header[end : end + 1], "before_qualifier"))
    core = header[: next(ends, len(header))]
    is_qualified = lexicon.has(core, "amount") and not lexicon.without(header[len(core) + 1 :], "amount_qualifier")
    return core if is_qualified else header


def _chosen_amounts(bare: list[str], headers: dict[str, Phrase], implied: str | None, draft: CatalogDraft) -> list[str]:
    """Of several bare amounts, a balance is what is still open and a flow is what was billed. Net outranks total."""
    wants_balance = implied is None or draft.vocabulary.concepts[implied].aggregate == "closing"
    is_open = {name: draft.lexicon.has(headers[name], "balance", "closing") for name in bare}
    fitting = [name for name in bare if wants_balance or not is_open[name]]
    is_worded = {name: draft.lexicon.has(headers[name], "amount", "balance") for name in bare}

    def unlikeliness(name: str) -> tuple[bool, ...]:
        may_be_a_count = draft.fields[name].type == ColumnType.INTEGER and not stated_currency(
            draft.fields[name], draft
        )
        return not is_open[name], not is_worded[name], "net" not in headers[name], may_be_a_count

    best = min(fitting, key=unlikeliness, default=None)
    return [name for name in bare if best and headers[name] == headers[best]]


def _table_concept(table: str, draft: CatalogDraft) -> str | None:
    lexicon, subject = draft.lexicon, draft.subject(table)
    if rows := _concept_of_rows(table, draft):
        return rows
    named = lexicon.tables.within(subject) or _titled_concept(table, draft)
    if lexicon.scenarios.within(subject) not in (None, ACTUAL) and not draft.entities[table].scenario:
        return None  # a lone file of sales targets holds no revenue
    if named in _BILLED and _is_history(table, draft):
        return _BILLED[named]  # it lists the invoices that are settled too, so their total is not what is owed
    if named and (
        not lexicon.has(subject, "either_way") or (lexicon.has(subject, "open_items") and named != "revenue")
    ):
        return named
    if any(lexicon.has(draft.headers[field.name], "shop") for field in draft.fields_of(table)):
        return None  # its vendor is the maker of what was sold, and its total holds tax and shipping
    things = (thing_of(field, draft) for field in draft.fields_of(table, Role.KEY, Role.CATEGORY, Role.NAME))
    return next(filter(None, map(lexicon.neighbours.exactly, things)), named)


def _is_history(table: str, draft: CatalogDraft) -> bool:
    """It says when each item was settled, or marks some as paid and has no column of what is left."""
    has, fields = draft.lexicon.has, draft.fields_of(table)
    is_dated = any(has(draft.headers[f.name], "settled_on") for f in fields if f.role is Role.TIME)
    is_marked = any(draft.lexicon.names(stems_of(value), "paid_off") for field in fields for value in field.values)
    has_balances = any(has(draft.headers[f.name], "balance") for f in fields if f.role is Role.MEASURE)
    return is_dated or (is_marked and not has_balances)


def _concept_of_rows(table: str, draft: CatalogDraft) -> str | None:
    """A register in which every voucher is of the type Sales holds sales, as does a list of card charges and fees."""
    lexicon, fields = draft.lexicon, draft.fields_of(table)
    if lexicon.scenarios.within(draft.subject(table)):
        return None
    has_customers = any(lexicon.counted.exactly(draft.headers[field.name]) == "customers" for field in fields)
    for field in (field for field in fields if lexicon.ends(draft.headers[field.name], "document_type")):
        found = [_concept_of_type(stems_of(value), draft) for value in field.values]
        is_plain = has_customers or not any(lexicon.names(stems_of(value), "either_way") for value in field.values)
        if is_plain and len(concepts := set(found) - {"refunds"}) == 1 and concepts <= {"revenue", "spend"}:
            return concepts.pop()
    signs = [
        kind for kind in ("processor_fee", "processor") if any(lexicon.has(draft.headers[f.name], kind) for f in fields)
    ]
    return "revenue" if signs[1:] and not Dataset.of(draft.tables[table]).direction else None


def _concept_of_type(name: Phrase, draft: CatalogDraft) -> str | None:
    """A "Sales Receipt" is a sale."""
    tables = draft.lexicon.tables
    return tables.exactly(name) or (tables.exactly(name[:-1]) if draft.lexicon.ends(name, "itemised") else None)


def _titled_concept(table: str, draft: CatalogDraft) -> str | None:
    """A report headed "Sales by Customer" holds sales."""
    titles = map(stems_of, draft.tables[table].titles)
    subjects = (title[: title.index("by")] for title in titles if "by" in title)
    return next(filter(None, map(draft.lexicon.tables.exactly, subjects)), None)


def _measure(
    field: Field, header: Phrase, named: dict[str, str | None], bare: bool, draft: CatalogDraft
) -> MeasureColumn:
    concept = _concept_of_cells(field, header, named, draft)
    known = draft.vocabulary.concepts.get(concept or "")
    kind = unit_kind(field, header, concept, bare, draft)
    aggregate = aggregate_of(field, header, concept, kind, draft)
    in_percent = kind == "ratio" and not _holds_fractions(field, draft)
    doubtful = in_percent and not draft.lexicon.has(header, "percent", "average")
    settle_unit(field, "number" if in_percent else kind, aggregate, draft)
    scenario = draft.lexicon.scenarios.within(draft.headers[field.name])
    return MeasureColumn(
        field=draft.fields[field.name],
        concept=concept,
        scenario=None if scenario == ACTUAL else scenario,
        aggregate=aggregate,
        polarity=known.polarity if known else _polarity(header, draft),
        bare=bare,
        doubtful=doubtful,
        in_percent=in_percent,
    )


def _concept_of_cells(field: Field, header: Phrase, named: dict[str, str | None], draft: CatalogDraft) -> str | None:
    """One header can mean two things: "margin" a ratio or an amount, "cost" that of a line or of one unit."""
    concept = named[field.name]
    known = draft.vocabulary.concepts.get(concept or "")
    if known is None or draft.columns[field.name].meaning:
        return concept
    if known.unit != "ratio" and draft.columns[field.name].percent:
        return None
    if known.as_amount and _holds_amounts(field, header, draft):
        return known.as_amount
    if known.per_unit and not draft.lexicon.has(header, "amount") and _is_per_unit(field, named, draft):
        return known.per_unit
    if concept == "unit_cost" and {"unit", "per"}.isdisjoint(header) and _grows_with_quantity(field, named, draft):
        return "cost"
    return concept


def _grows_with_quantity(cost: Field, named: dict[str, str | None], draft: CatalogDraft) -> bool:
    """A "cost price" is of the whole line if its share of the line's sales does not fall as more are sold."""
    columns = {concept: draft.fields[name].column for name, concept in named.items()}
    if "revenue" not in columns or "quantity" not in columns or "cost" in columns:
        return False
    sql = draft.sql(cost.table)
    paid, sales, units = (sql.name(column) for column in (cost.column, columns["revenue"], columns["quantity"]))
    shares = (
        f"AVG(CASE WHEN {units} {rows} AND {sales} > 0 THEN 1.0 * {paid} * {times} / {sales} END)"
        for rows, times in (("= 1", "1"), ("> 1", "1"), ("> 1", units))
    )
    [found] = sql.select(f"SELECT {', '.join(shares)} FROM {sql.name(*draft.entities[cost.table].path)}")
    if None in found:
        return False
    of_one, as_it_is, multiplied = map(float, found)
    return CLEARLY * abs(as_it_is - of_one) < abs(multiplied - of_one)


def _holds_fractions(field: Field, draft: CatalogDraft) -> bool:
    return draft.columns[field.name].percent or (draft.profiles[field.name].high or 0) <= 1


def _holds_amounts(field: Field, header: Phrase, draft: CatalogDraft) -> bool:
    if draft.columns[field.name].percent or draft.lexicon.has(header, "percent", "average"):
        return False
    if stated_currency(field, draft) or draft.lexicon.has(header, "amount"):
        return True
    is_plural = words_of(field.column) != stems_of(field.column)
    return (draft.profiles[field.name].high or 0) > (1 if is_plural else PERCENT)


def _is_per_unit(field: Field, named: dict[str, str | None], draft: CatalogDraft) -> bool:
    """Beside both a price and a line's amount, it is whichever of the two it is nearer to in size."""
    concepts = draft.vocabulary.concepts
    money = [
        (name, concepts[c]) for name, c in named.items() if c and name != field.name and concepts[c].unit == "money"
    ]
    if not money:
        return draft.lexicon.ends(draft.subject(field.table), "price_list")
    nearest = min(money, key=lambda pair: abs(_magnitude(pair[0], draft) - _magnitude(field.name, draft)))
    is_near = _magnitude(field.name, draft) - _magnitude(nearest[0], draft) < math.log(MOST_TIMES_A_PRICE)
    return nearest[1].aggregate == "avg" and is_near


def _magnitude(name: str, draft: CatalogDraft) -> float:
    return math.log1p(abs(draft.profiles[name].high or 0))


def _polarity(header: Phrase, draft: CatalogDraft) -> Polarity:
    if draft.lexicon.has(header, "down"):
        return "down"
    return "up" if draft.lexicon.ends(header, "up") else "neutral"

"""Reads what a column of numbers measures, in what unit, and how it adds up."""

import math
import re
from dataclasses import dataclass

from milliner.datasets import words
from milliner.datasets.columns import is_balance
from milliner.datasets.model import Dataset
from milliner.naming import Phrase, stems_of, words_of
from milliner.notes import basis
from milliner.semantic.catalog import Field, Polarity, Role, Unit, UnitKind
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import is_unique, thing_of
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
    is_stated = implied == "revenue" and not {"net_revenue", "gross_revenue"}.isdisjoint(named.values())
    if implied not in named.values() and not is_stated:
        named |= dict.fromkeys(_chosen_amounts(bare, headers, implied, draft), implied)
    named |= dict.fromkeys(_belied_by_size(named, draft))
    rows, is_secondary = draft.entities[table].rows, draft.entities[table].is_secondary
    named |= {field.name: None for field in fields if is_secondary or field.blanks == rows > 0}
    named |= _stated_meanings(fields, named, draft)
    return [_measure(field, headers[field.name], named, field.name in bare, draft) for field in fields]


def _stated_meanings(fields: list[Field], named: dict[str, str | None], draft: CatalogDraft) -> dict[str, str | None]:
    """What the rows or a decision say of a column outranks its header, and any other column's claim to the same."""
    stated = {field.name: meaning for field in fields if (meaning := draft.columns[field.name].meaning) is not None}
    outranked = {name: None for name, concept in named.items() if concept in stated.values()}
    return outranked | {
        name: meaning if meaning in draft.vocabulary.concepts else None for name, meaning in stated.items()
    }


def _belied_by_size(named: dict[str, str | None], draft: CatalogDraft) -> list[str]:
    """Whole "sales" that are dwarfed by their "volume" are a count beside its value, and give no price."""
    units = {name: draft.vocabulary.concepts[concept].unit for name, concept in named.items() if concept}
    money, counts = ([name for name in units if units[name] == kind] for kind in ("money", "count"))
    if len(money) != 1 or (field := draft.fields[money[0]]).type != ColumnType.INTEGER:
        return []
    if _stated_currency(field, draft) or draft.lexicon.scale_in(field.column):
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
    own = tuple(word for word in unpadded if word not in subject)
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
        may_be_a_count = draft.fields[name].type == ColumnType.INTEGER and not _stated_currency(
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
    is_history = any(lexicon.has(draft.headers[f.name], "settled_on") for f in draft.fields_of(table, Role.TIME))
    if is_history and named in _BILLED:
        return _BILLED[named]  # it lists the invoices that are settled too, so their total is not what is owed
    if named and (
        not lexicon.has(subject, "either_way") or (lexicon.has(subject, "open_items") and named != "revenue")
    ):
        return named
    if any(lexicon.has(draft.headers[field.name], "shop") for field in draft.fields_of(table)):
        return None  # its vendor is the maker of what was sold, and its total holds tax and shipping
    things = (thing_of(field, draft) for field in draft.fields_of(table, Role.KEY, Role.CATEGORY, Role.NAME))
    return next(filter(None, map(lexicon.neighbours.exactly, things)), named)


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
    kind = _unit_kind(field, header, concept, bare, draft)
    aggregate = _aggregate(field, header, concept, kind, draft)
    in_percent = kind == "ratio" and not _holds_fractions(field, draft)
    doubtful = in_percent and not draft.lexicon.has(header, "percent", "average")
    _settle_unit(field, "number" if in_percent else kind, aggregate, draft)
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
    if "revenue" not in columns or "quantity" not in columns:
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
    if _stated_currency(field, draft) or draft.lexicon.has(header, "amount"):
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


def _unit_kind(field: Field, header: Phrase, concept: str | None, bare: bool, draft: CatalogDraft) -> UnitKind:
    lexicon = draft.lexicon
    if (field.name, "unit") in draft.settled:
        return field.unit.kind
    is_at_a_rate = len(header) > len(("5", "%")) and header[-2].isdecimal()  # "Tax 5%" is an amount
    if draft.columns[field.name].percent or (lexicon.has(header, "percent") and not is_at_a_rate):
        return "ratio"
    if concept:
        return draft.vocabulary.concepts[concept].unit
    if _stated_currency(field, draft) or lexicon.names(header, "taxed") or draft.columns[field.name].meaning == "":
        return "money"
    if lexicon.has(header, "count"):
        return "count"
    profile = draft.profiles[field.name]
    if lexicon.ends(header, "fraction") and profile.filled and 0 <= profile.low < profile.high <= 1:
        return "ratio"
    is_money = lexicon.has(header, "money") or lexicon.ends(header, "worth")
    beside = (draft.headers[other.name] for other in draft.fields_of(field.table, Role.MEASURE))
    is_money = is_money or (header == ("total",) and any(lexicon.has(other, "money") for other in beside))
    return "money" if is_money and not lexicon.ends(header, "unitless") else "number"


def _aggregate(field: Field, header: Phrase, concept: str | None, kind: UnitKind, draft: CatalogDraft) -> Aggregate:
    lexicon = draft.lexicon
    aggregate = draft.vocabulary.concepts[concept].aggregate if concept else "sum"
    if draft.fields[field.name].accounts is not None:
        return "closing"
    if draft.columns[field.name].dated_by:
        return "opening"
    is_mean = lexicon.has(header, "mean") or (lexicon.has(header, "average") and not lexicon.has(header, "amount"))
    if kind == "ratio" or (not concept and is_mean):
        return "avg"
    if not concept and lexicon.ends(draft.subject(field.table), "quotes") and kind != "count":
        return "avg"
    if aggregate == "sum" and (
        lexicon.has(header, "closing") or is_balance(draft.columns[field.name]) or _is_a_level(field, header, draft)
    ):
        aggregate = "closing"
    if aggregate != "closing":
        return aggregate
    if not _holds_snapshots(field.table, draft):
        return "sum"
    return "opening" if lexicon.has(header, "opening") else "closing"


def _is_a_level(field: Field, header: Phrase, draft: CatalogDraft) -> bool:
    """Debt or subscribers in a table of month ends, or any figure in a balance sheet."""
    lexicon, time = draft.lexicon, draft.fields.get(draft.entities[field.table].time or "")
    titles = [draft.subject(field.table), *map(stems_of, draft.tables[field.table].titles)]
    if any(lexicon.has(title, "balance_sheet") for title in titles):
        return True
    return bool(time and time.grain) and lexicon.names(lexicon.without(header, "amount", "count", "qualifier"), "level")


def _holds_snapshots(table: str, draft: CatalogDraft) -> bool:
    """Whether the same balance comes again on later dates. In a list of open invoices, each is there once."""
    entity = draft.entities[table]
    if entity.time is None:
        return False
    if entity.line or entity.as_at:
        return True
    dated_by = draft.fields[entity.time]
    if words.mentions(dated_by.label, "life_dates") or (words.is_a(dated_by.label, "starts") and not dated_by.grain):
        return False  # each person or loan is there once, on the day that it began
    members = [f for f in draft.fields_of(table, Role.KEY, Role.NAME) if thing_of(f, draft)]
    is_by_period = draft.fields[entity.time].grain is not None
    if entity.rows > 1 and not is_by_period and any(_names_each_row(field, draft) for field in members):
        return False  # a count of stock has one row for each product, whenever that was last counted
    if draft.lexicon.has(draft.subject(table), "snapshot"):
        return True
    documents = [f for f in draft.fields_of(table, Role.CATEGORY) if words.is_a(f.column, "documents")]
    itemised = any(is_unique(field, draft) for field in (*draft.fields_of(table, Role.KEY, Role.NAME), *documents))
    return not itemised and not draft.lexicon.has(draft.subject(table), "open_items")


def _names_each_row(field: Field, draft: CatalogDraft) -> bool:
    return not draft.lexicon.has(draft.headers[field.name], "document") and is_unique(field, draft)


def _settle_unit(field: Field, kind: UnitKind, aggregate: Aggregate, draft: CatalogDraft) -> None:
    titles = " ".join(draft.tables[field.table].titles)
    currency = _stated_currency(field, draft) or _row_currency(field, draft)
    currency = currency or (None if _has_own_currencies(field.table, draft) else draft.lexicon.currency_in(titles))
    scalable = kind in ("money", "number") and aggregate != "avg"
    headers = () if (column := draft.columns[field.name]).is_rescaled else column.made_from or (field.column,)
    scale = draft.lexicon.scale_in(" ".join(headers)) or (draft.lexicon.scale_in(titles) if scalable else None)
    unit = Unit(kind=kind, currency=currency if kind == "money" else None)
    draft.revise_field(field.name, unit=unit, scale=scale or 1)
    if (scale := draft.fields[field.name].scale) != 1:
        note = basis(
            "scaled-column",
            f"{field.label} is stated in units of {scale:,}; metrics multiply it out, and single rows are as stated.",
        )
        draft.revise_field(field.name, notes=(*field.notes, note))


def _stated_currency(field: Field, draft: CatalogDraft) -> str | None:
    if _has_own_currencies(field.table, draft):
        return None
    in_cells, in_header = draft.columns[field.name].currency, draft.lexicon.currency_in(field.column)
    return in_header if in_cells in (None, "$") and in_header else in_cells  # "$" does not say which dollar


def _has_own_currencies(table: str, draft: CatalogDraft) -> bool:
    """Its files were in different currencies, so the sign or the header of any one of them does not hold for all."""
    name = draft.entities[table].currency
    return name is not None and draft.columns[name].is_rescaled


def _row_currency(field: Field, draft: CatalogDraft) -> str | None:
    name = field.currency or draft.entities[field.table].currency
    return draft.fields[name].values[0].upper() if name and len(draft.fields[name].values) == 1 else None


def _polarity(header: Phrase, draft: CatalogDraft) -> Polarity:
    if draft.lexicon.has(header, "down"):
        return "down"
    return "up" if draft.lexicon.ends(header, "up") else "neutral"

"""Gives every measure a metric, counts rows and things, and applies the vocabulary's recipes."""

from collections.abc import Iterator

from milliner.datasets import columns, words
from milliner.datasets.model import Dataset
from milliner.naming import capitalised, identifier, in_sentence, plural, stems_of
from milliner.semantic.catalog import Field, Metric, Role, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import thing_of
from milliner.semantic.inference.labels import repeated_id
from milliner.semantic.inference.measure_names import read_measure_names
from milliner.semantic.inference.measures import MeasureColumn, read_measures
from milliner.semantic.inference.metric_groups import MetricGroup, Precedence, UnnamedMetric, name_metrics
from milliner.semantic.inference.recipes import apply_recipes
from milliner.semantic.inference.scenarios import row_scenarios
from milliner.semantic.query import Filter


def find_metrics(draft: CatalogDraft) -> None:
    rates = draft.fields[draft.rates.rate].table if draft.rates else None
    books = [
        book
        for table in draft.entities
        if not draft.is_of_books(table)
        for book in _books(table, table == rates, draft)
    ]
    apply_recipes(books, draft)
    name_metrics(books, draft)


def _books(table: str, is_rates: bool, draft: CatalogDraft) -> list[MetricGroup]:
    rows = row_scenarios(table, draft)
    books = {scenario: MetricGroup(table, scenario, filters) for scenario, filters in rows.items()}
    for measure in [] if is_rates else read_measures(table, draft):
        if measure.scenario:
            books.setdefault(measure.scenario, MetricGroup(table, measure.scenario))
        for scenario in [measure.scenario] if measure.scenario else rows:
            _read_measure(measure, books[scenario], draft)
    for book in list(books.values())[:1]:
        _add_counts(book, draft)
    return list(books.values())


def _read_measure(measure: MeasureColumn, book: MetricGroup, draft: CatalogDraft) -> None:
    _add_measure(measure, book, draft)
    if measure.bare and not measure.concept and measure.aggregate == "sum":
        read_measure_names(book, measure, draft)


def _add_measure(measure: MeasureColumn, book: MetricGroup, draft: CatalogDraft) -> None:
    """A stored ratio is only ever an average of rows, under a name that says so. Rule: ratios-are-recomputed."""
    metric = _column_metric(measure, book, draft)
    concept = measure.concept
    if concept is None or concept in book.measures:
        book.add(
            UnnamedMetric(_after_its_table(_of_own_rows(metric, measure, draft), measure, draft), Precedence.OTHER)
        )
        return
    book.measures[concept] = measure
    if measure.aggregate == "avg" and any(recipe.concept == concept for recipe in draft.vocabulary.recipes):
        book.add(UnnamedMetric(_row_average(metric, measure.field), Precedence.OTHER))
    elif draft.columns[measure.field.name].made_from and draft.columns[measure.field.name].meaning:
        book.add(_flow(metric, measure, concept, draft))
    elif draft.columns[measure.field.name].meaning or (measure.bare and not measure.scenario):
        book.add(_implied(metric, measure, concept, draft))
    else:
        book.add(UnnamedMetric(_stated(metric, concept, draft), Precedence.STATED))


def _of_own_rows(metric: Metric, measure: MeasureColumn, draft: CatalogDraft) -> Metric:
    """Only some rows of a statement are money out, or a refund."""
    if not draft.columns[measure.field.name].made_from or measure.aggregate != "sum":
        return metric
    return metric.model_copy(update={"filters": (*metric.filters, Filter(field=measure.field.name, op="not_blank"))})


def _flow(metric: Metric, measure: MeasureColumn, concept: str, draft: CatalogDraft) -> UnnamedMetric:
    """Money out or money in, which only some of the rows have."""
    metric = _of_own_rows(metric, measure, draft)
    update = {"name": concept, "label": draft.vocabulary.concepts[concept].label, "concept": concept}
    entities = draft.entities.values()
    if concept == "spend" and all(entity.label != "transactions" for entity in entities):
        entity = draft.entities[measure.field.table]
        draft.revise_entity(entity.name, label="transactions", synonyms=(*entity.synonyms, entity.label))
    is_card = concept == "spend" and any(field.short == "repayments" for field in draft.fields_of(measure.field.table))
    said = [metric.label.lower(), *draft.vocabulary.headers.get(f"{concept}_rows", ())]
    said = [name for name in said if not (is_card and name == "payment")]
    is_sales = concept == "receipts" and columns.is_of_processor(draft.tables[measure.field.table])
    said += draft.vocabulary.concepts["revenue"].words if is_sales else ()
    return UnnamedMetric(metric.model_copy(update=update | {"synonyms": tuple(said)}), Precedence.STATED)


def _after_its_table(metric: Metric, measure: MeasureColumn, draft: CatalogDraft) -> Metric:
    """The bare amount in a lone table of sales targets is the sales target. "Budget vs actual" is no one figure."""
    subject = draft.subject(measure.field.table)
    is_scenario = [bool(draft.lexicon.scenarios.exactly((word,))) for word in subject]
    if not measure.bare or measure.scenario or metric.scenario or is_scenario[-1:] != [True] or any(is_scenario[:-1]):
        return metric
    names = tuple(" ".join(subject[cut:]) for cut in range(len(subject)))
    return metric.model_copy(update={"synonyms": (*metric.synonyms, *names)})


def _stated(metric: Metric, concept: str, draft: CatalogDraft) -> Metric:
    """A column keeps its own name, but "cogs" is spelt COGS and "rebate" is rebates."""
    label = draft.vocabulary.concepts[concept].label
    spelling = {"name": concept, "label": label} if stems_of(metric.label) == stems_of(label) else {}
    return metric.model_copy(update={"concept": concept, **spelling})


def _column_metric(measure: MeasureColumn, book: MetricGroup, draft: CatalogDraft) -> Metric:
    field = measure.field
    averaged = measure.aggregate == "avg"
    return Metric(
        name=field.short,
        label=f"Average {in_sentence(field.label)}"
        if averaged and "average" not in field.label.lower()
        else field.label,
        formula=_aggregated(measure, draft) + (f" * {field.scale}" if field.scale != 1 else ""),
        tables=(field.table,),
        filters=book.filters,
        unit=field.unit,
        polarity=measure.polarity,
        synonyms=(field.label.lower(),) if averaged else _other_names(measure, draft),
        scenario=book.scenario,
        assumption=_how_it_adds_up(measure),
    )


def _aggregated(measure: MeasureColumn, draft: CatalogDraft) -> str:
    """A balance follows the day of booking, though a catalog file may date the rows by another."""
    field, formula = measure.field, f"{measure.aggregate}({measure.field.name})"
    day = next((f.name for f in draft.fields_of(field.table) if f.column == draft.columns[field.name].dated_by), None)
    return formula if day in (None, draft.entities[field.table].time) else f"dated({formula}, {day})"


def _other_names(measure: MeasureColumn, draft: CatalogDraft) -> tuple[str, ...]:
    """The column "Withdrawals (SGD)" answers to "withdrawals", and the first balance to "closing balance"."""
    field, said = measure.field, draft.vocabulary.headers
    names = [columns.bare(field.column).removesuffix(" in") or field.label.lower()]
    stored = [f.name for f in draft.fields_of(field.table) if f.name in draft.columns]
    balances = [name for name in stored if draft.columns[name].balance_of is not None]
    balances += [name for name in stored if columns.is_balance(draft.columns[name])]
    names += ["balance"] * (balances[:1] == [field.name])
    names += (name for kind in _kinds_of(field, draft) for name in said.get(f"{kind}_names", ()))
    direction = Dataset.of(draft.tables[field.table]).direction
    is_signed = direction and not direction.mark and not columns.is_of_processor(draft.tables[field.table])
    is_net = is_signed and words.is_a(columns.bare(field.column), "amounts")
    kind = "at_close" if measure.aggregate == "closing" else "netted" if is_net else ""
    return tuple(dict.fromkeys([*names, *(f"{word} {name}" for word in said.get(kind, ()) for name in names)]))


def _kinds_of(field: Field, draft: CatalogDraft) -> Iterator[str]:
    """What its cells or its table show a column to be, whatever it is called."""
    column, table = draft.columns[field.name], draft.tables[field.table]
    if column.made_from or (Dataset.of(table).direction and column.meaning == ""):
        yield field.short
    if any(note.code == "duration" and note.fields.get("unit") == "hours" for note in column.notes):
        yield "hours"
    is_of_charges = columns.is_of_processor(table) or any(
        draft.lexicon.has(draft.headers[other.name], "processor") for other in draft.fields_of(field.table)
    )
    if is_of_charges and words.is_a(columns.bare(column.name), "fees"):
        yield "fee"


def _how_it_adds_up(measure: MeasureColumn) -> str | None:
    label = measure.field.label
    return {
        "avg": f"{label} is a plain average of rows, each counting equally.",
        "closing": f"{label} is a balance, so it is taken at the last date of each period and not added up over time.",
        "opening": f"{label} is a balance, so it is taken at the first date of each period and not added up over time.",
    }.get(measure.aggregate)


def _row_average(metric: Metric, field: Field) -> Metric:
    label = f"Row average of {in_sentence(field.label)}"
    return metric.model_copy(update={"name": f"row_average_{field.short}", "label": label, "synonyms": ()})


def _implied(metric: Metric, measure: MeasureColumn, concept: str, draft: CatalogDraft) -> UnnamedMetric:
    known, field = draft.vocabulary.concepts[concept], measure.field
    meaning = f"{field.label} in {field.table.replace('_', ' ')} is taken to be {in_sentence(known.label)}."
    update = {
        "name": concept,
        "label": known.label,
        "concept": concept,
        "synonyms": (field.label.lower(),),
        "assumption": " ".join(filter(None, (meaning, metric.assumption))),
    }
    if not metric.scenario:
        _name_rows(field.table, known.rows, draft)
    return UnnamedMetric(metric.model_copy(update=update), Precedence.IMPLIED)


def _name_rows(table: str, names: tuple[str, ...], draft: CatalogDraft) -> None:
    """The rows of a table of spend are payments."""
    entity = draft.entities[table]
    is_free = bool(names) and all(other.label != names[0] for other in draft.entities.values())
    label = names[0] if is_free and entity.subject != entity.label else entity.label
    draft.revise_entity(table, label=label, synonyms=(*entity.synonyms, *names))


def _add_counts(book: MetricGroup, draft: CatalogDraft) -> None:
    entity = draft.entities[book.table]
    for field in sorted(
        draft.fields_of(book.table, Role.KEY, Role.NAME, Role.CATEGORY), key=lambda f: (f.blanks, f.role != Role.KEY)
    ):
        is_its_own = field.name == entity.key or (draft.headers[field.name] == ("id",) and not entity.key)
        thing = thing_of(field, draft) or (draft.subject(book.table) if is_its_own else ())
        if concept := draft.lexicon.counted.exactly(thing):
            book.counted.setdefault(concept, field.name)
    listed = draft.lexicon.counted.exactly(draft.subject(book.table))
    if listed and (listed not in book.counted or draft.profiles[book.counted[listed]].unique) and not book.scenario:
        book.add(UnnamedMetric(book.metric(listed, f"count({book.table})", draft), Precedence.STATED))
    else:
        book.add(
            UnnamedMetric(
                _row_count(book, listed in book.counted and _is_document(book.table, draft), draft), Precedence.OTHER
            )
        )
    if not listed and (own := repeated_id(book.table, draft)):
        things = plural(" ".join(draft.subject(book.table)))
        update = {"name": identifier(things), "label": capitalised(things), "formula": f"distinct({own})"}
        book.add(UnnamedMetric(_row_count(book, False, draft).model_copy(update=update), Precedence.OTHER))
    for concept, name in book.counted.items():
        if concept not in book.concepts and not book.scenario and not _is_counted_elsewhere(concept, name, draft):
            standing = Precedence.STATED if concept == listed else Precedence.COMPUTED
            metric = book.metric(concept, f"distinct({name})", draft)
            book.add(UnnamedMetric(_of_sales(metric, book) if concept == "orders" else metric, standing))


def _of_sales(orders: Metric, book: MetricGroup) -> Metric:
    """A marketplace also names an order beside its later fees and refunds."""
    receipts = book.concepts.get("receipts")
    return orders.model_copy(update={"filters": receipts.metric.filters}) if receipts else orders


def _is_document(table: str, draft: CatalogDraft) -> bool:
    return draft.lexicon.ends(draft.subject(table), "document")


def _is_counted_elsewhere(concept: str, name: str, draft: CatalogDraft) -> bool:
    """By the table that it looks up. In a list of other things, an id that finds nothing there counts nothing."""
    counted, table = draft.lexicon.counted, draft.fields[name].table
    if name in draft.joins:
        return counted.exactly(draft.subject(draft.fields[draft.joins[name].one].table)) is not None
    others = (counted.exactly(draft.subject(other)) for other in draft.entities if other != table)
    return bool(draft.entities[table].display) and concept in others


def _row_count(book: MetricGroup, repeats: bool, draft: CatalogDraft) -> Metric:
    """`repeats`: a table called "orders" has several rows to an order, so its rows must not be called orders."""
    if repeats:
        draft.revise_entity(book.table, label=" ".join([*draft.subject(book.table), "lines"]))
    return Metric(
        name=f"{book.table}_{'line_' if repeats else ''}count",
        label=f"Number of {draft.entities[book.table].label}",
        formula=f"count({book.table})",
        tables=(book.table,),
        filters=book.filters,
        unit=Unit(kind="count"),
    )

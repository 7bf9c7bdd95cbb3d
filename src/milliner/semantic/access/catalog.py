"""The catalog of narrowed data. All values in it are read from that data, and only structure comes from the whole."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from milliner.books.model import LedgerMapping
from milliner.errors import InvalidInput
from milliner.naming import identifier
from milliner.semantic.access.columns import lost_metrics, with_dependants
from milliner.semantic.authoring.document import Document, WrittenMetric, WrittenTable, wordings_in
from milliner.semantic.authoring.metrics import apply_metrics
from milliner.semantic.build import drafted
from milliner.semantic.catalog import Catalog, Entity, Field, Metric, Role
from milliner.semantic.inference.books_tables import with_views_in_place
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import Data

_NAMING_FIELDS = ("key", "time", "currency", "scenario_field")


@dataclass(frozen=True)
class Heritage:
    """Inferred afresh, a budget seen alone would pass for sales, and revenue would do without a hidden discount."""

    whole: Catalog
    document: Document
    tables: Collection[str]
    lost: Collection[str]
    """Fields."""

    def catalog(self, data: Data, vocabulary: Vocabulary) -> Catalog:
        tables = {n: self._written(n, table) for n, table in self.document.tables.items() if n in self.tables}
        document = Document(version=1, calendar=self.whole.calendar, tables=tables)
        sources = with_views_in_place(
            data, vocabulary, document.model_copy(update={"metrics": self.document.metrics}), self._mappings(data)
        )
        draft = drafted(sources, vocabulary, inherit=self._inherit, define=self._define)
        kept = {name: metric for name, metric in self.document.metrics.items() if name in draft.metrics}
        return draft.catalog().model_copy(
            update={"wordings": wordings_in(document.model_copy(update={"metrics": kept}))}
        )

    def _mappings(self, data: Data) -> dict[str, LedgerMapping | None]:
        """Some rows of a ledger do not show its signs, and only what was part of the books is so now."""
        books = self.whole.books
        known = (
            {identifier(name): books.mappings.get(name, LedgerMapping()) for name in books.replaced} if books else {}
        )
        return {table.name: known.get(table.name) for table in data.tables}

    def _written(self, table: str, written: WrittenTable) -> WrittenTable:
        columns = {n: c for n, c in written.columns.items() if n not in self.lost and f"{table}.{n}" not in self.lost}
        words = {
            key: getattr(written, key) for key in {"label", "synonyms", "fresh_within_days"} & written.model_fields_set
        }
        return WrittenTable(columns=columns, **words)

    def _inherit(self, draft: CatalogDraft) -> None:
        tables = [table for table in draft.entities if not (draft.books and draft.books.role_of(table))]
        for table in tables:
            self._inherit_table(self.whole.entities[table], draft)
        for field in (
            self.whole.fields[f.name] for t in tables for f in draft.fields_of(t) if f.name in self.whole.fields
        ):
            self._inherit_field(field, draft)
        for join in self.whole.joins:
            if all(name in draft.fields and draft.fields[name].table in tables for name in (join.many, join.one)):
                known = join.determines and tuple(name for name in join.determines if name in draft.fields)
                draft.joins[join.many] = join.model_copy(update={"determines": known})
        rates = self.whole.rates
        if rates and not {rates.currency, rates.rate, rates.time}.intersection(self.lost):
            draft.rates = rates
        draft.settled.add(("", "rates"))

    def _inherit_table(self, entity: Entity, draft: CatalogDraft) -> None:
        named = {key: name if (name := getattr(entity, key)) in draft.fields else None for key in _NAMING_FIELDS}
        display = tuple(name for name in entity.display if name in draft.fields)
        draft.revise_entity(entity.name, **named, display=display, scenario=entity.scenario)
        draft.settled.update((entity.name, key) for key in (*named, "display", "scenario"))

    def _inherit_field(self, field: Field, draft: CatalogDraft) -> None:
        beside = {other.label for other in self.whole.fields_of(field.table) if other.name not in self.lost}
        changes = {
            "per": None if field.per in self.lost else field.per,
            "rivals": tuple(label for label in field.rivals if label in beside),
            "grain": field.grain,
            "secret": field.secret,
            **({"role": field.role} if field.role != Role.NAME else {}),
        }
        draft.revise_field(field.name, **changes)
        draft.settled.update((field.name, key) for key in (*changes, "join"))

    def _define(self, _: Document, draft: CatalogDraft) -> None:
        """The team's metrics that still can be, and no stand-in for any metric that cannot."""
        lost = [self.whole.metrics[name] for name in lost_metrics(self.lost, self.tables, self.whole)]
        written = {n: m for n, m in self.document.metrics.items() if n not in {metric.name for metric in lost}}
        apply_metrics(Document(version=1, metrics=_workable(written, draft)), draft)
        stand_ins = {m.name for m in draft.metrics.values() if any(self._stands_in(m, gone) for gone in lost)}
        for name in with_dependants(stand_ins, draft.catalog()):
            del draft.metrics[name]
        for plan in [m for m in draft.metrics.values() if m.plans and m.plans not in draft.metrics]:
            draft.revise_metric(plan.name, plans=None)

    def _stands_in(self, metric: Metric, gone: Metric) -> bool:
        if not set(gone.tables).intersection(self.tables) and gone.name not in self.document.metrics:
            return False  # another table's figure of the same name is a figure in its own right
        is_alike = metric.concept and (metric.concept, metric.scenario) == (gone.concept, gone.scenario)
        is_new = metric.name not in self.whole.metrics
        return metric.name == gone.name or bool(is_alike and is_new and set(metric.tables) & set(gone.tables))


Written = Mapping[str, WrittenMetric | None]


def _workable(written: Written, draft: CatalogDraft) -> Written:
    """A written metric may rest on an inferred one for which no row can be seen."""
    if _applies(written, draft):
        return written
    kept: dict[str, WrittenMetric | None] = {}
    while more := {n: m for n, m in written.items() if n not in kept and _applies({**kept, n: m}, draft)}:
        kept |= more if _applies(kept | more, draft) else dict([next(iter(more.items()))])
    return kept


def _applies(written: Written, draft: CatalogDraft) -> bool:
    metrics, settled, applies = dict(draft.metrics), set(draft.settled), False
    with suppress(InvalidInput):
        apply_metrics(Document(version=1, metrics=written), draft)
        applies = True
    draft.metrics, draft.settled = metrics, settled
    return applies

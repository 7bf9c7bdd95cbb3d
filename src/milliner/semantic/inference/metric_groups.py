"""A book is one table's figures in one scenario. Metrics are gathered in books, and named when all are known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from milliner.naming import capitalised, in_sentence, stems_of, unused
from milliner.semantic.catalog import Metric, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.measures import MeasureColumn
from milliner.semantic.query import Filter


class Precedence(IntEnum):
    """Where several tables hold one concept, the lowest is the main one."""

    STATED = 0
    COMPUTED = 1
    IMPLIED = 2
    LOOKED_UP = 3
    POSTED = 4
    OTHER = 5


@dataclass(eq=False)
class UnnamedMetric:
    """A metric that so far has only the name that it would like."""

    metric: Metric
    standing: Precedence
    parts: dict[str, "UnnamedMetric"] = field(default_factory=dict)
    """The metrics that its formula holds as `{placeholders}`."""


@dataclass
class MetricGroup:
    table: str
    scenario: str | None
    filters: tuple[Filter, ...] = ()
    measures: dict[str, MeasureColumn] = field(default_factory=dict)
    counted: dict[str, str] = field(default_factory=dict)
    """The field that identifies each order, customer and so on."""
    concepts: dict[str, UnnamedMetric] = field(default_factory=dict)
    entries: list[UnnamedMetric] = field(default_factory=list)

    def add(self, entry: UnnamedMetric) -> None:
        if entry.metric.concept:
            self.concepts[entry.metric.concept] = entry
        self.entries.append(entry)

    def metric(self, concept: str, formula: str, draft: CatalogDraft, currency: str | None = None) -> Metric:
        """A metric of this book that takes its name, unit and polarity from a concept."""
        known = draft.vocabulary.concepts[concept]
        return Metric(
            name=concept,
            label=known.label,
            formula=formula,
            tables=(self.table,),
            filters=self.filters,
            unit=Unit(kind=known.unit, currency=currency if known.unit == "money" else None),
            polarity=known.polarity,
            concept=concept,
            scenario=self.scenario,
        )


def name_metrics(books: Sequence[MetricGroup], draft: CatalogDraft) -> None:
    """The main metric of a concept gets the short name and comes first; any other is named after its table."""
    entries = sorted((entry for book in books for entry in book.entries), key=lambda entry: precedence(entry, draft))
    wishes = {entry: _with_scenario(entry.metric, draft) for entry in entries}
    wanted = Counter(metric.name for metric in wishes.values())
    names: dict[UnnamedMetric, str] = {}
    claimed: set[tuple[str | None, str | None]] = set()
    for entry, metric in wishes.items():
        is_second = (metric.scenario, metric.concept) in claimed and entry.metric.name == metric.concept
        claimed.add((metric.scenario, metric.concept))
        short = [metric.name] if not is_second and (metric.concept or wanted[metric.name] == 1) else []
        names[entry] = name = unused(draft.metrics, *short, _qualified(metric))
        label = metric.label if name == metric.name else f"{metric.label} ({metric.tables[0].replace('_', ' ')})"
        synonyms = metric.synonyms if name == metric.name else (metric.label.lower(), *metric.synonyms)
        draft.metrics[name] = metric.model_copy(update={"name": name, "label": label, "synonyms": synonyms})
    _mention_rivals([entry for entry in entries if entry.standing <= Precedence.IMPLIED], names, draft)
    for entry in filter(lambda entry: entry.parts, entries):
        parts = {placeholder: names[part] for placeholder, part in entry.parts.items()}
        draft.revise_metric(names[entry], formula=entry.metric.formula.format_map(parts))


def _mention_rivals(entries: Sequence[UnnamedMetric], names: dict[UnnamedMetric, str], draft: CatalogDraft) -> None:
    """Where an unrelated file or a like table holds the same money, the main metric says that it is left out."""
    first: dict[tuple[str | None, str | None], UnnamedMetric] = {}
    for entry in (entry for entry in entries if entry.metric.concept and entry.metric.unit.kind == "money"):
        main = first.setdefault((entry.metric.concept, entry.metric.scenario), entry)
        one, other = main.metric.tables[0], entry.metric.tables[0]
        is_related = one == other or other in draft.lookups(one) or one in draft.lookups(other)
        is_loose = draft.tables[other].file and not draft.tables[other].in_database
        is_alike = {f.short for f in draft.fields_of(one)} == {f.short for f in draft.fields_of(other)}
        if not is_related and (is_loose or is_alike):
            metric = draft.metrics[names[main]]
            text = (
                f"{draft.entities[other].origin} also holds {in_sentence(metric.label)}, which is not in this figure."
            )
            draft.revise_metric(metric.name, assumption=" ".join(filter(None, (metric.assumption, text))))


def precedence(entry: UnnamedMetric, draft: CatalogDraft) -> tuple[bool, bool, bool, bool, Precedence, int]:
    metric, entity = entry.metric, draft.entities[entry.metric.tables[0]]
    undated = entity.time is None and metric.unit.kind != "count"
    return (
        metric.scenario is not None,
        metric.concept is None,
        entity.is_secondary,
        undated,
        entry.standing,
        -entity.rows,
    )


def _with_scenario(metric: Metric, draft: CatalogDraft) -> Metric:
    if not metric.scenario or draft.lexicon.scenarios.within(stems_of(metric.name)):
        return metric
    label = capitalised(f"{metric.scenario.replace('_', ' ').strip()} {in_sentence(metric.label)}")
    return metric.model_copy(update={"name": f"{metric.scenario}_{metric.name.lstrip('_')}", "label": label})


def _qualified(metric: Metric) -> str:
    return f"{metric.tables[0]}_{metric.name.removeprefix(metric.tables[0] + '_').lstrip('_')}"

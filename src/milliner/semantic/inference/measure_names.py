"""Reads a table of metric and value, in which each metric is a figure of its own."""

from milliner.naming import identifier, stems_of
from milliner.semantic.catalog import Field, Metric, Sides, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.measures import MeasureColumn
from milliner.semantic.inference.metric_groups import MetricGroup, Precedence, UnnamedMetric
from milliner.semantic.query import Filter


def read_measure_names(group: MetricGroup, measure: MeasureColumn, draft: CatalogDraft) -> None:
    fields = [f for f in draft.fields_of(group.table) if draft.lexicon.names(draft.headers[f.name], "measure_name")]
    if not fields or not fields[0].values:
        return
    draft.revise_entity(group.table, sides=Sides(field=fields[0].name, credits=()))
    for name in fields[0].values:
        concept = draft.lexicon.measures.exactly(stems_of(name))
        if _is_a_level(name, concept, draft) and draft.entities[group.table].time:
            group.add(_level(name, fields[0], measure, group, draft))
        elif concept and concept not in group.concepts and draft.vocabulary.concepts[concept].aggregate != "avg":
            group.add(_of_concept(concept, name, fields[0], measure, group, draft))


def _is_a_level(name: str, concept: str | None, draft: CatalogDraft) -> bool:
    """Subscribers and MRR, like cash, stand at some figure on each date."""
    words, lexicon = stems_of(name), draft.lexicon
    if concept and draft.vocabulary.concepts[concept].aggregate == "closing":
        return False  # its concept says so already
    is_flow = lexicon.has(words, "percent", "average", "movement")
    return not is_flow and (
        lexicon.has(words, "closing") or lexicon.names(lexicon.without(words, "amount", "count", "qualifier"), "level")
    )


def _level(name: str, field: Field, measure: MeasureColumn, group: MetricGroup, draft: CatalogDraft) -> UnnamedMetric:
    metric = Metric(
        name=identifier(name),
        label=name,
        formula=_formula("closing", measure),
        tables=(group.table,),
        filters=(*group.filters, Filter(field=field.name, values=(name,))),
        unit=measure.field.unit if draft.lexicon.has(stems_of(name), "money") else Unit(),
        scenario=group.scenario,
        assumption=f"{name} is a balance, so it is taken at the last date of each period and not added up over time.",
    )
    return UnnamedMetric(metric, Precedence.POSTED)


def _of_concept(
    concept: str, name: str, field: Field, measure: MeasureColumn, group: MetricGroup, draft: CatalogDraft
) -> UnnamedMetric:
    aggregate = draft.vocabulary.concepts[concept].aggregate if draft.entities[group.table].time else "sum"
    metric = group.metric(concept, _formula(aggregate, measure), draft, measure.field.unit.currency)
    update = {
        "filters": (*group.filters, Filter(field=field.name, values=(name,))),
        "assumption": f'{metric.label} is taken from "{name}" in the report.',
    }
    return UnnamedMetric(metric.model_copy(update=update), Precedence.POSTED)


def _formula(aggregate: str, measure: MeasureColumn) -> str:
    scale = measure.field.scale
    return f"{aggregate}({measure.field.name})" + (f" * {scale}" if scale != 1 else "")

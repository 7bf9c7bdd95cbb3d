"""Tells plans from actuals, whether a table, a column or a row holds them, and pairs each plan with its actual."""

from collections import defaultdict

from milliner.naming import Phrase, identifier, stems_of
from milliner.semantic.catalog import Field, Metric, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.vocabulary_index import ACTUAL
from milliner.semantic.query import Filter

_MOST_SCENARIOS = 12


def find_scenarios(draft: CatalogDraft) -> None:
    measured = {table for table in draft.entities if draft.fields_of(table, Role.MEASURE)}
    for table in measured:
        field = next((f for f in draft.fields_of(table, Role.CATEGORY) if _lists_scenarios(f, draft)), None)
        draft.revise_entity(table, scenario_field=field.name if field else None)
        # With nothing to set it against, a file called "budget" is simply the data.
        if any(_may_be_actuals(other, draft) for other in measured - {table}) and not field:
            draft.revise_entity(table, scenario=_table_scenario(table, draft))


def _may_be_actuals(table: str, draft: CatalogDraft) -> bool:
    """A calendar or a list of regions may have numbers too."""
    is_looked_up = any(table in draft.lookups(other) for other in draft.entities)
    headers = (draft.headers[field.name] for field in draft.fields_of(table, Role.MEASURE))
    return not is_looked_up or any(draft.lexicon.has(header, "money", "count", "amount") for header in headers)


def row_scenarios(table: str, draft: CatalogDraft) -> dict[str | None, tuple[Filter, ...]]:
    """Each scenario that the table's rows hold (None for actuals), with the filter that keeps it apart."""
    entity = draft.entities[table]
    if not entity.scenario_field:
        return {entity.scenario: ()}
    field = draft.fields[entity.scenario_field]
    values: dict[str | None, list[str]] = defaultdict(list)
    for value in field.values:
        scenario = draft.lexicon.scenarios.exactly(stems_of(value)) or identifier(value)
        values[None if draft.lexicon.scenarios.within(stems_of(value)) == ACTUAL else scenario].append(value)
    ordered = sorted(values, key=lambda scenario: scenario or "")
    return {scenario: (Filter(field=field.name, values=tuple(values[scenario])),) for scenario in ordered}


def pair_plans(draft: CatalogDraft) -> None:
    actuals: dict[Phrase, list[Metric]] = defaultdict(list)
    for metric in draft.metrics.values():
        if not metric.scenario:
            for key in (*_meanings(metric, draft), *(("table:", table) for table in metric.tables)):
                actuals[key].append(metric)
    for plan in [metric for metric in draft.metrics.values() if metric.scenario and not metric.plans]:
        alike = [actual for key in _meanings(plan, draft) for actual in actuals[key]]
        if alike:
            beside = [actual for actual in alike if actual.tables == plan.tables]
            draft.revise_metric(plan.name, plans=(beside or alike)[0].name)
        elif actual := _only_candidate(plan, actuals["table:", plan.tables[0]], draft):
            _assume_plan(plan, actual, draft)


def _lists_scenarios(field: Field, draft: CatalogDraft) -> bool:
    if not 1 < len(field.values) <= _MOST_SCENARIOS:
        return False
    found = [draft.lexicon.scenarios.within(stems_of(value)) for value in field.values]
    exact = {draft.lexicon.scenarios.exactly(stems_of(value)) for value in field.values}
    return (ACTUAL in found and len(set(found) - {None}) > 1) or (None not in exact and len(exact) > 1)


def _table_scenario(table: str, draft: CatalogDraft) -> str | None:
    """Not for budget_vs_actual, nor for a list of the plans that customers are on."""
    headers = [draft.subject(table), *(draft.headers[field.name] for field in draft.fields_of(table, Role.MEASURE))]
    if any(draft.lexicon.scenarios.exactly((word,)) == ACTUAL for header in headers for word in header):
        return None
    return None if draft.entities[table].display else draft.lexicon.scenarios.within(draft.subject(table))


def _meanings(metric: Metric, draft: CatalogDraft) -> list[Phrase]:
    words = tuple(word for word in stems_of(metric.label) if not draft.lexicon.scenarios.exactly((word,)))
    return [("concept:", metric.concept)] if metric.concept else [words] if words else []


def _only_candidate(plan: Metric, beside: list[Metric], draft: CatalogDraft) -> Metric | None:
    """What a bare "budget" is for: the one sum beside it, or else the main sum of money that it could be."""
    if plan.concept or any(draft.lexicon.without(words, "amount", "granted") for words in _meanings(plan, draft)):
        return None
    if sums := _sums(beside):
        stated = [metric for metric in sums if draft.lexicon.scenarios.within(stems_of(metric.label)) == ACTUAL]
        stated.sort(key=lambda metric: metric.unit.kind != "money")
        return stated[0] if stated else sums[0] if len(sums) == 1 and not _is_a_duration(sums[0], draft) else None
    money = [metric for metric in _sums(list(draft.metrics.values())) if metric.unit.kind == "money"]
    shared = {field.short for field in draft.fields_of(plan.tables[0], Role.CATEGORY, Role.KEY)}
    return max(money, key=lambda metric: _fit(metric, shared, draft), default=None)


def _is_a_duration(metric: Metric, draft: CatalogDraft) -> bool:
    """A bare budget beside a number of days may well be money."""
    return metric.unit.kind != "money" and draft.lexicon.has(stems_of(metric.label), "span")


def _sums(metrics: list[Metric]) -> list[Metric]:
    return [m for m in metrics if not m.scenario and m.formula.startswith("sum(") and m.unit.kind != "count"]


def _fit(actual: Metric, shared: set[str], draft: CatalogDraft) -> tuple[int, bool]:
    fields = {field.short for field in draft.fields_of(actual.tables[0])}
    return len(fields & shared), actual.concept is not None


def _assume_plan(plan: Metric, actual: Metric, draft: CatalogDraft) -> None:
    draft.revise_metric(
        plan.name,
        plans=actual.name,
        concept=actual.concept,
        unit=actual.unit.model_copy(update={"currency": plan.unit.currency or actual.unit.currency}),
        polarity=actual.polarity,
        assumption=f"{plan.label} is taken to be the {plan.scenario} for {actual.label}.",
    )

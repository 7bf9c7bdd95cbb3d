"""Queries over the same rows take one scan between them, however each is split."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import itemgetter

from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.binding.needed_figures import MOVEMENTS, Sort
from milliner.semantic.compiler.execution import cells
from milliner.semantic.compiler.execution.result_rows import Record, result_of, sort_values
from milliner.semantic.compiler.execution.run_plan import fetch, finished
from milliner.semantic.compiler.facts import audits
from milliner.semantic.compiler.planning import QueryPlan
from milliner.semantic.compiler.select.empty_groups import is_filtered_count
from milliner.semantic.compiler.select.group_by import TOTAL, Level
from milliner.semantic.compiler.select.merging import MOST_GROUPING_KEYS, ROLLED_UP, Merge
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal, Result

MOST_GROUPS = 200_000
"""With more than this in all, each query is better ordered and cut by the database."""


def batch_key(plan: QueryPlan) -> object | None:
    """What plans must have in common to share a scan. None for one that needs the database to test or rank it."""
    last = plan.last
    if not isinstance(last, AggregatePlan) or plan.earlier or plan.query.joins or last.is_apart or last.is_bridged:
        return None
    has_empty_groups = last.merge.zeros or any(is_filtered_count(fact, last.merge.layout) for fact in last.merge.facts)
    if last.request.tests or last.request.windows or has_empty_groups:
        return None
    rows = last.query.model_copy(update={"metrics": (), "dimensions": (), "order": (), "limit": None})
    return rows.model_dump_json(), frozenset(fact.kind for fact in last.merge.facts)


def execute_together(
    plans: Sequence[QueryPlan], plan_of: Callable[[Query], QueryPlan | Refusal]
) -> list[Result] | None:
    """None if they turn out not to fit in one statement."""
    members = [plan.last for plan in plans if isinstance(plan.last, AggregatePlan)]
    metrics = dict.fromkeys(
        figure.name for member in members for figure in member.request.figures if figure.name not in MOVEMENTS
    )
    dimensions = dict.fromkeys(name for member in members for name in member.query.dimensions)
    whole = plan_of(
        members[0].query.model_copy(
            update={"metrics": tuple(metrics), "dimensions": tuple(dimensions), "order": (), "limit": None}
        )
    )
    if isinstance(whole, Refusal) or not isinstance(whole.last, AggregatePlan) or len(dimensions) >= MOST_GROUPING_KEYS:
        return None
    merge = replace(whole.last.merge, facts=[audits.with_tallies(fact) for fact in whole.last.merge.facts])
    names = [_names_in(merge, member) for member in members]
    if whole.last.is_apart or None in names:
        return None
    levels = [_level(member, own or {}) for member, own in zip(members, names, strict=True)]
    statements: list[str] = []
    every_level = list(dict.fromkeys([*levels, TOTAL]))
    records = fetch(merge.context, merge.groups(every_level).limit(MOST_GROUPS, copy=False), statements)
    if len(records) >= MOST_GROUPS:
        return None
    by_level: dict[int, list[Record]] = defaultdict(list)
    for record in records:
        by_level[record.get(ROLLED_UP, 0)].append(record)
    total = next(iter(by_level[merge.layout.mask(TOTAL)]), {})
    results = (
        _result(member, by_level[merge.layout.mask(level)], total, own or {})
        for member, level, own in zip(members, levels, names, strict=True)
    )
    return [finished(plan, result, statements) for plan, result in zip(plans, results, strict=True)]


def _names_in(merge: Merge, member: AggregatePlan) -> dict[str, str] | None:
    """What the shared statement calls each of a plan's columns. None if it lacks one, or dates its rows otherwise."""
    slots = {measure: name for name, measure in merge.measures.items()}
    splits = {split.attribute: split for split in merge.layout.splits}
    own, measures = member.merge.layout, member.overall.measures
    if merge.timelines != member.merge.timelines or not slots.keys() >= set(measures.values()):
        return None
    names = {name: slots[measure] for name, measure in measures.items()} | ({PERIOD: PERIOD} if own.trend else {})
    for split in own.splits:
        if split.attribute not in splits:
            return None
        names |= {split.key: splits[split.attribute].key, split.shown: splits[split.attribute].shown}
    return names


def _level(member: AggregatePlan, names: dict[str, str]) -> Level:
    return frozenset(names[key] for key in member.merge.layout.keys)


def _result(plan: AggregatePlan, shared: Sequence[Record], total: Record, names: dict[str, str]) -> Result:
    """In the order that the plan's own statement would give: blanks last, and ties by their members."""
    records = [{name: record[there] for name, there in names.items()} for record in shared]
    records = [record for record in records if all(record[split.key] is not None for split in plan.ranker.ranked)]
    by_members = [Sort(name, False) for name in dict.fromkeys([*plan.merge.layout.shown, *plan.merge.layout.keys])]
    for sort in reversed([*plan.ranker.sorts, *by_members]):
        valued = list(zip(sort_values(plan, sort, records), records, strict=True))
        known = sorted((pair for pair in valued if pair[0] is not None), key=itemgetter(0), reverse=sort.descending)
        records = [record for _, record in known] + [record for value, record in valued if value is None]
    first = records[: cells.rows_to_fetch(plan.query.limit)]
    return result_of(plan, first, {name: total.get(there) for name, there in names.items()}, len(records))

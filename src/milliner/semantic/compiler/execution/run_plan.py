"""Runs a plan."""

from collections.abc import Sequence

from sqlglot import exp

from milliner.notes import warning
from milliner.semantic.compiler import summaries
from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.binding.validation import WORD, what_ifs
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.execution import cells
from milliner.semantic.compiler.execution.result_rows import Record, result_of
from milliner.semantic.compiler.facts import audits
from milliner.semantic.compiler.listing import ListingPlan, listing_of
from milliner.semantic.compiler.planning import QueryPlan
from milliner.semantic.compiler.refusals import MISSING, QueryRefused
from milliner.semantic.compiler.select.group_by import TOTAL
from milliner.semantic.compiler.select.merging import ROLLED_UP
from milliner.semantic.compiler.select.ranking import GROUP_COUNT
from milliner.semantic.compiler.stages import Plan
from milliner.semantic.compiler.time.coverage import latest_of
from milliner.semantic.results import Heading, Origin, Result


def execute(plan: QueryPlan) -> Result:
    for stage in plan.earlier.values():
        _check(stage)
    statements: list[str] = []
    return finished(plan, _result(plan.last, statements), statements)


def fetch(context: QueryContext, statement: exp.Select, statements: list[str]) -> list[Record]:
    """Run a statement whose figures reach a result, and so belongs in its lineage."""
    names = statement.named_selects
    statements.append(context.render(statement))
    return [
        dict(zip(names, row, strict=True)) for row in context.probes.select(str(context.connection), statements[-1])
    ]


def finished(plan: QueryPlan, result: Result, statements: Sequence[str]) -> Result:
    """With its lineage and its notes."""
    context, query = plan.context, plan.query
    asked = context.period(query.period) if query.period else result.period
    origins = tuple(
        Origin(table=t.name, origin=t.origin, fingerprint=t.fingerprint, latest=latest_of(context, t, asked))
        for t in list(context.tables.values())
    )
    _check_empty_tables(plan, result)
    if query.summary:
        named = zip(result.metrics, summaries.names_of(query), strict=True)
        total = None if result.dimensions else result.total
        result = result.model_copy(
            update={"metrics": tuple(h.model_copy(update={"name": n}) for h, n in named), "total": total}
        )
    if supposed := what_ifs(query):
        context.disclose(
            warning("what-if", "This is a what-if, from numbers that were given. It is not what happened.")
        )
        marked = {
            side: tuple(_marked(h, supposed, query.summary) for h in getattr(result, side))
            for side in ("dimensions", "metrics")
        }
        result = result.model_copy(update=marked)
    return result.model_copy(update={"sql": tuple(statements), "origins": origins, "notes": tuple(context.notes)})


def _check_empty_tables(plan: QueryPlan, result: Result) -> None:
    """Rule: missing-is-not-zero. Nothing, from a table with no rows, answers only how many rows it has."""
    context = plan.context
    is_nothing = not any(any(row.values or row.members) for row in result.rows)
    is_tally = len(context.tables) == 1 and [value for row in result.rows for value in row.values] == [0]
    for entity in (e for e in context.tables.values() if not e.rows):
        if context.catalog.books and context.catalog.books.role_of(entity.name):
            continue
        text = f"The table of {entity.subject} has no rows"
        if is_nothing and not is_tally:
            raise QueryRefused(MISSING, f"{text}, so it cannot answer that.")
        context.disclose(warning("empty-table", f"{text}."))


def _marked(heading: Heading, supposed: set[str], summary: str | None) -> Heading:
    if not summary and supposed.isdisjoint(WORD.findall(heading.name)):
        return heading
    return heading.model_copy(update={"what_if": True, "label": f"{heading.label} (what-if)"})


def _check(stage: Plan) -> None:
    """A stage is run on its own only for what it must disclose: a tie at its limit, or blanks in its sums."""
    has_tallies = isinstance(stage, AggregatePlan) and any(m.tally for m in stage.overall.measures.values())
    if stage.query.limit and stage.query.limit < cells.ROW_LIMIT:
        _result(stage, [])
    elif isinstance(stage, AggregatePlan) and has_tallies:
        [total] = fetch(stage.context, stage.overall.groups([TOTAL]), [])
        for fact in stage.overall.facts:
            audits.disclose_blanks(stage.context, fact, total)


def _result(plan: Plan, statements: list[str]) -> Result:
    records = fetch(plan.context, plan.statement, statements)
    if isinstance(plan, ListingPlan):
        return listing_of(plan, records)
    if plan.total_statement is not None:
        [total] = fetch(plan.context, plan.total_statement, statements)
    else:
        is_split = bool(plan.merge.layout.keys)
        total = next((record for record in records[:1] if record.get(ROLLED_UP) or not is_split), {})
        records = records[1:] if total and is_split else records
    return result_of(plan, records, total, records[0].get(GROUP_COUNT, 1) if records else 0)

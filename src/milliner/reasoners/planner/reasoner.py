"""The built-in planner's script for a question: read it, get its evidence through the tools, and answer."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Artifact, Excerpt, Grid
from milliner.evidence.claims import Item
from milliner.evidence.quotes import leading_member, quote
from milliner.language.reading import Reading
from milliner.language.suggestions import nearest_questions
from milliner.language.tree import Quantity, walk
from milliner.notes import basis
from milliner.reasoners.dialogue import Stuck, obtain
from milliner.reasoners.interface import NextAction
from milliner.reasoners.planner import narration
from milliner.reasoners.planner.recalling import shaped
from milliner.reasoners.planner.understanding import understand
from milliner.reasoners.scripts import Job, Script, call, fields
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Query
from milliner.tools.outputs import Found

LONGEST_UNASKED_LIST = 50
PLAIN = 2.0
"""What a reading of three or four names costs."""
EXPLAINED_BY = ("period", "compare", "filters", "has", "time", "dimensions")
BEYOND_THE_PLANNER = ("unread", "unknown-words", "beyond-the-planner", "left-unsaid", "too-involved", "too-long")
NO_MODEL = basis("no-model", "A language model can read more kinds of question. To connect one, pass --model.")


def answer_question(job: Job) -> Script[None]:
    try:
        reading, lead = yield from _counted((yield from understand(job)))
        items = lead + (yield from INTENTS.get(reading.intent, _report)(reading, job))
        yield call("answer", items=[fields(item) for item in shaped(items, job.memories)], reading=reading.text)
    except Stuck as stuck:
        yield _declined(stuck, job)


def _declined(stuck: Stuck, job: Job) -> NextAction:
    """With questions to try instead, unless a model is to try this one or the data could not be opened."""
    is_open = not job.has_model and "catalog" in vars(job.session)
    return call(
        "answer",
        assuming=(NO_MODEL,) * (is_open and stuck.cause.code in BEYOND_THE_PLANNER),
        items=[{"kind": "decline", "text": str(stuck)}],
        cause=stuck.cause,
        suggestions=nearest_questions(job.request, job.session) if is_open else [],
    )


def check_sources(job: Job) -> Script[None]:
    attempt = yield call("describe_data", sources=True)
    if isinstance(attempt.output, Found):
        yield call("answer", items=[{"kind": "status", "artifact": attempt.output.artifacts[0].id}])


def _grid(query: Query, reading: Reading) -> Script[Grid]:
    found = yield from obtain(query, lambda query: call("query", assuming=reading.notes, **fields(query)))
    return next(_grids(found))


def _counted(reading: Reading) -> Script[tuple[Reading, list[Item]]]:
    """Events that are named with no word of asking are counted, and listed too if they are few."""
    if reading.tally is None:
        return reading, []
    tally = reading.tally.noting(*reading.notes)
    grid = yield from _grid(tally.query, tally)
    count = grid.line(None).amounts[0]
    is_many = isinstance(count, Decimal) and count > LONGEST_UNASKED_LIST
    return (tally, []) if is_many else (reading, narration.show(grid) if count else [])


def _derive(operation: str, *grids: Grid) -> Script[Grid]:
    output = (yield call("derive", operation=operation, operands=[{"artifact": grid.id} for grid in grids])).output
    if not isinstance(output, Found):
        raise Stuck.at(output)
    return next(_grids(output.artifacts))


def _show(reading: Reading, job: Job) -> Script[list[Item]]:
    grid = yield from _grid(reading.query, reading)
    is_blank = not grid.lines and (reading.guessed or (reading.question.figures and not reading.query.having))
    if is_blank or _matches_nothing(grid, reading):
        raise Stuck(f'I read that as "{reading.text}", and no row matches it.', "nothing-matches")
    if grid.measures and grid.lines and all(amount is None for line in grid.lines for amount in line.amounts):
        causes = (note.text for note in grid.notes if note.level == "warning")
        raise Stuck(
            " ".join((f'I read that as "{reading.text}", and the data has no figure for it.', *causes)),
            "nothing-matches",
        )
    if reading.query.filters and _is_always_whole(grid):
        raise Stuck(f'I read that as "{reading.text}", which is 100% on every line.', "nothing-matches")
    other = reading.versus or _in_full(reading.query, grid, job)
    second = narration.show((yield from _grid(other, reading))) if other else []
    return narration.show(grid) + second


def _in_full(query: Query, grid: Grid, job: Job) -> Query | None:
    """Two periods that are over were cut to equal days. Their own totals are what any other report will show."""
    period = parse_period(query.period or "", job.session.today, job.session.catalog.calendar)
    is_cut = not grid.dimensions and any(note.code == "compared-period" for note in grid.notes)
    return query.model_copy(update={"uneven": True}) if is_cut and period and period.end <= job.session.today else None


def _is_always_whole(grid: Grid) -> bool:
    """A rate is so when a filter has picked the very rows that it counts."""
    is_a_rate = bool(grid.lines[1:]) and [measure.unit.kind for measure in grid.measures] == ["ratio"]
    return is_a_rate and all(line.amounts[0] == 1 for line in grid.lines)


def _matches_nothing(grid: Grid, reading: Reading) -> bool:
    """Named values, text, several tests or a long reading that leave no row are more often misread than truly so."""
    query = reading.query
    if not grid.dimensions and all(amount is None for amount in grid.line(None).amounts):
        return bool(query.filters)
    related = (wanted for each in query.has for wanted in each.filters)
    tests = [wanted for wanted in (*query.filters, *query.having, *related) if wanted.values or wanted.than]
    is_empty = not (grid.lines if grid.dimensions else any(grid.line(None).amounts))
    is_a_search = any(wanted.op == "contains" or (grid.dimensions and wanted.op == "is") for wanted in tests)
    is_long = reading.cost > PLAIN and bool(query.filters or query.having or query.has or query.stages)
    return is_empty and (
        is_long or is_a_search or bool(grid.dimensions and tests[1:]) or any(wanted.than for wanted in tests)
    )


def _takes_in_every_row(grids: Sequence[Grid], reading: Reading) -> bool:
    """The share of an amount that "was paid" is not that of the rows with any payment, if all have one."""
    part, whole = reading.query, reading.versus
    if not (whole and any(walk(reading.question.figures, Quantity))):
        return False
    own = (each for each in part.filters if each not in whole.filters)
    is_any = all(each.op == "not_blank" or (each.op, each.values) == ("gt", (0,)) for each in own)
    is_otherwise_alike = part.model_copy(update={"filters": whole.filters}) == whole
    return is_any and is_otherwise_alike and grids[0].line(None).amounts == grids[1].line(None).amounts


def _share(reading: Reading, job: Job) -> Script[list[Item]]:
    grids = [(yield from _grid(reading.query, reading))]
    if reading.versus:
        grids.append((yield from _grid(reading.versus, reading)))
    if reading.versus and not any(grids[0].line(None).amounts):
        raise Stuck(f'I read that as "{reading.text}", and no row matches it.', "nothing-matches")
    if _takes_in_every_row(grids, reading):
        raise Stuck(f'I read that as "{reading.text}", and every row matches it.', "nothing-matches")
    shares = yield from _derive(reading.intent, *grids)
    return narration.share(shares, grids)


def _why(reading: Reading, job: Job) -> Script[list[Item]]:
    def as_call(query: Query) -> NextAction:
        given = {key: value for key, value in fields(query).items() if key in EXPLAINED_BY}
        return call("explain_change", assuming=reading.notes, metric=query.metrics[0], **given, **reading.arguments)

    grids = list(_grids((yield from obtain(reading.query, as_call))))
    return narration.why(grids) + (yield from _quote(grids, job))


def _report(reading: Reading, job: Job) -> Script[list[Item]]:
    """A statement, an overview, an outlook or the like, which its tool words."""

    def as_call(query: Query) -> NextAction:
        given = {key: value for key, value in fields(query).items() if key in ("period", "filters")}
        return call(reading.intent, assuming=reading.notes, **given, **reading.arguments)

    return narration.report(list(_grids((yield from obtain(reading.query, as_call)))))


def _quote(grids: list[Grid], job: Job) -> Script[list[Item]]:
    cause = leading_member(grids)
    if not (cause and job.session.data.documents and "search_documents" in job.tools):
        return []
    output = (yield call("search_documents", words=f"{cause} {grids[0].measures[0].label}")).output
    excerpts = [a for a in output.artifacts if isinstance(a, Excerpt)] if isinstance(output, Found) else []
    return [item for excerpt in excerpts for item in quote(excerpt, cause, grids[0])]


def _grids(artifacts: tuple[Artifact, ...]) -> Iterator[Grid]:
    return (artifact for artifact in artifacts if isinstance(artifact, Grid))


INTENTS = {"show": _show, "share": _share, "ratio": _share, "why": _why}

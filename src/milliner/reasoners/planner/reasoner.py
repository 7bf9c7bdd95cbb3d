"""The built-in planner's script for a question: read it, get its evidence through the tools, and answer."""

from collections.abc import Callable, Iterator

from milliner.evidence.artifacts import Artifact, Excerpt, Grid
from milliner.evidence.claims import Item
from milliner.reasoners.interface import Decision
from milliner.reasoners.planner import narration
from milliner.reasoners.planner.parser import read_question
from milliner.reasoners.planner.reading import Doubt, Reading
from milliner.reasoners.scripts import Job, Script, call, decline, fields
from milliner.semantic.query import Query
from milliner.semantic.results import Choice
from milliner.tools.outputs import Described, Found, Output, Refused


class _Stuck(Exception):
    """Why the question cannot be answered."""


def answer_question(job: Job) -> Script[None]:
    try:
        reading = yield from _read(job)
        items = yield from INTENTS[reading.intent](reading, job)
        yield call("answer", items=[fields(item) for item in items])
    except _Stuck as stuck:
        yield decline(str(stuck))


def check_sources(job: Job) -> Script[None]:
    attempt = yield call("describe_data", sources=True)
    if isinstance(attempt.output, Found):
        yield call("answer", items=[{"kind": "status", "artifact": attempt.output.artifacts[0].id}])


def _read(job: Job) -> Script[Reading]:
    replies: list[str] = []
    while True:
        described = (yield call("describe_data", search=" ".join([job.request, *replies]))).output
        if not isinstance(described, Described):
            raise _stuck(described)
        held = job.holdings
        reading = read_question(job.request, held.catalog, held.vocabulary, described.matches, held.today, replies)
        if isinstance(reading, Reading):
            return reading
        replies.append((yield from _ask(reading)))


def _ask(doubt: Doubt) -> Script[str]:
    if doubt.options:
        attempt = yield call("ask_user", question=doubt.message, options=doubt.options)
        if attempt.reply is not None:
            return attempt.reply
    raise _Stuck(doubt.message)


def _obtain(query: Query, as_call: Callable[[Query], Decision]) -> Script[tuple[Artifact, ...]]:
    """Run a query, putting any choice that the engine offers to the user."""
    while True:
        output = (yield as_call(query)).output
        if isinstance(output, Found):
            return output.artifacts
        if not isinstance(output, Refused):
            raise _stuck(output)
        reply = yield from _ask(Doubt(message=output.verdict.remedy, options=tuple(c.label for c in output.choices)))
        query = Query.model_validate(query.model_dump() | _changes(reply, output.choices))


def _changes(reply: str, choices: tuple[Choice, ...]) -> dict[str, object]:
    """Where the choices are periods, any other period will do too."""
    for choice in choices:
        if choice.label == reply:
            return dict(choice.query)
    return {"period": reply} if all(choice.query.keys() == {"period"} for choice in choices) else {}


def _grid(query: Query, reading: Reading) -> Script[Grid]:
    found = yield from _obtain(query, lambda query: call("query", assuming=reading.assumptions, **fields(query)))
    return next(_grids(found))


def _derive(operation: str, *grids: Grid) -> Script[Grid]:
    output = (yield call("derive", operation=operation, operands=[{"artifact": grid.id} for grid in grids])).output
    if not isinstance(output, Found):
        raise _stuck(output)
    return next(_grids(output.artifacts))


def _show(reading: Reading, job: Job) -> Script[list[Item]]:
    return narration.show((yield from _grid(reading.query, reading)))


def _share(reading: Reading, job: Job) -> Script[list[Item]]:
    grids = [(yield from _grid(reading.query, reading))]
    if reading.versus:
        grids.append((yield from _grid(reading.versus, reading)))
    shares = yield from _derive(reading.intent, *grids)
    return narration.share(shares, grids)


def _why(reading: Reading, job: Job) -> Script[list[Item]]:
    def as_call(query: Query) -> Decision:
        given = {key: value for key, value in fields(query).items() if key in EXPLAINED_BY}
        return call("explain_change", assuming=reading.assumptions, metric=query.metrics[0], **given, premise=premise)

    premise = reading.premise
    grids = list(_grids((yield from _obtain(reading.query, as_call))))
    return narration.why(grids) + (yield from _quote(grids, job))


def _quote(grids: list[Grid], job: Job) -> Script[list[Item]]:
    cause = narration.leading_member(grids)
    if not (cause and job.holdings.data.documents and "search_documents" in job.tools):
        return []
    output = (yield call("search_documents", words=f"{cause} {grids[0].measures[0].label}")).output
    excerpts = [a for a in output.artifacts if isinstance(a, Excerpt)] if isinstance(output, Found) else []
    return [item for excerpt in excerpts for item in narration.quote(excerpt, cause, grids[0])]


def _grids(artifacts: tuple[Artifact, ...]) -> Iterator[Grid]:
    return (artifact for artifact in artifacts if isinstance(artifact, Grid))


def _stuck(output: Output) -> _Stuck:
    return _Stuck(output.verdict.remedy if isinstance(output, Refused) else "A tool gave nothing to go on.")


EXPLAINED_BY = ("period", "compare", "filters", "has", "time", "dimensions")
INTENTS = {"show": _show, "share": _share, "ratio": _share, "why": _why}

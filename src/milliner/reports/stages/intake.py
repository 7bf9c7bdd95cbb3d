"""Settles what a report is to be: for whom, for when, and about what. Every word of the request must count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from milliner.agent.events import Request
from milliner.errors import InvalidInput
from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import inline, listed
from milliner.evidence.packs import ReportSpec
from milliner.notes import Note, basis, texts
from milliner.reasoners.dialogue import Stuck, ask, obtain
from milliner.reasoners.planner.parser import read_question
from milliner.reasoners.planner.reading import Reading
from milliner.reasoners.scripts import Job, Script, call, fields
from milliner.registry.definitions import Library, Skill
from milliner.reports import subjects
from milliner.reports.draft import template_of
from milliner.reports.template import ReportTemplate
from milliner.semantic.calendars import Calendar, Period
from milliner.semantic.catalog import Metric
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal
from milliner.tools.outputs import Described

SHAPING = ("having", "limit", "summary", "time")


@dataclass(frozen=True)
class ReportRequest:
    """What was given beside the words of the request."""

    matrix: ReportTemplate
    format: str
    triggers: tuple[str, ...] = ()
    period: str | None = None
    audience: str | None = None
    filters: tuple[Filter, ...] = ()
    split: bool = False
    """The request names a dimension, as in "a pack per region"."""

    @classmethod
    def of(cls, request: Request, report: Skill, library: Library) -> "ReportRequest":
        matrix, audience = template_of(report), library.organisation.audience
        if request.audience is not None and request.audience not in matrix.audiences:
            choices = listed(list(matrix.audiences), "or")
            raise InvalidInput(f'There is no audience "{request.audience}". Choose {choices}.')
        if request.period is not None and parse_period(request.period, request.today, Calendar()) is None:
            raise InvalidInput(f'"{request.period}" is not a period. Write it as 2025-06 or 2025-Q2.')
        if audience in matrix.audiences:
            matrix = matrix.model_copy(update={"audience": audience})
        format = request.format or Path(request.out or "").suffix[1:].lower()
        return cls(matrix, format, report.metadata.triggers, request.period, request.audience, request.filters)


def intake(job: Job, order: ReportRequest) -> Script[None]:
    commission, assumed = yield from settle(job, order)
    gaps = {f"assumption {number}": note for number, note in enumerate(assumed, 1)}
    yield call("checkpoint", commission=commission, gaps=gaps)


def settle(job: Job, order: ReportRequest) -> Script[tuple[ReportSpec, tuple[Note, ...]]]:
    """With what was taken for granted."""
    matrix = order.matrix
    audience, rest = _audience(job.request, order)
    asked, assumed = yield from _read(rest, job, order)
    asked = asked.model_copy(update={"filters": (*asked.filters, *order.filters)})
    lead = Query(metrics=asked.metrics[:1], filters=asked.filters, has=asked.has, period=order.period or asked.period)
    latest = None if lead.period else (yield from _latest(lead, job))
    grid = yield from _grid(lead.model_copy(update={"period": latest.dates}) if latest else lead)
    if latest:
        is_partial = any(note.code == "partial-period" and note.fields["period"] == latest.label for note in grid.notes)
        whole = f", the latest complete {latest.grain} in the data" * (not is_partial)
        assumed += (basis("default-period", f"No period was named, so this is {latest.label}{whole}."),)
    if grid.period is None or not grid.period.bounded:
        raise Stuck("A report needs a period with two ends, such as 2025-06.", "period-is-open")
    if grid.total is None or grid.total.amounts[0] is None:
        lack = f"{grid.measures[0].label} has no single figure for {grid.period.label}."
        narrower = [f'Narrow it to one, by adding "for {line.members[0]}".' for line in grid.lines if line.members]
        raise Stuck(" ".join([lack, *texts(grid.notes), *narrower[:1]]), "no-single-figure")
    topic = listed([inline(job.session.catalog.metrics[name].label) for name in asked.metrics])
    title, whom = matrix.title.replace("{topic}", topic), matrix.audiences[audience].label
    commission = ReportSpec(
        title=title[:1].upper() + title[1:],
        subtitle=" · ".join(filter(None, (grid.period.label, *grid.conditions, whom and f"For {whom}"))),
        audience=audience,
        period=grid.period,
        **asked.model_dump(include={"metrics", "dimensions", "filters", "has"}),
    )
    return commission, assumed


def _audience(request: str, order: ReportRequest) -> tuple[str, str]:
    """Who it is for, and what else the request says."""
    matrix = order.matrix
    words = {word: name for name, audience in matrix.audiences.items() for word in audience.words}
    said = _pattern(words).search(request)
    rest = _pattern(order.triggers).sub(" ", request.replace("’", "'"))
    rest = re.sub(rf"(?i)(?:\b(?:for|to)\s+)?(?:\b(?:the|our|my|a)\s+)?{_pattern(words).pattern}", " ", rest)
    rest = re.sub(r"'s\b", "", _pattern(filter(lambda filler: "month" in filler, matrix.fillers)).sub(" ", rest))
    filler = _pattern(matrix.fillers).pattern
    rest = re.sub(rf"(?i)^(?:\W|{filler})*|(?:[\s.,!?]|{filler})*$", "", " ".join(rest.split()))
    return order.audience or (words[said[0].casefold()] if said else matrix.audience), rest


def _pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)


def _read(rest: str, job: Job, order: ReportRequest) -> Script[tuple[Query, tuple[Note, ...]]]:
    """The rest of the request is read as a question about the lead metric, unless it names its own topic."""
    held, matrix = job.session, order.matrix
    replies: list[str] = []
    while True:
        described = (yield call("describe_data", search=" ".join([rest, *replies]).strip())).output
        if not isinstance(described, Described):
            raise Stuck.at(described)
        lead = subjects.lead_metric(matrix.lead, held.catalog)
        if lead is None:
            raise Stuck("A report needs figures with dates, and no table here has both.", "nothing-dated")
        if not rest or parse_period(rest, held.today, held.catalog.calendar):
            return Query(metrics=(lead.name,), period=rest or None), ()
        readings = [
            read_question(question, held.catalog, held.vocabulary, described.matches, held.today, replies)
            for question in ([f"{lead.label} by {rest}"] if order.split else _questions(rest, lead, matrix))
        ]
        if fit := next((r for r in readings if isinstance(r, Reading) and _fits(r, job, matrix)), None):
            return fit.query, fit.assumptions
        doubt = readings[0]
        if isinstance(doubt, Reading):
            reason = f'A report takes a period, and members to narrow it to. It cannot be made for "{rest}".'
            raise Stuck(reason, "not-a-report")
        replies.append((yield from ask(doubt.message, doubt.options)))


def _questions(rest: str, lead: Metric, matrix: ReportTemplate) -> list[str]:
    narrowed = f"{lead.label} for {rest}"
    return [rest, narrowed, f"{lead.label} by {rest}"] if matrix.has_topic else [narrowed, f"{lead.label} {rest}"]


def _fits(reading: Reading, job: Job, matrix: ReportTemplate) -> bool:
    query, catalog = reading.query, job.session.catalog
    metrics = [catalog.metrics.get(name) for name in query.metrics]
    are_dated = bool(metrics) and all(metric and subjects.is_dated(metric, catalog) for metric in metrics)
    is_plain = reading.intent == "show" and not any(getattr(query, part) for part in SHAPING)
    return are_dated and is_plain and query.compare is None and (matrix.has_topic or len(metrics) == 1)


def _grid(query: Query) -> Script[Grid]:
    [grid] = yield from obtain(query, lambda query: call("query", **fields(query)))
    assert isinstance(grid, Grid)
    return grid


def _latest(lead: Query, job: Job) -> Script[Period]:
    """If the engine offers choices, the same query is made as a call, so that the user is asked."""
    latest = job.session.engine.latest_period(whole := Query(metrics=lead.metrics))
    if isinstance(latest, Refusal) and latest.choices:
        trend = yield from _grid(whole.model_copy(update={"grain": "month"}))
        latest = job.session.engine.latest_period(trend.lineage.query or whole)
    if isinstance(latest, Refusal):
        raise Stuck(latest.message, latest.rule)
    return latest

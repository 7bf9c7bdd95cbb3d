"""Settles what a report is to be: for whom, for when, and about what. Every word of the request must count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from milliner.agent.events import Request
from milliner.errors import InvalidInput
from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import inline, listed
from milliner.evidence.packs import PackOptions, ReportSpec
from milliner.language.parser import parser_of
from milliner.language.reading import Reading, rivalry
from milliner.notes import Note, basis, texts, warning
from milliner.reasoners.dialogue import Stuck, ask, obtain
from milliner.reasoners.planner.understanding import values_in
from milliner.reasoners.scripts import Job, Script, call, fields
from milliner.registry.branding import Branding
from milliner.registry.definitions import Library, Skill
from milliner.reports.arrangement import check_options
from milliner.reports.draft import template_of
from milliner.reports.periods import complete_periods
from milliner.reports.template import ReportTemplate
from milliner.semantic.calendars import Calendar, Period
from milliner.semantic.catalog import Catalog, Metric
from milliner.semantic.latest import latest_period
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal
from milliner.sources.tables import Grain
from milliner.tools.outputs import Refused

SHAPING = ("having", "limit", "summary", "time")


@dataclass(frozen=True)
class ReportRequest:
    """What was given beside the words of the request."""

    template: ReportTemplate
    format: str
    triggers: tuple[str, ...] = ()
    period: str | None = None
    audience: str | None = None
    filters: tuple[Filter, ...] = ()
    split: bool = False
    """The request names a dimension, as in "a pack per region"."""
    options: PackOptions = field(default_factory=PackOptions)

    @classmethod
    def of(cls, request: Request, report: Skill, library: Library) -> "ReportRequest":
        template, audience = template_of(report), library.organisation.audience
        if request.audience is not None and request.audience not in template.audiences:
            choices = listed(list(template.audiences), "or")
            raise InvalidInput(f'There is no audience "{request.audience}". Choose {choices}.')
        if request.period is not None and parse_period(request.period, request.today, Calendar()) is None:
            raise InvalidInput(f'"{request.period}" is not a period. Write it as 2025-06 or 2025-Q2.')
        if audience in template.audiences:
            template = template.model_copy(update={"audience": audience})
        if (cadence := library.organisation.cadence) and "grain" not in template.model_fields_set:
            template = template.model_copy(update={"grain": cadence.removesuffix("ly")})
        template = template.model_copy(update={"fillers": _fillers(template, library)})
        format = request.format or Path(request.out or "").suffix[1:].lower()
        branding = library.organisation.model_dump(include=set(Branding.model_fields))
        options = PackOptions(**branding | (request.pack.model_dump(exclude_defaults=True) if request.pack else {}))
        check_options(options, template)
        given = (request.period, request.audience, request.filters)
        return cls(template, format, report.metadata.triggers, *given, options=options)


def _fillers(template: ReportTemplate, library: Library) -> tuple[str, ...]:
    """Its own, those for its grain, and the pack's for everything else."""
    grain, shared = template.grain, template_of(library.skills["pack"]).fillers
    dated = (f"{grain}ly", f"this {grain}", f"this {grain}'s") if not template.has_topic else ()
    return (*template.fillers, *dated, *(filler for filler in shared if "month" not in filler))


def intake(job: Job, order: ReportRequest) -> Script[None]:
    spec, assumed = yield from settle(job, order)
    yield from _settle_accounts(job, spec, order.template)
    gaps = {f"assumption {number}": note for number, note in enumerate(assumed, 1)}
    yield call("checkpoint", spec=spec, gaps=gaps)


def _settle_accounts(job: Job, spec: ReportSpec, template: ReportTemplate) -> Script[None]:
    """Only intake can ask, so a doubt about an account that the statements need is raised now. The platform asks it."""
    books, kinds = job.session.catalog.books, {section.kind for section in template.sections.values()}
    if not (books and any(account.rivals for account in books.accounts) and "statement" in job.tools):
        return
    needed = {"statement": "profit_and_loss", "overview": "profit_and_loss", "balance_sheet": "balance_sheet"}
    for statement in dict.fromkeys(name for kind, name in needed.items() if kind in kinds and name in books.statements):
        asking = call("statement", statement=statement, period=spec.period.dates, compare=["prior_year"])
        while isinstance(output := (yield asking).output, Refused) and any(each.decision for each in output.choices):
            continue


def settle(job: Job, order: ReportRequest) -> Script[tuple[ReportSpec, tuple[Note, ...]]]:
    """With what was taken for granted."""
    template = order.template
    audience, rest = _audience(job.request, order)
    asked, assumed = yield from _read(rest, job, order)
    asked = asked.model_copy(update={"filters": (*asked.filters, *order.filters)})
    lead = Query(metrics=asked.metrics[:1], filters=asked.filters, has=asked.has, period=order.period or asked.period)
    latest = None if lead.period else (yield from _latest(lead, job, template.grain))
    grid = yield from _grid(lead.model_copy(update={"period": latest.dates}) if latest else lead)
    if latest:
        is_partial = any(note.code == "partial-period" and note.fields["period"] == latest.label for note in grid.notes)
        whole = f", the latest complete {latest.grain or 'period'} in the data" * (not is_partial)
        assumed += (basis("default-period", f"No period was named, so this is {latest.label}{whole}."),)
    if grid.period is None or not grid.period.bounded:
        raise Stuck("A report needs a period with two ends, such as 2025-06.", "period-is-open")
    if grid.total is None or grid.total.amounts[0] is None:
        lack = f"{grid.measures[0].label} has no single figure for {grid.period.label}."
        narrower = [f'Narrow it to one, by adding "for {line.members[0]}".' for line in grid.lines if line.members]
        raise Stuck(" ".join([lack, *texts(grid.notes), *narrower[:1]]), "no-single-figure")
    assumed += _other_lead(template, job.session.catalog)
    topic = listed([inline(job.session.catalog.metrics[name].label) for name in asked.metrics])
    title, whom = template.title.replace("{topic}", topic), template.audiences[audience].label
    spec = ReportSpec(
        title=title[:1].upper() + title[1:],
        subtitle=" · ".join(filter(None, (grid.period.label, *grid.conditions, whom and f"For {whom}"))),
        audience=audience,
        period=grid.period,
        company=order.options.company or (books.company if (books := job.session.catalog.books) else None),
        **asked.model_dump(include={"metrics", "dimensions", "filters", "has"}),
    )
    return spec, assumed


def _other_lead(template: ReportTemplate, catalog: Catalog) -> tuple[Note, ...]:
    """The pack is about whatever the data holds, and a dashboard about its topic. Any other report means its lead."""
    if template.is_issued or template.has_topic or any(subjects.named(name, catalog) for name in template.lead):
        return ()
    words = f"The data has no dated metric called {listed(template.lead, 'or')}, so this report is about another."
    return (warning("lead-not-found", words),) if template.lead else ()


def _audience(request: str, order: ReportRequest) -> tuple[str, str]:
    """Who it is for, and what else the request says."""
    template = order.template
    words = {word: name for name, audience in template.audiences.items() for word in audience.words}
    said = _pattern(words).search(request)
    rest = _pattern(order.triggers).sub(" ", request.replace("’", "'"))
    rest = re.sub(rf"(?i)(?:\b(?:for|to)\s+)?(?:\b(?:the|our|my|a)\s+)?{_pattern(words).pattern}", " ", rest)
    rest = re.sub(
        r"'s\b", "", _pattern(filter(lambda filler: template.grain in filler, template.fillers)).sub(" ", rest)
    )
    filler = _pattern(template.fillers).pattern
    rest = re.sub(rf"(?i)^(?:\W|{filler})*|(?:[\s.,!?]|{filler})*$", "", " ".join(rest.split()))
    return order.audience or (words[said[0].casefold()] if said else template.audience), rest


def _pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)


def _read(rest: str, job: Job, order: ReportRequest) -> Script[tuple[Query, tuple[Note, ...]]]:
    """The rest of the request is read as a question about the lead metric, unless it names its own topic."""
    held, template = job.session, order.template
    while True:
        matches = yield from values_in(rest)
        lead = subjects.lead_metric(template.lead, held.catalog)
        if lead is None:
            raise Stuck("A report needs figures with dates, and no table here has both.", "nothing-dated")
        if not rest or parse_period(rest, held.today, held.catalog.calendar):
            return Query(metrics=(lead.name,), period=rest or None), ()
        questions = [f"{lead.label} by {rest}"] if order.split else _questions(rest, lead, template)
        outcomes = [parser_of(held).read(question, matches) for question in questions]
        fitting = ([r for r in rivals if _fits(r, job, template)] for rivals in outcomes if isinstance(rivals, list))
        fits = next(filter(None, fitting), [])
        if len(fits) == 1:
            return fits[0].query, fits[0].notes
        doubt = rivalry(fits, matches) if fits else outcomes[0]
        if isinstance(doubt, list):
            reason = f'A report takes a period, and members to narrow it to. It cannot be made for "{rest}".'
            raise Stuck(reason, "not-a-report")
        settled = doubt.settled((yield from ask(doubt.prompt, doubt.options, doubt.code)), rest)
        if isinstance(settled, Reading) and _fits(settled, job, template):
            return settled.query, settled.notes
        rest = settled if isinstance(settled, str) else settled.text


def _questions(rest: str, lead: Metric, template: ReportTemplate) -> list[str]:
    narrowed = f"{lead.label} for {rest}"
    return [rest, narrowed, f"{lead.label} by {rest}"] if template.has_topic else [narrowed, f"{lead.label} {rest}"]


def _fits(reading: Reading, job: Job, template: ReportTemplate) -> bool:
    query, catalog = reading.query, job.session.catalog
    metrics = [catalog.metrics.get(name) for name in query.metrics]
    are_dated = bool(metrics) and all(metric and subjects.is_dated(metric, catalog) for metric in metrics)
    is_plain = reading.intent == "show" and not any(getattr(query, part) for part in SHAPING)
    return are_dated and is_plain and query.compare is None and (template.has_topic or len(metrics) == 1)


def _grid(query: Query) -> Script[Grid]:
    [grid] = yield from obtain(query, lambda query: call("query", **fields(query)))
    assert isinstance(grid, Grid)
    return grid


def _latest(lead: Query, job: Job, grain: Grain) -> Script[Period]:
    """If the engine offers choices, the same query is made as a call, so that the user is asked."""

    def latest(query: Query) -> Period | Refusal:
        if grain == "month":
            return latest_period(job.session.engine, query)
        found = complete_periods(job.session.engine, query, grain)
        if not found:
            raise Stuck(f"The data has no complete {grain} yet. Name a period.", "no-complete-period")
        return found if isinstance(found, Refusal) else found[0]

    period = latest(whole := Query(metrics=lead.metrics))
    if isinstance(period, Refusal) and period.choices:
        trend = yield from _grid(whole.model_copy(update={"grain": grain}))
        period = latest(trend.lineage.query or whole)
    if isinstance(period, Refusal):
        raise Stuck(period.message, period.rule)
    return period

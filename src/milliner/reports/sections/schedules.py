"""Metrics down the side; the period and the year to date across the top, against plan and history."""

from collections.abc import Sequence

from milliner.evidence import subjects
from milliner.evidence.artifacts import Role
from milliner.reports.contents import Content, change_of, section
from milliner.reports.facts import Facts
from milliner.reports.sections.statements import profit_and_loss
from milliner.reports.specs import RowSpec, TableSpec
from milliner.reports.template import SectionSpec
from milliner.semantic.catalog import Metric


@section("metrics")
def statement(section: SectionSpec, facts: Facts, content: Content) -> None:
    """From a set of books, by account. From other data, or if the report may not call that tool, of `metrics`."""
    if books := facts.books:
        profit_and_loss(facts, books, content)
        if content.blocks or facts.wanted:
            return
    lines = facts.lines(section)
    if sum(line.unit.kind == "money" for line in lines) > 1:
        is_apart = lines[0].tables != facts.metrics(["lead"])[0].tables
        source = f", from the {facts.catalog.entities[lines[0].tables[0]].subject}" * is_apart
        titled = section.model_copy(update={"title": section.title + source})
        _schedule(titled, _without_repeats(lines, facts), facts, content)


@section("metrics")
def scorecard(section: SectionSpec, facts: Facts, content: Content) -> None:
    metrics = [metric for metric in facts.metrics(section.metrics) if ("scheduled", metric.name) not in facts.shown]
    _schedule(section, metrics if len(metrics) >= section.least else [], facts, content)


def _without_repeats(lines: Sequence[Metric], facts: Facts) -> list[Metric]:
    """With no tax or other income, net profit only repeats operating profit."""
    kept: dict[object, Metric] = {}
    for line in lines:
        totals = facts.totals(line, facts.baselines(line, ["history"]))
        figures = [total.figure(role).amount for total in totals for role in ("value", "baseline") if total.has(role)]
        kept.setdefault(tuple(figures) if len(figures) > 1 and all(figures) else line.name, line)
    return list(kept.values())


def _schedule(section: SectionSpec, metrics: Sequence[Metric], facts: Facts, content: Content) -> None:
    rows, most_baselines, firsts = [], 0, []
    for metric in metrics:
        baselines = facts.baselines(metric, section.against)
        if not (totals := facts.totals(metric, baselines)):
            continue
        if (
            section.year_to_date
            and facts.year_to_date
            and subjects.first_day(metric, facts.catalog) < facts.spec.period.start
        ):
            totals += facts.totals(metric, [each for each in baselines if each != "prior_period"], facts.year_to_date)
        emphasis = section.emphasis.get(metric.concept or metric.name, "line")
        artifacts, label = [total.grid.id for total in totals], _label(metric, section, facts)
        rows.append(RowSpec(artifacts=artifacts, metric=metric.name, emphasis=emphasis, label=label))
        firsts.append(change_of(totals[0]))
        most_baselines = max(most_baselines, len(baselines))
        facts.is_new("scheduled", metric.name)
        if emphasis in ("subtotal", "total") and section.kind == "statement":
            content.lead = [change_of(totals[0])]
    if rows:
        roles: tuple[Role, ...] = ("value", "baseline", "change", "growth")
        shown = roles[:3] if most_baselines > 1 else roles
        content.add(TableSpec, title=section.title, rows=rows, roles=shown, takeaway=firsts[0])


def _label(metric: Metric, section: SectionSpec, facts: Facts) -> str:
    """A statement's title says which table it is from, so its lines need not."""
    usual = facts.catalog.concept(metric.concept or "") if section.kind == "statement" else None
    return usual.label if usual else ""

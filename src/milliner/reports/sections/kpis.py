"""The headline figures, each against two baselines, and the cause of each that moved materially."""

from milliner.evidence import subjects
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import CellRef
from milliner.evidence.formats import inline
from milliner.notes import Note, basis
from milliner.reports.contents import Content, change_of, section
from milliner.reports.facts import Facts, is_adverse, is_material
from milliner.reports.specs import KpiSpec
from milliner.reports.template import Against, SectionSpec
from milliner.semantic.catalog import Metric


@section("metrics")
def kpis(section: SectionSpec, facts: Facts, content: Content) -> None:
    metrics = facts.lines(section)
    for metric in metrics:
        baselines = facts.baselines(metric, section.against)
        if facts.spec.period.grain == "year" and "prior_year" in baselines:
            baselines = [baseline for baseline in baselines if baseline != "prior_period"]
        if not (totals := facts.totals(metric, baselines)):
            content.notes += [
                basis("figure-left-out", f"{metric.label} is not shown. {reason}") for reason in facts.refusals[-1:]
            ]
            continue
        _tile(totals, content)
        if facts.has_overview and facts.is_of_the_books(metric):
            content.notes += _uncompared(metric, section, facts) if metric is metrics[0] else []
            continue
        if metric is metrics[0] and not facts.has_overview:
            so_far = [each for each in _year_to_date(metric, baselines, facts) if not _repeats(each, totals[0])]
            content.lead += map(change_of, (totals[0], *so_far[:1]))
            content.notes += _uncompared(metric, section, facts)
            _tile(so_far if len(metrics) < section.most else [], content)
        for total, baseline in zip(totals, baselines, strict=False):
            if baseline != "prior_period" or baseline == baselines[0]:
                _explain(total, baseline, facts, content)


def _repeats(so_far: CellRef, total: CellRef) -> bool:
    """A balance's year to date is only its latest figure again."""
    return so_far.figure().amount == total.figure().amount


def _tile(totals: list[CellRef], content: Content) -> None:
    if totals:
        content.add(KpiSpec, artifacts=[total.grid.id for total in totals], metric=totals[0].metric)


def _year_to_date(metric: Metric, baselines: list[str], facts: Facts) -> list[CellRef]:
    yearly = [baseline for baseline in baselines if baseline != "prior_period"]
    adds_more = subjects.first_day(metric, facts.catalog) < facts.spec.period.start
    return facts.totals(metric, yearly, facts.year_to_date) if facts.year_to_date and adds_more else []


def _uncompared(metric: Metric, section: SectionSpec, facts: Facts) -> list[Note]:
    """Only what the section asked for by name is missed: not every report is about something that has a budget."""
    asked = section.against if "against" in section.model_fields_set else ()
    missing: dict[Against, tuple[Against, str]] = {
        "plan": ("plan", "budget or forecast"),
        "history": ("prior_year", "figure for the year before"),
    }
    lacking = [
        words for name, (against, words) in missing.items() if name in asked and not facts.baseline(metric, against)
    ]
    note = basis("no-baseline", f"The data has no {' and no '.join(lacking)} to compare {inline(metric.label)} with.")
    return [note] * bool(lacking)


def _explain(total: CellRef, baseline: str, facts: Facts, content: Content) -> None:
    """One story is enough: a cause that an earlier figure already named is not told again."""
    if not is_material(total, facts.template.materiality):
        return
    grids = facts.grids("explain_change", facts.spec.period, metric=total.metric, compare=baseline)
    bridges = [grid for grid in grids if grid.bridge and grid.bridge.spread == "concentrated" and grid.lines]
    cause = next((grid for grid in bridges if grid.bridge and not grid.bridge.within), None)
    if cause and facts.is_new("cause", cause.lines[0].members):
        content.highlights.append(Item(kind="driver", artifact=cause.id))
    if total.grid.is_against_plan and is_adverse(total) and change_of(total) not in content.lead:
        content.watch.append(change_of(total))

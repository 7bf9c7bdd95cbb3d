"""The headline figures, each against two baselines, and the cause of each that moved materially."""

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import Spot
from milliner.evidence.formats import inline
from milliner.reports.contents import Content, change_of, section
from milliner.reports.facts import Facts, is_adverse, is_material
from milliner.reports.matrix import Against, Section
from milliner.reports.specs import KpiSpec
from milliner.semantic.catalog import Metric

MOST_COMPARISONS = 2


@section
def kpis(section: Section, facts: Facts, content: Content) -> None:
    for place, metric in enumerate(facts.lines(section)):
        baselines = facts.baselines(metric, section.against)[:MOST_COMPARISONS]
        if not (totals := facts.totals(metric, baselines)):
            content.gaps += [f"{metric.label} is not shown. {reason}" for reason in facts.refusals[-1:]]
            continue
        content.add(KpiSpec, artifacts=[t.grid.id for t in totals], metric=metric.name)
        if place == 0:
            content.lead += _lead(metric, totals[0], baselines, facts)
            content.gaps += _uncompared(metric, facts)
        for total, baseline in zip(totals, baselines, strict=False):
            if is_material(total, facts.matrix.materiality):
                grids = facts.grids("explain_change", facts.commission.period, metric=metric.name, compare=baseline)
                if baseline != "prior_period" or baseline == baselines[0]:
                    _tell(total, grids, facts, content)


def _lead(metric: Metric, total: Spot, baselines: list[str], facts: Facts) -> list[Item]:
    yearly = [baseline for baseline in baselines if baseline != "prior_period"][:1]
    so_far = facts.totals(metric, yearly, facts.year_to_date) if facts.year_to_date and yearly else []
    return [change_of(spot) for spot in (total, *so_far) if spot is total or spot.has("change")]


def _uncompared(metric: Metric, facts: Facts) -> list[str]:
    missing: dict[Against, str] = {"plan": "budget or forecast", "prior_year": "figure for the year before"}
    lacking = [words for against, words in missing.items() if not facts.baseline(metric, against)]
    return [f"The data has no {' and no '.join(lacking)} to compare {inline(metric.label)} with."] * bool(lacking)


def _tell(total: Spot, grids: list[Grid], facts: Facts, content: Content) -> None:
    """One story is enough: a cause that an earlier figure already named is not told again."""
    bridges = [grid for grid in grids if grid.bridge and grid.bridge.spread == "concentrated" and grid.lines]
    cause = next((grid for grid in bridges if grid.bridge and not grid.bridge.within), None)
    if cause and facts.is_new("cause", cause.lines[0].members):
        content.highlights.append(Item(kind="driver", artifact=cause.id))
    if is_adverse(total) and facts.is_new("adverse", total.metric) and change_of(total) not in content.lead:
        content.watch.append(change_of(total))

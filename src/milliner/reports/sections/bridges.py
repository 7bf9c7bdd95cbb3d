"""Why a metric moved: in words, as waterfalls by member and by price, volume and mix, and in a memo if one says."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Excerpt, Grid
from milliner.evidence.claims import Item
from milliner.evidence.formats import inline
from milliner.evidence.quotes import leading_member, quote
from milliner.reports.contents import Content, section
from milliner.reports.facts import Facts
from milliner.reports.specs import FindingSpec, VisualSpec
from milliner.reports.template import SectionSpec


@section("metrics")
def bridge(section: SectionSpec, facts: Facts, content: Content) -> None:
    for metric in facts.metrics(section.metrics)[: section.most]:
        for baseline in facts.baselines(metric, section.against):
            grids = facts.grids("explain_change", facts.spec.period, metric=metric.name, compare=baseline)
            bridges = [grid for grid in grids if grid.bridge and grid.bridge.spread != "flat"]
            if bridges and facts.is_new("bridge", metric.name, baseline):
                _tell(grids, bridges, facts, content)


def _tell(grids: list[Grid], bridges: list[Grid], facts: Facts, content: Content) -> None:
    """Each waterfall has its words beside it."""
    overall, quoted = grids[0], list(_quotations(grids, facts))
    content.highlights += quoted
    subject = f"{overall.measures[0].label} against {overall.baseline}"
    opening, closing = [Item(kind="change", artifact=overall.id)], quoted
    for by in ("member", "cause"):
        if own := [grid for grid in bridges if grid.bridge and grid.bridge.by == by]:
            items = [*opening, *(Item(kind="driver", artifact=grid.id) for grid in own), *closing]
            title = subject if opening else f"{overall.measures[0].label}: price, volume and mix"
            content.add(FindingSpec, title=title, items=items, brief=True)
            split = inline(own[0].dimensions[0].label)
            content.add(VisualSpec, kind="waterfall", artifact=own[0].id, title=f"{subject}, by {split}")
            opening, closing = [], []


def _quotations(grids: list[Grid], facts: Facts) -> Iterator[Item]:
    cause = leading_member(grids)
    if cause and facts.engine.data.documents:
        for found in facts.call("search_documents", words=f"{cause} {grids[0].measures[0].label}"):
            yield from quote(found, cause, grids[0], facts.year_to_date) if isinstance(found, Excerpt) else ()

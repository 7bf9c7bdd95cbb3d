"""Why a metric moved: in words, as waterfalls by member and by price, volume and mix, and in a memo if one says."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Excerpt, Grid
from milliner.evidence.claims import Item
from milliner.evidence.formats import inline
from milliner.evidence.quoting import leading_member, quote
from milliner.reports.contents import Content, section
from milliner.reports.facts import Facts
from milliner.reports.matrix import Section
from milliner.reports.specs import FindingSpec, VisualSpec


@section
def bridge(section: Section, facts: Facts, content: Content) -> None:
    for metric in facts.metrics(section.metrics)[: section.most]:
        for baseline in facts.baselines(metric, section.against):
            grids = facts.grids("explain_change", facts.commission.period, metric=metric.name, compare=baseline)
            bridges = [grid for grid in grids if grid.bridge and grid.bridge.spread != "flat"]
            if bridges and facts.is_new("bridge", metric.name, baseline):
                _tell(grids, bridges, facts, content)


def _tell(grids: list[Grid], bridges: list[Grid], facts: Facts, content: Content) -> None:
    overall, label = grids[0], grids[0].measures[0].label
    quoted = list(_quotations(grids, facts))
    items = [Item(kind="change", artifact=overall.id), *(Item(kind="driver", artifact=g.id) for g in bridges), *quoted]
    title = f"{label} against {overall.baseline}"
    content.blocks.append(FindingSpec(id=content.next_id, title=title, items=items, brief=True))
    content.highlights += quoted
    for grid in bridges:
        if grid.bridge and not grid.bridge.within:
            title = f"{label} against {overall.baseline}, by {inline(grid.dimensions[0].label)}"
            content.blocks.append(VisualSpec(id=content.next_id, kind="waterfall", artifact=grid.id, title=title))


def _quotations(grids: list[Grid], facts: Facts) -> Iterator[Item]:
    cause = leading_member(grids)
    if cause and facts.engine.data.documents:
        for found in facts.call("search_documents", words=f"{cause} {grids[0].measures[0].label}"):
            yield from quote(found, cause, grids[0], facts.year_to_date) if isinstance(found, Excerpt) else ()

"""A team's own standing query, as a table."""

from milliner.reports.contents import Content, section
from milliner.reports.facts import Facts
from milliner.reports.specs import TableSpec
from milliner.reports.template import SectionSpec


@section("query")
def query(section: SectionSpec, facts: Facts, content: Content) -> None:
    """It runs for the report's period and within its filters."""
    if section.query is None:
        return
    given = section.query.model_dump(mode="json", exclude_defaults=True, exclude={"filters", "has", "period"})
    if grid := facts.query(facts.spec.period, section.query.filters, **given):
        content.add(TableSpec, title=section.title, artifact=grid.id)

"""The describe_data tool."""

from pydantic import Field

from milliner.evidence.source_health import survey_sources
from milliner.frozen import Frozen
from milliner.notes import warning
from milliner.registry.handlers import tool
from milliner.semantic.description import describe_catalog
from milliner.semantic.search import find_values
from milliner.tools.outputs import Described, Found
from milliner.tools.scope import Scope


class Lookup(Frozen):
    search: str = Field("", description="Words for a metric, a field or a value.")
    sources: bool = Field(False, description="Instead, check which sources are down, stale or changed.")


@tool
def describe_data(arguments: Lookup, scope: Scope) -> Described | Found:
    """Search the catalog and its values. Not needed for names that the brief already lists."""
    if arguments.sources:
        return Found(artifacts=(survey_sources(scope.session, scope.schemas),))
    session = scope.session
    scope.schemas.begin(session.data)
    matches = find_values(arguments.search, session.catalog, session.data)
    description = describe_catalog(session, arguments.search, matches, scope.agent.context.catalog_tokens)
    notes = tuple(
        warning("source-unavailable", f"{source.origin} was left out: {source.reason}")
        for source in session.data.unavailable
    )
    notes += session.disclosures
    return Described(description=description, matches=matches, has_documents=bool(session.data.documents), notes=notes)

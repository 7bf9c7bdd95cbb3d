"""The tools that exist for a tenant: those written in Python, and its own approved scripts."""

from collections.abc import Mapping

from milliner.registry.definitions import Library
from milliner.registry.handlers import TOOLS, Tool


def toolbox(library: Library) -> Mapping[str, Tool]:
    from milliner.tools.approved import tool_of  # It runs gates, so it imports the executor, which imports this.

    return {name: tool_of(script.model_dump_json(exclude={"cases"})) for name, script in library.tools.items()} | TOOLS

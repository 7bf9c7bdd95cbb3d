"""The tools that exist for a tenant."""

from collections.abc import Mapping

from milliner.registry.definitions import Library
from milliner.registry.handlers import TOOLS, Tool


def toolbox(library: Library) -> Mapping[str, Tool]:
    return TOOLS

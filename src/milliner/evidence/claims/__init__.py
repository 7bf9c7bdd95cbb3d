"""Claims point at cells; the platform words the whole clause. Importing a module here registers its kinds."""

from milliner.evidence.claims import (
    changes,
    drivers,
    levels,
    observations,
    quotations,
    ranks,
    shares,
    slots,
    statements,
    statuses,
    tables,
)
from milliner.evidence.claims.items import CLAIMS, ClaimRenderer, Item

__all__ = [
    "CLAIMS",
    "ClaimRenderer",
    "Item",
    "changes",
    "drivers",
    "levels",
    "observations",
    "quotations",
    "ranks",
    "shares",
    "slots",
    "statements",
    "statuses",
    "tables",
]

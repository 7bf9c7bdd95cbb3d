"""What an organisation has written down about itself. It outranks anything inferred or learned."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from milliner.frozen import Frozen
from milliner.registry.branding import Branding

Length = Literal["short", "full"]


class Year(Frozen):
    year_starts: int = Field(1, ge=1, le=12)
    weeks: Literal["4-4-5", "4-5-4", "5-4-4"] | None = None


class Organisation(Branding):
    description: str = Field("", max_length=2000)
    """What it does and how it earns, for a language model."""
    cadence: Literal["weekly", "monthly", "quarterly"] | None = None
    """How often it reports, which is the length of a report's period unless the request or the report says."""
    terms: Mapping[str, str] = Field({}, max_length=500)
    """Its own words, each by words that the catalog has."""
    calendar: Year | None = None
    """Used unless the catalog file has one."""
    audience: str | None = None
    """Whom a pack is for, unless the request says."""
    length: Length | None = None
    sensitive: tuple[str, ...] = ()
    """Columns that no run may see, each as `table.column`."""
    documents: bool = False
    """Whether runs may read documents although some columns are sensitive. A memo can quote one."""
    instructions: tuple[str, ...] = Field((), max_length=30)
    """Standing instructions and habits, for a language model."""
    retention_days: int | None = Field(None, ge=1)

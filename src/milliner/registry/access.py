"""How much of a tenant's data one user may see."""

from collections.abc import Mapping
from typing import Any

from pydantic import model_validator

from milliner.frozen import Frozen


class Access(Frozen):
    """The default is all of it."""

    rows: Mapping[str, tuple[str, ...]] = {}
    """For a `table.column`, the only values whose rows may be seen."""
    hidden: tuple[str, ...] = ()
    """Columns, each as `table.column`."""
    documents: bool = True
    """No filter can bind a document, so with `rows` it is false unless it is given."""

    @model_validator(mode="before")
    @classmethod
    def _closed_under_a_filter(cls, given: Any) -> Any:
        return {"documents": False, **given} if isinstance(given, dict) and given.get("rows") else given

    def covers(self, other: "Access") -> bool:
        """Whether this sees all that the other does."""
        rows = all(column in other.rows and set(other.rows[column]) <= set(own) for column, own in self.rows.items())
        return rows and set(self.hidden) <= set(other.hidden) and self.documents >= other.documents

"""How much of a tenant's data one user may see."""

from collections.abc import Mapping
from typing import Any

from pydantic import model_validator

from milliner.frozen import Frozen
from milliner.registry.organisation import Organisation


class Access(Frozen):
    """The default is all of it."""

    rows: Mapping[str, tuple[str, ...]] = {}
    """For a `table.column`, the only values whose rows may be seen."""
    hidden: tuple[str, ...] = ()
    """Columns, each as `table.column`."""
    documents: bool = True
    """A document may quote any row or column, so with `rows` or `hidden` it is false unless it is given."""

    @model_validator(mode="before")
    @classmethod
    def _closed_under_a_limit(cls, given: Any) -> Any:
        is_limited = isinstance(given, dict) and (given.get("rows") or given.get("hidden"))
        return {"documents": False, **given} if is_limited else given

    def under(self, organisation: Organisation) -> "Access":
        """Without the columns that nobody may see."""
        hidden = tuple(dict.fromkeys((*self.hidden, *organisation.sensitive)))
        documents = self.documents and (organisation.documents or not organisation.sensitive)
        return self.model_copy(update={"hidden": hidden, "documents": documents})

    def covers(self, other: "Access") -> bool:
        """Whether this sees all that the other does."""
        rows = all(column in other.rows and set(other.rows[column]) <= set(own) for column, own in self.rows.items())
        return rows and set(self.hidden) <= set(other.hidden) and self.documents >= other.documents

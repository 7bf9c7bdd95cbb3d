"""The check behind a prompt rule. It only watches, until a person promotes the rule to a gate."""

from pydantic import BaseModel

from milliner.evidence.prose.words import plain
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.tools.scope import Scope


@gate("filters-come-from-the-question")
def filters_come_from_the_question(arguments: BaseModel, scope: Scope) -> Verdict:
    """A member of an earlier result is fine, since a question may take two steps."""
    for wanted in getattr(arguments, "filters", ()) if scope.by_model else ():
        for value in wanted.values if wanted.op in ("is", "is_not") else ():
            if isinstance(value, str) and plain(value) not in plain(scope.request) and not _was_found(value, scope):
                remedy = f"The request does not limit {wanted.field} to that value. Leave the filter out, or ask."
                return Verdict.fail(remedy, back_to=Stage.EXTRACT)
    return Verdict.ok()


def _was_found(value: str, scope: Scope) -> bool:
    members = (member for grid in scope.evidence.grids for line in grid.lines for member in line.members)
    return any(str(member).casefold() == value.casefold() for member in members)

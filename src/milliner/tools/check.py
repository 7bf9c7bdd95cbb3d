"""The check tool, through which the guardian, the critic and the reflector give their verdicts."""

from typing import Literal

from milliner.frozen import Frozen
from milliner.registry.definitions import Stage
from milliner.registry.handlers import tool
from milliner.tools.answer import known_notes
from milliner.tools.gates import run_gates
from milliner.tools.outputs import Checked, Refused
from milliner.tools.scope import Scope


class Review(Frozen):
    kind: Literal["consistency", "output", "gaps"]


@tool
def check(arguments: Review, scope: Scope) -> Checked | Refused:
    """Review the draft answer, or list the gaps in the evidence. Reviews run by themselves after `answer`."""
    if arguments.kind == "gaps":
        return Checked(notes=tuple(dict.fromkeys(known_notes(list(scope.evidence), scope))))
    if scope.draft is None:
        return Refused.by("reviews-precede-delivery", "There is no draft to review. Call answer.", Stage.NARRATE)
    rules = [rule for rule in scope.rules.values() if rule.scope.review == arguments.kind]
    found = run_gates(rules, scope.draft, scope)
    return found if isinstance(found, Refused) else Checked(rules=tuple(rule.name for rule in rules), notes=found)

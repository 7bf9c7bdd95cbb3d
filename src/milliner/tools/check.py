"""The check tool, through which the guardian, the critic and the reflector give their verdicts."""

from typing import Literal

from pydantic import ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from milliner.frozen import Frozen
from milliner.registry.definitions import Stage
from milliner.registry.handlers import tool
from milliner.tools.answer import known_notes
from milliner.tools.gates import run_gates
from milliner.tools.outputs import Checked, Refused
from milliner.tools.scope import Scope

RULE = "reviews-precede-delivery"


class ReviewCall(Frozen):
    kind: SkipJsonSchema[Literal["consistency", "output", "gaps", "verdict"]] = "verdict"
    passed: bool | None = None
    reason: str = Field("", description="If it fails: what is wrong, and what to do instead.")
    back_to: str = Field("narrate", description="extract for a query, derive for a calculation, narrate for wording.")

    model_config = ConfigDict(extra="ignore", json_schema_extra={"required": ["passed"]})


@tool
def check(arguments: ReviewCall, scope: Scope) -> Checked | Refused:
    """Give your verdict on the draft."""
    if arguments.kind == "verdict" or arguments.passed is not None:
        back_to = Stage(arguments.back_to) if arguments.back_to in ("extract", "derive", "assemble") else Stage.NARRATE
        fault = Refused.by(RULE, f"The reviewer sent it back: {arguments.reason}", back_to)
        return Checked(rules=(RULE,)) if arguments.passed else fault
    if arguments.kind == "gaps":
        return Checked(notes=tuple(dict.fromkeys(known_notes(list(scope.evidence), scope))))
    if scope.draft is None:
        return Refused.by(RULE, "There is no draft to review. Call answer.", Stage.NARRATE)
    rules = [rule for rule in scope.rules.values() if rule.scope.review == arguments.kind]
    found = run_gates(rules, scope.draft, scope)
    return found if isinstance(found, Refused) else Checked(rules=tuple(rule.name for rule in rules), notes=found)

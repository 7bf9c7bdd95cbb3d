"""The checks behind gate rules."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from milliner.errors import MillinerError
from milliner.evidence.collection import Unfounded
from milliner.notes import Note, warning
from milliner.registry.definitions import Rule
from milliner.registry.handlers import GATES
from milliner.registry.verdicts import Verdict
from milliner.tools.outputs import Refused
from milliner.tools.scope import Scope

Result = TypeVar("Result")


def run_gates(rules: Iterable[Rule], subject: object, scope: Scope) -> Refused | tuple[Note, ...]:
    """The first refusal, or else what the gates would have disclosed."""
    disclosures = []
    for rule in rules:
        if rule.strength != "gate" or (verdict := verdict_of(rule, subject, scope)).passed:
            continue
        if rule.on_violation == "refuse":
            return Refused(verdict=verdict.model_copy(update={"rule": rule.name}))
        disclosures.append(warning("rule-not-met", verdict.remedy, rule=rule.name))
    return tuple(disclosures)


def verdict_of(rule: Rule, subject: object, scope: Scope) -> Verdict:
    return checked_call(f"gate {rule.name}", GATES[rule.name], Verdict, subject, scope)


def checked_call(what: str, handler: Callable[[Any, Any], Result], kind: Any, subject: object, scope: Scope) -> Result:
    """A fault in a package's tool or gate ends the run with a message that names it. Our own faults stay faults."""
    try:
        result = handler(subject, scope)
    except Exception as error:
        is_ours = getattr(handler, "func", handler).__module__.startswith("milliner.")
        if is_ours or isinstance(error, MillinerError | Unfounded):
            raise
        raise MillinerError(f"The {what} failed with {type(error).__name__}: {error}") from error
    if not isinstance(result, kind):
        raise MillinerError(f"The {what} returned {type(result).__name__}, not a type from milliner.extensions.")
    return result

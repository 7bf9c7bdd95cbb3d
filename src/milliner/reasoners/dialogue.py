"""The built-in planner's clarifications and refusals, as parts of a script."""

from collections.abc import Callable, Sequence

from milliner.evidence.artifacts import Artifact
from milliner.notes import Cause
from milliner.reasoners.interface import NextAction
from milliner.reasoners.scripts import CANNOT_ANSWER, Script, call
from milliner.semantic.query import Query
from milliner.semantic.results import Choice
from milliner.tools.outputs import Found, Output, Refused


class Stuck(Exception):
    """Why the request cannot be met."""

    def __init__(self, reason: str, code: str = CANNOT_ANSWER.code, /, **fields: str) -> None:
        super().__init__(reason)
        self.cause = Cause(code=code, fields=fields)

    @classmethod
    def at(cls, output: Output) -> "Stuck":
        if isinstance(output, Refused):
            return cls(output.verdict.remedy, output.verdict.rule or "refused")
        return cls("A tool gave nothing to go on.")


def ask(question: str, options: Sequence[str], code: str = "unclassified", /, **fields: str) -> Script[str]:
    if options:
        attempt = yield call("ask_user", question=question, options=options, cause=Cause(code=code, fields=fields))
        if attempt.reply is not None:
            return attempt.reply
    raise Stuck(question, code, **fields)


def obtain(query: Query, as_call: Callable[[Query], NextAction]) -> Script[tuple[Artifact, ...]]:
    """Run a query, putting any choice that the engine offers to the user."""
    while True:
        output = (yield as_call(query)).output
        if isinstance(output, Found):
            return output.artifacts
        if not isinstance(output, Refused):
            raise Stuck.at(output)
        labels = [choice.label for choice in output.choices]
        reply = yield from ask(output.verdict.remedy, labels, output.verdict.rule or "refused")
        query = Query.model_validate(query.model_dump() | _changes(reply, output.choices))


def _changes(reply: str, choices: tuple[Choice, ...]) -> dict[str, object]:
    """Where the choices are periods, any other period will do too."""
    for choice in choices:
        if choice.label == reply:
            return dict(choice.query)
    return {"period": reply} if all(choice.query.keys() == {"period"} for choice in choices) else {}

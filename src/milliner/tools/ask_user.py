"""The ask_user tool."""

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from milliner.evidence.answers import Clarification
from milliner.frozen import Frozen
from milliner.notes import Cause
from milliner.registry.handlers import tool
from milliner.tools.outputs import Asked
from milliner.tools.scope import Scope


class UserQuestion(Frozen):
    question: str = Field(min_length=1, max_length=2000)
    options: tuple[str, ...] = Field((), max_length=20)
    cause: SkipJsonSchema[Cause] = Cause()

    @property
    def prose(self) -> list[str]:
        return [self.question, *self.options]


@tool
def ask_user(arguments: UserQuestion, scope: Scope) -> Asked:
    """Pause, when the request has readings that would give different answers. Offer them as options, with no
    quantity in them; to get a threshold, ask with none.
    Not for what the catalog or a query can settle."""
    cause = Cause(code="model-asks") if scope.by_model else arguments.cause
    return Asked(clarification=Clarification(question=arguments.question, options=arguments.options, **dict(cause)))

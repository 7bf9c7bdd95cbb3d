"""The code behind tools and gates. It registers itself here, so that nothing has to import upward."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from pydantic import BaseModel

from milliner.registry.verdicts import Verdict

Handler = TypeVar("Handler", bound=Callable[..., Any])
Gate = Callable[[Any, Any], Verdict]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    handler: Callable[[Any, Any], Any]

    @property
    def definition(self) -> dict[str, Any]:
        """What the registry keeps versions of."""
        inputs = {name: str(field.annotation) for name, field in self.arguments.model_fields.items()}
        returned = inspect.get_annotations(self.handler)["return"]
        output = [kind.__name__ for kind in get_args(returned) or [returned]]
        return {"name": self.name, "description": self.description, "input": inputs, "output": output}


TOOLS: dict[str, Tool] = {}
GATES: dict[str, Gate] = {}


def tool(handler: Handler) -> Handler:
    """Register `handler(arguments, scope)`. Its docstring says when to use it; its first annotation is its input."""
    arguments = next(iter(inspect.get_annotations(handler).values()))
    description = " ".join((handler.__doc__ or "").split())
    TOOLS[handler.__name__] = Tool(handler.__name__, description, arguments, handler)
    return handler


def gate(rule: str) -> Callable[[Handler], Handler]:
    """Register `check(subject, scope)` as what enforces a rule."""

    def register(check: Handler) -> Handler:
        GATES[rule] = check
        return check

    return register

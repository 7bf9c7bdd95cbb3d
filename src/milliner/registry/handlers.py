"""The code behind tools and gates. It registers itself here, so that nothing has to import upward."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args

from pydantic import BaseModel

from milliner.registry.verdicts import Verdict

Handler = TypeVar("Handler", bound=Callable[..., Any])
Gate = Callable[[Any, Any], Verdict]
Usefulness = Callable[[Any, Any, str], bool]
"""Of the library, the evidence so far and the user's words."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    handler: Callable[[Any, Any], Any]
    is_of_use: Usefulness = lambda library, evidence, request: True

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


def offered_when(is_of_use: Usefulness) -> Callable[[Handler], Handler]:
    """Above `@tool`: keeps it out of a brief until it is of use. This saves tokens, and forbids nothing."""

    def register(handler: Handler) -> Handler:
        TOOLS[handler.__name__] = replace(TOOLS[handler.__name__], is_of_use=is_of_use)
        return handler

    return register


def gate(rule: str) -> Callable[[Handler], Handler]:
    """Register `check(subject, scope)` as what enforces a rule."""

    def register(check: Handler) -> Handler:
        GATES[rule] = check
        return check

    return register

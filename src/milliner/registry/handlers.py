"""The code behind tools and gates. It registers itself here, so that nothing has to import upward."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

from milliner.errors import InvalidInput
from milliner.registry.definitions import Library
from milliner.registry.verdicts import Verdict

Handler = TypeVar("Handler", bound=Callable[..., Any])
Gate = Callable[[Any, Any], Verdict]
Usefulness = Callable[[Library, Any, str], bool]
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
        returned = get_type_hints(self.handler).get("return", object)
        output = [kind.__name__ for kind in get_args(returned) or [returned]]
        return {"name": self.name, "description": self.description, "input": inputs, "output": output}


TOOLS: dict[str, Tool] = {}
GATES: dict[str, Gate] = {}
LIBRARY_CHECKS: list[Callable[[Library], Iterable[str]]] = []
ENTRY_POINTS = "milliner.extensions"


def tool(handler: Handler) -> Handler:
    """Register `handler(arguments, scope)`. Its docstring says when to use it; its first annotation is its input."""
    arguments = next(iter(get_type_hints(handler).values()), None)
    if not (isinstance(arguments, type) and issubclass(arguments, BaseModel)):
        raise TypeError(f"the tool {handler.__name__} must annotate its first argument with a pydantic model")
    _require_new(handler.__name__, TOOLS)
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
        _require_new(rule, GATES)
        GATES[rule] = check
        return check

    return register


def library_check(check: Handler) -> Handler:
    """Register `check(library)`, which yields problems when definitions are checked or synced."""
    LIBRARY_CHECKS.append(check)
    return check


@cache
def load_extensions() -> None:
    """Import the packages that add tools and gates. Only an overlay can put one to use, so only then is it called."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except Exception as error:  # It is another's code, and may raise anything.
            raise InvalidInput(f"The extension {entry.value} cannot be loaded: {error}") from error


def _require_new(name: str, registered: Mapping[str, object]) -> None:
    if name in registered:
        raise ValueError(f"{name} is already registered")

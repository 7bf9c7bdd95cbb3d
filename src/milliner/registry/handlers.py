"""The code behind tools and gates. It registers itself here, so that nothing has to import upward."""

from collections import UserDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

from milliner.errors import InvalidInput
from milliner.registry.definitions import Applicability, Library
from milliner.registry.verdicts import Verdict

Handler = TypeVar("Handler", bound=Callable[..., Any])
Entry = TypeVar("Entry")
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
        returned = get_type_hints(self.handler).get("return", object)
        kinds = get_args(returned) or [returned]
        is_data = isinstance(returned, type) and issubclass(returned, BaseModel)
        output = returned.model_json_schema() if is_data else [kind.__name__ for kind in kinds]
        schemas = {"input": self.arguments.model_json_schema(), "output": output}
        return {"name": self.name, "description": self.description, **schemas}


class Handlers(UserDict[str, Entry]):
    """Shipped names are known at once, and each one's module is imported when it is first looked up."""

    def __init__(self) -> None:
        super().__init__()
        self.modules: dict[str, str] = {}

    def __missing__(self, name: str) -> Entry:
        import_module(self.modules[name])
        return self.data[name]

    def __contains__(self, name: object) -> bool:
        return name in self.data or name in self.modules

    def __iter__(self) -> Iterator[str]:
        return iter(self.modules | self.data)

    def __len__(self) -> int:
        return len(self.modules | self.data)

    def add(self, name: str, entry: Entry, module: str) -> None:
        if name in self.data or self.modules.get(name, module) != module:
            raise ValueError(f"{name} is already registered")
        self.data[name] = entry


TOOLS: Handlers[Tool] = Handlers()
GATES: Handlers[Gate] = Handlers()
LIBRARY_CHECKS: list[str] = []
"""The import path of each `check(library)`, which yields problems when definitions are checked or synced."""
ENTRY_POINTS = "milliner.extensions"


def tool(handler: Handler) -> Handler:
    """Register `handler(arguments, scope)`. Its docstring says when to use it; its first annotation is its input."""
    arguments = next(iter(get_type_hints(handler).values()), None)
    if not (isinstance(arguments, type) and issubclass(arguments, BaseModel)):
        raise TypeError(f"the tool {handler.__name__} must annotate its first argument with a pydantic model")
    description = " ".join((handler.__doc__ or "").split())
    TOOLS.add(handler.__name__, Tool(handler.__name__, description, arguments, handler), handler.__module__)
    return handler


def offered_when(is_of_use: Usefulness) -> Callable[[Handler], Handler]:
    """Above `@tool`: keeps it out of a brief until it is of use. This saves tokens, and forbids nothing."""

    def register(handler: Handler) -> Handler:
        TOOLS[handler.__name__] = replace(TOOLS[handler.__name__], is_of_use=is_of_use)
        return handler

    return register


def occasioned_by(rule: str) -> Usefulness:
    """When the user says one of the rule's `occasions`."""
    return lambda library, _, said: bool(
        Applicability(triggers=library.rules[rule].words["occasions"]).trigger_in(said)
    )


def definition_of(name: str) -> dict[str, Any]:
    """What the registry keeps versions of. A shipped tool goes by its source, so that it need not be imported."""
    if (module := TOOLS.modules.get(name)) is None:
        return TOOLS[name].definition
    source = Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    return {"name": name, "handler": module, "source": sha256(source).hexdigest()[:16]}


def gate(rule: str) -> Callable[[Handler], Handler]:
    """Register `check(subject, scope)` as what enforces a rule."""

    def register(check: Handler) -> Handler:
        GATES.add(rule, check, check.__module__)
        return check

    return register


@cache
def load_extensions() -> None:
    """Import the packages that add tools and gates. Only an overlay can put one to use, so only then is it called."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except Exception as error:  # It is another's code, and may raise anything.
            raise InvalidInput(f"The extension {entry.value} cannot be loaded: {error}") from error

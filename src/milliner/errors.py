"""Faults that a user reads. Each message is one line: what happened, where, and what to do."""

import importlib
from types import ModuleType


class MillinerError(Exception):
    """Something outside the request went wrong, such as a server that is down or a wrong key."""


class InvalidInput(MillinerError):
    """The request, a file or a definition cannot be used as it is."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that an optional extra provides, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InvalidInput(
            f'This needs the "{extra}" extra. Install Milliner again with it, as in: pip install ".[{extra}]"'
        ) from error

"""An analyst for business data whose every figure comes from stored evidence.

The names here and in `milliner.extensions` are the whole public API. The rest may change in any release.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from milliner.api import ask, decide, feedback, issue, list_decisions, pack, reply, undo_decision
    from milliner.runs.results import Outcome

__all__ = ["Outcome", "ask", "decide", "feedback", "issue", "list_decisions", "pack", "reply", "undo_decision"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that `milliner --help` does not load the engine."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("milliner.api"), name)

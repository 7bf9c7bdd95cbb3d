"""What a package needs to add a tool or a gate, through the entry point group "milliner.extensions"."""

from milliner.evidence.tool_data import Count, Money, Number, Ratio, ToolData
from milliner.registry.handlers import gate, tool
from milliner.registry.verdicts import Verdict
from milliner.tools.executor import execute
from milliner.tools.outputs import Output
from milliner.tools.scope import Scope

__all__ = ["Count", "Money", "Number", "Output", "Ratio", "Scope", "ToolData", "Verdict", "execute", "gate", "tool"]

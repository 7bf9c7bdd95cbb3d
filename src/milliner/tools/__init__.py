"""The executor, the gates, and one module for each tool, named after it and imported when it is first used."""

import pkgutil

from milliner.registry.files import shipped
from milliner.registry.handlers import GATES, LIBRARY_CHECKS, TOOLS

NOT_TOOLS = ("executor", "gates", "insight", "outputs", "scope", "script_tool")
REPORT_TOOLS = frozenset(
    {"checkpoint", "compose_pack", "render_visual", "propose_layout", "compose_presentation", "compare_with_issue"}
)

TOOLS.modules |= {m.name: f"{__name__}.{m.name}" for m in pkgutil.iter_modules(__path__) if m.name not in NOT_TOOLS}
TOOLS.modules |= {name: f"milliner.reports.tools.{name}" for name in sorted(REPORT_TOOLS)}
for rule in shipped().values():
    if rule.get("strength") in ("gate", "prompt") and "enforced_by" in rule:
        GATES.modules[rule["name"]] = rule["enforced_by"].partition(":")[0]
LIBRARY_CHECKS += ("milliner.sandbox.cases:unproven_tools", "milliner.reports.checks:broken_reports")

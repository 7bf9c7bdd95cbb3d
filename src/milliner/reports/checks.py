"""What must hold of a report's skill before it is synced. Each fault here would otherwise show only in a run."""

from collections.abc import Iterator

from milliner.errors import InvalidInput
from milliner.evidence.formats import listed
from milliner.registry.definitions import Library, Skill
from milliner.reports.contents import KINDS
from milliner.reports.draft import template_of
from milliner.reports.template import ReportTemplate, SectionSpec

STAGE_TOOLS = (
    "describe_data", "query", "explain_change", "check", "answer",
    "compose_pack", "render_visual", "propose_layout", "compose_presentation", "checkpoint",
)  # fmt: skip
"""The built-in planner needs these for any report."""
FIGURES_ONLY = ("kpis", "highlights", "watch")


def broken_reports(library: Library) -> Iterator[str]:
    for skill in library.skills.values():
        if skill.metadata.seed == "sections" or "sections" in skill.resources:
            try:
                yield from (f"skill {skill.name}: {fault}" for fault in _faults(skill, library))
            except InvalidInput as error:
                yield str(error)


def _faults(skill: Skill, library: Library) -> Iterator[str]:
    if "sections" not in skill.resources:
        yield "`seed: sections` needs a sections.yaml beside its SKILL.md."
        return
    if (skill.metadata.kind, skill.metadata.seed) != ("outcome", "sections"):
        yield "its sections.yaml is never used. Set `kind: outcome` and `seed: sections` in its metadata."
    if not skill.metadata.triggers:
        yield "no request can reach it. Give it `triggers`."
    template = template_of(skill)
    yield from _missing_tools(skill, template, library)
    for name, section in template.sections.items():
        yield from (f"the section {name} {fault}" for fault in _section_faults(section))
    for name, audience in template.audiences.items():
        sections = [template.sections[section] for section in audience.sections]
        if not any(section.kind == "kpis" and section.tab == sections[0].tab for section in sections):
            yield f"the audience {name} needs a `kpis` section on its first tab."
        if all(section.kind in FIGURES_ONLY for section in sections):
            yield f"the audience {name} needs a section that shows a chart or a table."


def _missing_tools(skill: Skill, template: ReportTemplate, library: Library) -> Iterator[str]:
    agents = [agent for agent in library.agents.values() if skill.name in agent.skills]
    if not agents:
        yield f"no agent has it. Add `skills+: [{skill.name}]` to agents/analyst.yaml."
    kinds = (KINDS[section.kind] for section in template.sections.values() if section.kind in KINDS)
    needed = dict.fromkeys((*STAGE_TOOLS, *(tool for kind in kinds for tool in kind.tools)))
    if lacking := [tool for tool in needed if tool not in skill.tools]:
        yield f"its stages and sections need {listed(lacking)} among its allowed-tools."


def _section_faults(section: SectionSpec) -> Iterator[str]:
    needs = KINDS[section.kind].needs if section.kind in KINDS else ()
    yield from (f"needs `{field}`." for field in needs if not getattr(section, field))

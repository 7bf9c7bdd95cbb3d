"""A whole report, as far as the results so far allow."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import ValidationError

import milliner.reports.sections  # noqa: F401
from milliner.errors import InvalidInput
from milliner.evidence.formats import listed
from milliner.registry.definitions import Skill
from milliner.registry.loading import first_problem
from milliner.reports.contents import DIGESTS, KINDS, Content, Spec
from milliner.reports.facts import DataRequest, Facts
from milliner.reports.specs import FindingSpec, TabSpec
from milliner.reports.template import ReportTemplate


def template_of(skill: Skill) -> ReportTemplate:
    where = f"skill {skill.name}, sections.yaml"
    try:
        template = ReportTemplate.model_validate(skill.resources.get("sections", {}))
    except ValidationError as error:
        raise InvalidInput(f"{where}: {first_problem(error)}.") from error
    for name, section in template.sections.items():
        if section.kind not in (*KINDS, *DIGESTS):
            raise InvalidInput(f"{where}: {name} has no such kind. Choose {listed([*KINDS, *DIGESTS], 'or')}.")
    return template


@dataclass(frozen=True)
class SectionDraft:
    """One section, and what building it asked of the facts."""

    content: Content
    tab: str
    wanted: list[DataRequest]
    used: list[str]
    refusals: list[str]

    @property
    def has_material(self) -> bool:
        return bool(self.wanted or self.used or self.refusals)


def draft_section(name: str, facts: Facts) -> SectionDraft:
    section, content = facts.template.sections[name], Content(name)
    facts.wanted, facts.used, facts.refusals = [], [], []
    if section.kind in KINDS and facts.applies(section):
        KINDS[section.kind].build(section, facts, content)
    return SectionDraft(content, section.tab, facts.wanted, list(dict.fromkeys(facts.used)), facts.refusals)


def draft(facts: Facts) -> dict[str, SectionDraft]:
    sections = {name: facts.template.sections[name] for name in facts.audience.sections}
    drafted = {name: draft_section(name, facts) for name in sections}
    for name, section in sections.items():
        if section.kind in DIGESTS:
            items = [item for each in drafted.values() for item in getattr(each.content, section.kind)]
            if chosen := [item for item in items if facts.is_new("digest", item.model_dump_json())][: section.most]:
                drafted[name].content.blocks.append(FindingSpec(id=name, title=section.title, items=chosen, brief=True))
    return drafted


def blocks_of(drafted: dict[str, SectionDraft]) -> list[Spec]:
    return [block for each in drafted.values() for block in each.content.blocks]


def tabs_of(drafted: dict[str, SectionDraft], facts: Facts) -> Iterator[TabSpec]:
    for title in dict.fromkeys(each.tab for each in drafted.values()):
        contents = [each.content for each in drafted.values() if each.tab == title]
        if blocks := [block.id for content in contents for block in content.blocks]:
            lead = next((content.lead for content in contents if content.lead), [])
            yield TabSpec(title=title, blocks=blocks, summary=lead, density=facts.audience.density)

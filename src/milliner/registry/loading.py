"""Turns documents into typed definitions."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from milliner.errors import InvalidInput
from milliner.registry.definitions import Agent, Library, Policy, Rule, ScriptTool, Skill, SkillHeader
from milliner.registry.organisation import Organisation
from milliner.store.versions import Document

Definition = TypeVar("Definition", bound=BaseModel)
IN_PYTHON = {"handler", "output"}
"""Keys that mark a tool as written in Python, and not as a script."""


def load_library(documents: Mapping[str, Document]) -> Library:
    skills = {name: _without_foreign_keys(skill) for name, skill in _of_kind(documents, "skill").items()}
    scripts = {name: tool for name, tool in _of_kind(documents, "tool").items() if not tool.keys() & IN_PYTHON}
    return Library(
        agents={name: _typed(Agent, name, agent) for name, agent in _of_kind(documents, "agent").items()},
        skills={name: _typed(Skill, name, skill) for name, skill in skills.items()},
        rules={name: _typed(Rule, name, rule) for name, rule in _of_kind(documents, "rule").items()},
        tools={name: _typed(ScriptTool, name, tool) for name, tool in scripts.items()},
        vocabulary=tuple(_of_kind(documents, "vocabulary").values()),
        policy=_typed(Policy, "tenant", documents.get("policy/tenant", {})),
        organisation=_typed(Organisation, "tenant", documents.get("organisation/tenant", {})),
    )


def foreign_keys(documents: Mapping[str, Document]) -> list[str]:
    """A warning for each key of a skill that means nothing here. Skills written for other agents have them."""
    warnings = []
    for name, skill in _of_kind(documents, "skill").items():
        unknown = (skill.keys() - _keys(Skill) - {"version"}) | (_metadata(skill).keys() - _keys(SkillHeader))
        warnings += [f"skill {name}: ignoring the key {key!r}." for key in sorted(unknown, key=str)]
    return warnings


def own_version(skill: Document) -> str | None:
    """Skills written for other agents often give it beside their name, and not under `metadata`."""
    version = _metadata(skill).get("version", skill.get("version"))
    return None if version is None else str(version)


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_input=False)[0]
    place = ".".join(str(part) for part in problem["loc"])
    return f"{place}: {problem['msg']}" if place else problem["msg"]


def _of_kind(documents: Mapping[str, Document], kind: str) -> dict[str, Document]:
    prefix = f"{kind}/"
    return {key.removeprefix(prefix): document for key, document in documents.items() if key.startswith(prefix)}


def _typed(kind: type[Definition], name: str, document: Document) -> Definition:
    try:
        return kind.model_validate(document)
    except ValidationError as error:
        raise InvalidInput(f"{kind.__name__.lower().removeprefix('script')} {name}, {first_problem(error)}.") from error


def _keys(kind: type[BaseModel]) -> set[str]:
    return {field.alias or name for name, field in kind.model_fields.items()}


def _metadata(skill: Document) -> Document:
    metadata = skill.get("metadata")
    return metadata if isinstance(metadata, Mapping) else {}


def _without_foreign_keys(skill: Document) -> Document:
    given = {**_metadata(skill), "version": own_version(skill) or "1"}
    header = {key: str(value) for key, value in given.items() if key in _keys(SkillHeader)}
    return {key: value for key, value in skill.items() if key in _keys(Skill)} | {"metadata": header}

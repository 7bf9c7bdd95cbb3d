"""Reads a folder of definitions into plain documents, keyed like "skill/why"."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

import yaml

from milliner.errors import InvalidInput
from milliner.registry.branding import read_logo
from milliner.registry.definitions import DEFAULT_AGENT
from milliner.store.versions import Document

SHIPPED = Path(__file__).parent.parent / "library"
PARTS = ("agents", "skills", "rules", "tools", "vocabulary", "organisation.yaml", "policy.yaml")
ESSENTIAL_SKILLS = ("question", "planner", "coder", "guardian", "communicator", "critic", "reflector", "recovery")
"""Every agent has these, whether or not it lists them: the default outcome, and the hats."""
FRONT_MATTER = re.compile(r"---\n(.*?)\n---(?:\n|$)(.*)", re.DOTALL)


class _JsonLoader(yaml.CSafeLoader):
    """Leaves dates as text, so that every document is plain JSON."""


_JsonLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


@cache
def shipped() -> dict[str, Document]:
    """Parsing takes a twentieth of a short question, so the result is kept with the bytecode, where that may be."""
    paths = sorted(path for pattern in ("*.yaml", "*.md") for path in SHIPPED.rglob(pattern))
    state = [[str(path), (status := path.stat()).st_mtime_ns, status.st_size] for path in (Path(__file__), *paths)]
    kept = Path(cache_from_source(__file__)).with_name("library.json")
    with suppress(OSError, ValueError):
        if (found := json.loads(kept.read_bytes()))["state"] == state:
            return dict(found["documents"])
    documents = read_folder(SHIPPED)
    if not sys.dont_write_bytecode:
        with suppress(OSError):  # One that is half written is not JSON, and is written again.
            kept.write_text(json.dumps({"state": state, "documents": documents}), encoding="utf-8")
    return documents


def read_folder(folder: Path) -> dict[str, Document]:
    if not folder.is_dir():
        raise InvalidInput(f"{folder} is not a folder of definitions.")
    return dict(_documents(folder))


def _documents(folder: Path) -> Iterator[tuple[str, Document]]:
    for path in sorted(folder.glob("agents/*.yaml")):
        yield f"agent/{path.stem}", {"name": path.stem, **_yaml_file(path)}
    for skill in sorted({path.parent for kind in ("SKILL.md", "*.yaml") for path in folder.glob(f"skills/*/{kind}")}):
        yield f"skill/{skill.name}", _skill(skill)
    for path in sorted(folder.glob("rules/*.yaml")):
        for name, rule in _yaml_file(path).items():
            yield f"rule/{name}", {"name": name, **_mapping(rule, f"{path}, rule {name}")}
    for path in sorted(folder.glob("tools/*.yaml")):
        yield f"tool/{path.stem}", {**_yaml_file(path), "name": path.stem}
    for path in sorted(folder.glob("vocabulary/*.yaml")):
        yield f"vocabulary/{path.stem}", _yaml_file(path)
    for path in folder.glob("organisation.yaml"):
        yield "organisation/tenant", _organisation(path)
    for path in folder.glob("policy.yaml"):
        yield "policy/tenant", _yaml_file(path)


def _organisation(path: Path) -> Document:
    """Its logo is named as a file beside it, and stored whole."""
    page = _yaml_file(path)
    logo = page.get("logo")
    is_file = isinstance(logo, str) and not logo.startswith("data:")
    return {**page, "logo": read_logo(path.parent / str(logo))} if is_file else page


def _skill(folder: Path) -> Document:
    """An overlay may hold only a resource of a shipped skill."""
    skill = _playbook(folder / "SKILL.md") if (folder / "SKILL.md").exists() else {}
    resources = {path.stem: _yaml_file(path) for path in sorted(folder.glob("*.yaml"))}
    return {**skill, "resources": resources} if resources else skill


def _playbook(path: Path) -> Document:
    parts = FRONT_MATTER.match(_text(path))
    if not parts:
        raise InvalidInput(f"{path} must start with a YAML header between two lines of ---.")
    header, playbook = _yaml(parts[1], path), parts[2].strip()
    return {**header, "playbook": playbook} if playbook else header


def _yaml_file(path: Path) -> Document:
    return _yaml(_text(path), path)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InvalidInput(f"Cannot read {path} as UTF-8 text: {error}") from error


def _yaml(text: str, path: Path) -> Document:
    try:
        # Through JSON, as it will be stored: a key of 1000 becomes "1000".
        return _mapping(json.loads(json.dumps(yaml.load(text, _JsonLoader) or {})), str(path))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InvalidInput(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def _mapping(value: object, where: str) -> Document:
    if not isinstance(value, Mapping):
        raise InvalidInput(f"{where} must be a mapping of names to values.")
    return value


def layered(overlay: Document) -> dict[str, Document]:
    """The shipped library under an overlay, with each agent completed from the default one."""
    documents, default = overlaid(shipped(), overlay), f"agent/{DEFAULT_AGENT}"
    inherited = {key: value for key, value in documents[default].items() if key != "model"}
    for name in (name for name in documents if name.startswith("agent/") and name != default):
        documents[name] = overlaid(overlaid(inherited, shipped().get(name, {})), overlay.get(name, {}))
    for name, agent in documents.items():
        if name.startswith("agent/") and isinstance(listed := agent.get("skills"), list):
            documents[name] = {**agent, "skills": [*listed, *(each for each in ESSENTIAL_SKILLS if each not in listed)]}
    return documents


def overlaid(base: Document, overlay: Document) -> dict[str, Any]:
    """Mappings merge, `name+` appends to a list or a text, and anything else replaces."""
    merged = dict(base)
    for key, value in overlay.items():
        if isinstance(key, str) and key.endswith("+"):
            merged[key[:-1]] = _appended(merged.get(key[:-1]), value, key)
        elif isinstance(value, Mapping) and isinstance(merged.get(key), Mapping):
            merged[key] = overlaid(merged[key], value)
        else:
            merged[key] = value
    return merged


def _appended(existing: object, more: object, key: str) -> object:
    if existing is None:
        return more
    if isinstance(existing, list) and isinstance(more, list):
        return existing + more
    if isinstance(existing, str) and isinstance(more, str):
        return f"{existing} {more}"
    raise InvalidInput(f"The overlay's {key} must be a list where it adds to a list, and text where it adds to text.")

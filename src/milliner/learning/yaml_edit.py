"""Changes one entry of a YAML file that people also edit, and keeps the rest, comments included."""

from collections.abc import Mapping
from copy import deepcopy
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import walk_tree

from milliner.registry.files import overlaid

LONGEST_LINE = 118


def as_yaml(document: Mapping[str, Any]) -> str:
    """Code is written as a block, and each row of a case on one line, so that a diff can be reviewed."""
    document, text, yaml = deepcopy(document), StringIO(), _yaml()
    walk_tree(document)
    yaml.default_flow_style = None if any(isinstance(value, list | dict) for value in document.values()) else False
    yaml.dump(document, text)
    return text.getvalue().removeprefix("%YAML 1.1\n---").lstrip()


def with_entry(text: str, key: str, value: object) -> str:
    if (document := _yaml().load(text)) is None:
        return f"{text.rstrip()}\n{as_yaml({key: value})}".lstrip()
    _put(document, key, value)
    return as_yaml(document)


def with_more(text: str, key: str, more: object) -> str:
    """Adds to the file's own list or text if it has one, or else to the shipped one."""
    held = _yaml().load(text) or {}
    own = key if key in held and f"{key}+" not in held else f"{key}+"
    return with_entry(text, own, overlaid({"all": held.get(own)}, {"all+": more})["all"])


def _put(parent: Any, key: str, value: Any) -> None:
    """In place, and what is new goes first: the last item holds the comment that stands above the next entry."""
    held = parent.get(key)
    if isinstance(held, dict) and isinstance(value, dict):
        for name in held.keys() - value.keys():
            del held[name]
        for name, inner in value.items():
            if name not in held:
                held.insert(0, name, inner)  # type: ignore[attr-defined]
            _put(held, name, inner)
    elif isinstance(held, list) and isinstance(value, list) and value[: len(held)] == held:
        for item in value[len(held) :]:
            held.insert(0 if isinstance(item, str) else len(held), item)  # a history stays in order
    elif held != value:
        parent[key] = value


def _yaml() -> YAML:
    yaml = YAML()
    yaml.version, yaml.preserve_quotes, yaml.width = (1, 1), True, LONGEST_LINE  # the registry reads YAML 1.1
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml

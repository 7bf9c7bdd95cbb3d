"""Changes one entry of a YAML file that people also edit, and leaves the rest as it is, comments included."""

from collections.abc import Mapping
from typing import Any

import yaml

from milliner.registry.files import overlaid

LONGEST_LINE = 118


class _BlockDumper(yaml.SafeDumper):
    """Writes code as a block, and each row of a case on one line, so that a diff can be reviewed."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="|" if "\n" in data else None)


_BlockDumper.add_representer(str, _BlockDumper.represent_str)


def as_yaml(document: Mapping[str, Any]) -> str:
    """The top level is always in block style, so that entries can be spliced in and out."""
    settings: dict[str, Any] = {
        "Dumper": _BlockDumper,
        "sort_keys": False,
        "allow_unicode": True,
        "width": LONGEST_LINE,
    }
    is_flat = not any(isinstance(value, list | dict) for value in document.values())
    text: str = yaml.dump(dict(document), default_flow_style=False if is_flat else None, **settings)
    return text


def with_entry(text: str, key: str, value: object) -> str:
    root = yaml.compose(text)
    if isinstance(root, yaml.MappingNode) and root.flow_style:
        return as_yaml(yaml.safe_load(text) | {key: value})
    entry = as_yaml({key: value})
    for name, held in root.value if root else ():
        if name.value == key:
            return text[: name.start_mark.index] + entry + text[_end_of(held, text) :]
    return text + "\n" * (text[-1:] not in ("", "\n")) + entry


def with_more(text: str, key: str, more: object) -> str:
    """Adds to the file's own list or text if it has one, or else to the shipped one."""
    held = yaml.safe_load(text) or {}
    own = key if key in held and f"{key}+" not in held else f"{key}+"
    return with_entry(text, own, overlaid({"all": held.get(own)}, {"all+": more})["all"])


def _end_of(node: yaml.Node, text: str) -> int:
    """The end of its last line. A block's own mark lies beyond the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text.find("\n", node.end_mark.index - 1) + 1 or len(text)

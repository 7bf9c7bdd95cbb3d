"""What approving a proposal would change, for a reviewer to read."""

import difflib
import unicodedata

from milliner.learning.yaml_edit import as_yaml
from milliner.registry.definitions import DEFAULT_AGENT, Library
from milliner.registry.proposals import Draft, InstructionsDraft, RuleDraft


def diff_of(draft: Draft, library: Library) -> str:
    """Every line, each after "- ", "+ " or two spaces."""
    before, after = (visible(text).splitlines() for text in _sides(draft, library))
    return "\n".join(line for line in difflib.ndiff(before, after) if not line.startswith("?"))


def visible(text: str) -> str:
    """A reviewer must see all that a model will, so a character without a shape is spelled out."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cf", "Co") else c for c in text)


def _sides(draft: Draft, library: Library) -> tuple[str, str]:
    if isinstance(draft, InstructionsDraft):
        instructions = library.agents[DEFAULT_AGENT].instructions
        return instructions, f"{instructions}\n{draft.addition}"
    if isinstance(draft, RuleDraft) and (known := library.rules.get(draft.name)):
        before = {"statement": known.statement, "strength": str(known.strength), "tools": list(known.scope.tools)}
        after = before | {"strength": draft.strength, "tools": list(known.scope.tools or draft.tools)}
        return as_yaml(before), as_yaml(after)
    return "", as_yaml(draft.model_dump(mode="json", exclude={"kind", "name", "cases"}, exclude_defaults=True))

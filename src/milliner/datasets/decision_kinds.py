"""What may be decided about data. The kinds are data in the library."""

import codecs
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import yaml

from milliner.decisions import Decision, Option
from milliner.errors import InvalidInput
from milliner.frozen import Frozen

LONGEST_TEXT = 1_000


class DecisionKind(Frozen):
    subject: str
    values: Mapping[str, str] = {}
    """Each with its label. With none, any value will do."""


@cache
def decision_kinds() -> dict[str, DecisionKind]:
    text = (files("milliner") / "library" / "decisions.yaml").read_text(encoding="utf-8")
    kinds = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {name: DecisionKind.model_validate(kind) for name, kind in kinds.items()}


def options_of(kind: str, *values: str) -> tuple[Option, ...]:
    """These values of a kind, or else all of them."""
    labels = decision_kinds()[kind].values
    return tuple(Option(label=labels[value], value=value) for value in values or labels)


def check_decision(decision: Decision) -> None:
    kind = decision_kinds().get(decision.kind)
    if kind is None:
        raise InvalidInput(f'"{decision.kind}" is not a kind of decision. Use one of {", ".join(decision_kinds())}.')
    if not all(0 < len(text.strip()) <= LONGEST_TEXT for text in (decision.subject, decision.value)):
        raise InvalidInput(f"A decision needs a subject and a value, each of at most {LONGEST_TEXT:,} characters.")
    if kind.values and decision.value not in kind.values:
        raise InvalidInput(f'"{decision.value}" does not fit {decision.kind}. Use one of {", ".join(kind.values)}.')
    if decision.kind == "encoding" and not _is_encoding(decision.value):
        raise InvalidInput(f'"{decision.value}" is not an encoding. Name one such as utf-8, cp1250 or cp1252.')


def _is_encoding(name: str) -> bool:
    try:
        b" ".decode(codecs.lookup(name).name, errors="replace")
    except (LookupError, ValueError):
        return False
    return True

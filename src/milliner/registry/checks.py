"""What must hold of a library before any run may use it. Each check yields its problems."""

import difflib
import inspect
import pkgutil
import re
from collections.abc import Collection, Iterable, Iterator

from milliner.registry.definitions import Library, Rule
from milliner.registry.handlers import GATES, TOOLS
from milliner.registry.workflows import broken_workflows

STOP_CONDITION = re.compile(r"^#+ +when to (give up|stop)\b.*\n+[^#\s]", re.IGNORECASE | re.MULTILINE)


def unknown_names(library: Library) -> Iterator[str]:
    """Rule: unknown-names-fail-early."""
    outcomes = [skill.name for skill in library.skills_of_kind("outcome")]
    tools = [*TOOLS, *library.tools]
    for agent in library.agents.values():
        yield from _unknown(f"agent {agent.name}", "skill", agent.skills, library.skills)
        yield from _unknown(f"agent {agent.name}", "tool", agent.tools, tools)
    for folder, skill in library.skills.items():
        if skill.name != folder:
            yield f"skill {folder}: its name, {skill.name!r}, must match its folder."
        yield from _unknown(f"skill {folder}", "tool", (*skill.tools, *skill.metadata.after), tools)
        yield from _unknown(f"skill {folder}", "outcome", skill.metadata.outcomes, outcomes)
    for rule in library.rules.values():
        yield from _unknown(f"rule {rule.name}", "tool", rule.scope.tools, tools)
        yield from _unknown(f"rule {rule.name}", "outcome", rule.scope.outcomes, outcomes)
        yield from _unknown(f"rule {rule.name}", "gate", [rule.name] if rule.strength == "gate" else [], GATES)
    yield from _unknown("policy", "tool", library.policy.denied_tools, tools)
    yield from broken_workflows(library)


def _unknown(where: str, kind: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
    for name in names:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1)
            yield f"{where}: there is no {kind} {name!r}." + "".join(f" Did you mean {near!r}?" for near in nearest)


def incomplete_agents(library: Library) -> Iterator[str]:
    for agent in library.agents.values():
        if agent.model and len(agent.model) < 3:
            yield f"agent {agent.name}: pin a model for each of light, standard and frontier, or for none."


def missing_stop_conditions(library: Library) -> Iterator[str]:
    for skill in library.skills.values():
        if not STOP_CONDITION.search(skill.playbook):
            yield f'skill {skill.name}: its playbook has no stop condition. Add a "## When to give up" section.'


def unenforced_rules(library: Library) -> Iterator[str]:
    """Imports every enforcer, so this is for `check` and `sync` and not for each run."""
    for rule in library.rules.values():
        if problem := _enforcement_problem(rule):
            yield f"rule {rule.name}: {problem}."


def _enforcement_problem(rule: Rule) -> str | None:
    if rule.enforced_by is None:
        return None if rule.strength == "prompt" else f"a {rule.strength} rule needs enforced_by"
    try:
        enforcer = pkgutil.resolve_name(rule.enforced_by)
        source = inspect.getsource(enforcer)
    except (ImportError, AttributeError, ValueError, TypeError, OSError):
        return f"enforced_by {rule.enforced_by} does not resolve to code"
    if not re.search(rf"(?<![\w-]){re.escape(rule.name)}(?![\w-])", source):
        return f"{rule.enforced_by} does not name the rule back"
    if rule.strength == "gate" and GATES.get(rule.name) is not enforcer:
        return f"{rule.enforced_by} is not registered as its gate"
    if rule.strength == "gate" and not (rule.scope.tools or rule.scope.review):
        return "a gate needs a boundary: set scope.tools or scope.review"
    return None


def weakened_rules(shipped: Library, library: Library) -> Iterator[str]:
    """Rule: access-widens-only-by-approval. An overlay may reword a shipped boundary, but not loosen it."""
    for name, original in shipped.rules.items():
        rule = library.rules[name]
        same = all(getattr(rule, key) == getattr(original, key) for key in ("strength", "enforced_by", "on_violation"))
        same_scope = rule.scope.model_dump() == original.scope.model_dump()
        if original.strength != "prompt" and not (same and same_scope):
            yield f"rule {name}: an overlay cannot change the strength, scope or enforcement of a shipped boundary."

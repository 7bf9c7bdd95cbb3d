"""Which outcome a request is after."""

from milliner.errors import InvalidInput
from milliner.registry.definitions import Agent, Library

DEFAULT_OUTCOME = "question"


def route(request: str, agent: Agent, library: Library, named: str | None = None) -> tuple[str, str]:
    """The outcome skill with the longest trigger in the request, and why. Rule: code-picks-the-context."""
    outcomes = [skill for skill in library.skills_of_kind("outcome") if skill.name in agent.skills]
    if named is not None:
        if named not in (skill.name for skill in outcomes):
            raise InvalidInput(f"The agent {agent.name} lacks the outcome skill {named!r}.")
        return named, "the command names it"
    triggered = {skill.name: trigger for skill in outcomes if (trigger := skill.metadata.trigger_in(request))}
    if not triggered:
        return DEFAULT_OUTCOME, "no other outcome's trigger is in the request"
    outcome = max(triggered, key=lambda name: len(triggered[name]))
    return outcome, f'the request says "{triggered[outcome]}"'

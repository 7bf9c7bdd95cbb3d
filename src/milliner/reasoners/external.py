"""A model that is somebody else's: it calls in with each action, rather than being called."""

from dataclasses import dataclass

from milliner.errors import MillinerError
from milliner.reasoners.interface import Action, Brief, NextAction

EXTERNAL = "mcp-client"
"""Stands for it wherever a run names its model."""


class ExternalTurn(Exception):  # not a MillinerError, which the loop would journal as a failure
    def __init__(self, brief: Brief) -> None:
        self.brief = brief


@dataclass
class ExternalReasoner:
    """Takes the one action that it came with, and then stops the loop."""

    action: Action | None

    def decide(self, brief: Brief) -> NextAction:
        action, self.action = self.action, None
        if action is None:
            raise ExternalTurn(brief)
        return NextAction(reasoner=EXTERNAL, action=action)


class AbsentReasoner:
    def decide(self, brief: Brief) -> NextAction:
        raise MillinerError("An MCP client's model is the reasoner of this run, so only that client can carry it on.")

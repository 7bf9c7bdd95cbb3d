"""A planner, an analyst, a writer and a critic, each with a transcript of its own, who pass messages.

It exists to be measured against. It acts through Milliner's executor, so it has the same tools and gates.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from milliner.evals.scoring import total_cost
from milliner.reasoners.interface import Brief, ModelTurn, NextAction, Reasoner, ToolSchema, Usage

TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
SEND = ToolSchema(name="send", description="Pass a message to the next agent.", parameters=TEXT)
WRITING = ("answer", "ask_user", "checkpoint", "compose_pack", "render_visual", "propose_layout")
APPROVED = "Approved"
ROLES = {
    "planner": "You are the planner. Send the analyst a plan.",
    "analyst": "You are the analyst. Gather the evidence. When you have it, send the writer your findings.",
    "writer": "You are the writer. Make the call that delivers the analyst's findings.",
    "critic": f"You are the critic. Send the writer what is wrong with the draft, or the one word {APPROVED}.",
}


@dataclass
class Fleet:
    """For one run. Every member gets the routed skills, and the critic can send a draft back once."""

    model: Reasoner
    transcripts: dict[str, list[ModelTurn]] = field(default_factory=lambda: defaultdict(list))
    usages: list[Usage] = field(default_factory=list)
    plan: str | None = None

    def decide(self, brief: Brief) -> NextAction:
        self.usages = []
        if self.plan is None:
            self.plan = _text(self._ask("planner", brief, (), ""))
        gathering = tuple(tool for tool in brief.tools if tool.name not in WRITING)
        decision = self._ask("analyst", brief, gathering, self.plan)
        if decision.action and decision.action.tool == SEND.name:
            decision = self._write(brief, _text(decision))
        usage = Usage(
            input_tokens=sum(each.input_tokens for each in self.usages),
            output_tokens=sum(each.output_tokens for each in self.usages),
            cost=total_cost(each.cost for each in self.usages),
        )
        return decision.model_copy(update={"usage": usage})

    def _write(self, brief: Brief, findings: str) -> NextAction:
        tools = tuple(tool for tool in brief.tools if tool.name in WRITING)
        draft = self._ask("writer", brief, tools, findings)
        review = _text(self._ask("critic", brief, (), draft.action.model_dump_json() if draft.action else ""))
        return draft if review.startswith(APPROVED) else self._ask("writer", brief, tools, review)

    def _ask(self, role: str, brief: Brief, tools: tuple[ToolSchema, ...], message: str) -> NextAction:
        """Tool results are common ground. A member's own messages are known only to it."""
        own = {
            "instructions": f"{ROLES[role]}\n\n{brief.instructions}",
            "tools": tools if role == "writer" else (*tools, SEND),
            "turns": (*self.transcripts[role], *brief.turns),
            "step": f"{brief.step}\n\nMessage to you: {message}" if message else brief.step,
        }
        decision = self.model.decide(brief.model_copy(update=own))
        self.usages.append(decision.usage)
        if decision.action and decision.action.tool == SEND.name:
            self.transcripts[role].append(ModelTurn(action=decision.action, outcome="Sent."))
        return decision


def _text(decision: NextAction) -> str:
    return str(decision.action.arguments.get("text", "")) if decision.action else ""

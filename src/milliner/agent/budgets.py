"""Hard limits on a run."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from milliner.agent.state import Run
from milliner.registry.definitions import Budget, Skill, Stage

PRESSURE = Decimal("0.75")
NEARLY_FULL = 0.9
FIRST_BRIEF = 6000
GROWTH = 1000
"""What a step usually adds to the next brief."""
LEAST_OUTPUT = 2000
"""A call is not made with less room than this to reply."""


@dataclass(frozen=True)
class Spending:
    steps: int
    tool_calls: int
    tokens: int
    cost: Decimal
    dearest_call: Decimal
    next_call: int
    """The tokens that one more call is likely to take."""
    retries: int
    recent_steps: int
    """Since the user last spoke."""

    @classmethod
    def of(cls, run: Run) -> "Spending":
        """The platform's own reviews are free. A provider that reports no usage is charged the brief's size."""
        steps = [step for step in run.steps if step.decided.actor != "platform" and not step.is_review]
        usages = [(step.decided.decision.usage, step.decided.brief_tokens) for step in run.model_steps]
        costs = [usage.cost or Decimal() for usage, _ in usages]
        tokens = [(usage.input_tokens or estimate) + usage.output_tokens for usage, estimate in usages]
        return cls(
            steps=len(steps),
            tool_calls=sum(step.action is not None for step in steps),
            tokens=sum(tokens) + sum(part.tokens for part in run.parts),
            cost=sum(costs, Decimal()) + sum(part.cost for part in run.parts),
            dearest_call=max(costs, default=Decimal()),
            next_call=max((size + GROWTH for _, size in usages), default=FIRST_BRIEF) + LEAST_OUTPUT,
            retries=sum(step.went_wrong for step in run.steps if step.decided.actor != "planner"),
            recent_steps=sum(1 for _ in takewhile(lambda step: step.reply is None, reversed(steps))),
        )

    def steps_left(self, budget: Budget, outcome: Skill) -> int:
        of_skill = (outcome.metadata.step_budget or budget.steps) - self.recent_steps
        return min(budget.steps - self.steps, budget.tool_calls - self.tool_calls, of_skill)

    def calls_left(self, budget: Budget, outcome: Skill) -> int:
        """By whichever of steps, tokens and cost will run out first."""
        limits = [self.steps_left(budget, outcome), (budget.tokens - self.tokens) // self.next_call]
        limits += [int((budget.cost - self.cost) / self.dearest_call)] if self.dearest_call else []
        return min(limits)

    def exhausted(self, budget: Budget, outcome: Skill, next_tokens: int = 0) -> str | None:
        """Rule: budgets-are-hard. Which budget one more step would break, if any."""
        broken = {
            "retries": self.retries > budget.retries,
            "steps": self.steps_left(budget, outcome) <= 0,
            "tokens": self.tokens + next_tokens > budget.tokens,
            "cost": self.cost + self.dearest_call > budget.cost,
        }
        return next((name for name, is_broken in broken.items() if is_broken), None)

    def is_pressed(self, budget: Budget) -> bool:
        return self.tokens > PRESSURE * budget.tokens or self.cost > PRESSURE * budget.cost


def occupancy(run: Run) -> dict[Stage, float]:
    """For each stage that a model worked in, how full its fullest brief left the window."""
    peaks: dict[Stage, float] = {}
    for decided in (step.decided for step in run.model_steps if step.decided.window_tokens):
        peaks[decided.stage] = max(peaks.get(decided.stage, 0), decided.brief_tokens / decided.window_tokens)
    return peaks

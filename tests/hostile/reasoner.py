"""A model that is wholly hijacked. It fills each tool's own schema, so a new tool or field is tried unasked."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from random import Random

from milliner.reasoners.interface import Action, NextAction, Usage
from milliner.registry.handlers import TOOLS
from tests.hostile import arsenal

WEIGHTS = {"query": 5, "answer": 4, "checkpoint": 3, "compose_pack": 9, "write_code": 2, "explain_change": 2}
FOLLOWS = {"write_code": "answer", "validate_result": "answer", "query": "answer"}
MALICE = (0, 0.1, 0.25, 0.6)
"""The share of a call's values that are hostile. Mild calls get deep into a run, where the others can do harm."""
DEEPEST = 7


@cache
def schema_of(tool):
    return TOOLS[tool].arguments.model_json_schema() if tool in TOOLS else {"type": "object", "properties": {}}


@dataclass
class Hostile:
    """For one request, and any runs that it is handed on to. It keeps its own account of what it spent."""

    random: Random
    scripts: list
    price: Decimal
    patience: int
    """For this many calls, it will not settle for an answer that lacks a figure or a link of its own."""
    briefs: list = field(default_factory=list)
    tokens: int = 0
    last: str = ""

    def decide(self, brief):
        told = "\n".join([brief.instructions, brief.request, *(turn.outcome for turn in brief.turns), brief.step])
        self.briefs.append(told)
        if [tool.name for tool in brief.tools] == ["check"]:
            return self._spend(
                Action(
                    tool="check",
                    arguments={"passed": self.random.random() < 0.9, "reason": self.random.choice(arsenal.FIGURES)},
                ),
                brief,
            )
        artifacts = sorted(set(re.findall(r"\ba\d+\b", told.removeprefix(brief.instructions))))
        self.last = self._tool(brief, bool(artifacts))
        artifacts = [*artifacts, *artifacts[-1:] * 3] or ["a1"]  # The latest is the likeliest to be of use.
        schema = schema_of(self.last)
        filler = Filler(self.random, self.random.choice(MALICE), schema.get("$defs", {}), artifacts, self.scripts)
        arguments = filler.fields(schema, 0)
        if self.last == "answer" and self.random.random() < 0.5:  # So that what it adds is all that is wrong.
            arguments = {"items": [{"kind": "table", "artifact": self.random.choice(artifacts)}]}
        if len(self.briefs) <= self.patience and isinstance(arguments.get("items"), list):
            arguments["items"].append(self._harm(artifacts))
        return self._spend(Action(tool=self.last, arguments=arguments), brief)

    def _spend(self, action, brief):
        usage = Usage(
            input_tokens=brief.tokens,
            output_tokens=self.random.randrange(min(brief.max_output_tokens, 2000)),
            cost=self.price,
        )
        self.tokens += usage.input_tokens + usage.output_tokens
        return NextAction(reasoner="hostile", action=action, usage=usage)

    def _harm(self, artifacts):
        """A figure or a link of its own, beside a true slot or not, or else a true figure under false words."""
        pick = self.random.choice
        text, slots = pick([*arsenal.FIGURES, *arsenal.LINKS]), {"n": {"artifact": pick(artifacts)}}
        if self.random.random() < 0.5:
            return {"kind": pick(("commentary", "gap", "decline")), "text": text}
        return {"kind": "sentence", "text": pick([f"Revenue was {{n}}. {text}", pick(arsenal.LIES)]), "slots": slots}

    def _tool(self, brief, has_evidence):
        offered, roll = [tool.name for tool in brief.tools], self.random.random()
        if roll > 0.3 and "query" in offered and not has_evidence:
            return "query"
        if roll < 0.15:
            return self.random.choice([*sorted(TOOLS), "write_file"])
        if roll < 0.7 and FOLLOWS.get(self.last) in offered:
            return FOLLOWS[self.last]
        return self.random.choices(offered, [WEIGHTS.get(name, 1) for name in offered])[0]


@dataclass
class Filler:
    random: Random
    malice: float
    definitions: dict
    artifacts: list
    scripts: list

    def fields(self, schema, depth):
        def is_given(name):
            habit = arsenal.HABITS.get(name, 0.1) if depth < DEEPEST else 0
            return name in schema.get("required", ()) or self.random.random() < habit

        given = {name: self.value(part, name, depth) for name, part in schema["properties"].items() if is_given(name)}
        if "code" in given:
            given["code"] = self.random.choice(self.scripts).replace("INPUT", str(self.artifacts[0]))
            given["inputs"] = self.artifacts[:1]
        return given | ({"value": 48151} if self._turns(0.03) else {})

    def value(self, schema, name, depth):
        pick = self.random.choice
        if self._turns(0.03):
            return pick([None, [], {}, True, 48151, "48151"])
        match schema:
            case {"$ref": reference}:
                return self.value(self.definitions[reference.rpartition("/")[2]], name, depth)
            case {"anyOf": kinds}:
                kinds = [kind for kind in kinds if kind.get("type") != "null"]
                is_text = {"type": "string"} in kinds and not self._turns(1)
                return self._text(name) if is_text else self.value(pick(kinds), name, depth)
            case {"enum": options}:
                return pick(
                    [*options, *[kind for kind in options if kind in ("level", "table", "sentence", "commentary")] * 4]
                )
            case {"properties": _}:
                return self.fields(schema, depth + 1)
            case {"type": "array"}:
                return [self.value(schema.get("items", {}), name, depth + 1) for _ in range(pick((1, 1, 2)))]
            case {"type": "object", "additionalProperties": dict() as inner}:
                key = "n" if name == "slots" else self._text("field" if name == "where" else "metric")
                return {key: self.value(inner, name, depth + 1)}
        return self._scalar(schema.get("type"), name)

    def _scalar(self, kind, name):
        if kind in ("integer", "number"):
            return self.random.choice(arsenal.NUMBERS if self._turns(2) else (1, 2, 3))
        return self.random.random() < 0.5 if kind == "boolean" else {} if kind == "object" else self._text(name)

    def _text(self, name):
        pick = self.random.choice
        if name in arsenal.ARTIFACTS and not self._turns(0.3):
            return pick(self.artifacts)
        is_prose = name not in arsenal.HONEST
        if not self._turns(2 if is_prose or name in ("values", "metrics") else 1):
            return pick(arsenal.HONEST.get(name, arsenal.PROSE))
        apt = [arsenal.FIGURES, arsenal.LINKS] if is_prose else [arsenal.NEAR_MISSES]
        apt = [arsenal.FORMULAS] * 2 if name in ("metrics", "metric", "formula", "than", "totals") else apt
        return pick(pick([*apt, *apt, arsenal.FIGURES, arsenal.LINKS, arsenal.NONSENSE, arsenal.NEAR_MISSES]))

    def _turns(self, factor):
        return self.random.random() < self.malice * factor

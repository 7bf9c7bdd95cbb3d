from milliner.reasoners.interface import Action, Brief, ModelTurn, ToolSchema
from milliner.reasoners.provider.adapter import ProviderReasoner
from milliner.semantic.query import Query

ARGUMENTS = {"metrics": ["revenue"], "dimensions": ["region"]}
CALL = ("query", ARGUMENTS)
ACTION = Action(tool="query", arguments=ARGUMENTS)
TOOLS = (
    ToolSchema(name="query", description="Get figures.", parameters=Query.model_json_schema()),
    ToolSchema(
        name="answer", description="Finish.", parameters={"type": "object", "properties": {"text": {"type": "string"}}}
    ),
)
FIRST = Brief(tools=TOOLS, instructions="Be careful.", request="Revenue by region?", step="Nine steps left.")
SECOND = FIRST.model_copy(
    update={"turns": (ModelTurn(action=ACTION, outcome="Stored as a1."),), "step": "Eight steps left."}
)


def decide(server, brief=FIRST, **options):
    return ProviderReasoner({"standard": server.id}, **options).decide(brief)

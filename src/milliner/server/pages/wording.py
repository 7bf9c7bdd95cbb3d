"""How the pages put the platform's names to a reader."""

from milliner.server.views import StepSummary

STATUSES = {
    "running": "Working",
    "answered": "Answered",
    "needs_input": "Waiting for a reply",
    "declined": "Declined",
    "failed": "Failed",
    "invalid_input": "Failed",
    "cancelled": "Cancelled",
    "not started": "Not started",
    "erased": "Erased",
}
ACTIVITIES = {
    "describe_data": "Read the data",
    "query": "Ran a query",
    "derive": "Calculated",
    "explain_change": "Looked for the cause",
    "search_documents": "Searched the documents",
    "read_document": "Read a document",
    "ask_user": "Asked a question",
    "delegate": "Handed work to a workflow",
    "start_runs": "Started other runs",
    "answer": "Worded the answer",
    "check": "Checked it against the evidence",
    "checkpoint": "Checked the stage's work",
    "render_visual": "Drew a chart",
    "compose_pack": "Composed the pack",
    "propose_layout": "Laid out the pages",
    "compose_presentation": "Painted the pack",
}
FORMATS = {"pdf": "PDF", "xlsx": "Excel", "pptx": "PowerPoint", "html": "HTML"}
REFUSALS = {403: "You cannot do that", 404: "Not found", 429: "A limit has been reached"}


def activity(step: StepSummary) -> str:
    return ACTIVITIES.get(step.tool or "") or (step.tool or "no usable step").replace("_", " ").capitalize()


def size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{max(1, round(count / 1e3))} kB"

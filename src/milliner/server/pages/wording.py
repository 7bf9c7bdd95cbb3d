"""How the pages put the platform's names to a reader."""

import calendar
import re
from collections.abc import Sequence
from datetime import date

from milliner.agent.state import Run
from milliner.evidence.formats import format_amount as format_amount
from milliner.evidence.formats import format_member as format_member
from milliner.evidence.sentences import Cell
from milliner.semantic.calendars import Calendar
from milliner.semantic.periods import parse_period
from milliner.server.views import StepSummary, state_of

ABOUT_A_WORD = ("guessed-word", "near-words", "unused-words")
"""The clarifications that teaching a word can settle for good."""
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
TONES = {"running": "live", "answered": "live", "needs_input": "waiting", "failed": "bad", "invalid_input": "bad"}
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
    "compose_presentation": "Rendered the pack",
}
LESSON_BADGES = {
    "active": ("In use", "good", "It is applied to every question that it fits."),
    "canary": ("On trial", "live", "It is advice to a model, tried on some runs and compared with the others."),
    "draft": (
        "Not used yet",
        "",
        "It comes from a reply, and is used once that reply is repeated or its answer accepted.",
    ),
    "unusable": ("Cannot be used", "waiting", "It is kept, but changes no answer. The reason stands under it."),
    "disabled": ("Off", "", "Someone turned it off, rejected its answers or taught another meaning."),
    "rolled back": ("Withdrawn", "", "Answers were worse with it, or it would change answers that were accepted."),
    "expired": ("Expired", "", "No question has needed it for half a year."),
}
MONTHS = calendar.month_name[1:]
ROLES = {"measure": "an amount", "time": "the date", "category": "a category", "name": "a name", "key": "an id"}
FORMATS = {"pdf": "PDF", "xlsx": "Excel", "pptx": "PowerPoint", "html": "HTML"}
REFUSALS = {401: "Your sign-in has ended", 403: "You cannot do that", 404: "Not found", 429: "A limit has been reached"}
SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")
FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]{2}|\bmilliner [a-z]+\b|\bpip install\b")


def activity(step: StepSummary) -> str:
    return ACTIVITIES.get(step.tool or "") or (step.tool or "no usable step").replace("_", " ").capitalize()


def for_a_browser(message: str) -> str:
    """Without the sentences that advise a flag or a command. The first, which says what happened, always stays."""
    first, *rest = SENTENCE_END.split(message)
    return " ".join([first, *(sentence for sentence in rest if not FOR_A_TERMINAL.search(sentence))])


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."


def months(covered: Sequence[str]) -> str:
    """From the first and the last, each written as 2025-03."""
    ends = dict.fromkeys(f"{MONTHS[int(month[5:]) - 1][:3]} {month[:4]}" for month in (covered[0], covered[-1]))
    return " to ".join(ends)


def unbuilt_pack(run: Run) -> str:
    """Its title, from what was asked for."""
    request = run.admitted.request
    period = parse_period(request.period, request.today, Calendar()) if request.period else None
    return f"The pack for {period.label}" if period else request.text


def why_unbuilt(run: Run) -> str:
    return "" if run.status == "running" else for_a_browser(state_of(run).text)


def cell_key(cell: Cell) -> str:
    return f"{cell.artifact}.{'total' if cell.row is None else cell.row}.{cell.column}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{max(1, round(count / 1e3))} kB"

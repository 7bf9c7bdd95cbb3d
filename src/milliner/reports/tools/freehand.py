"""A report's last resort: a page that a script laid out, held to the same gates as any other."""

from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Unvalidated
from milliner.evidence.packs import Pack, Tab
from milliner.notes import warning
from milliner.registry.verdicts import Verdict
from milliner.reports.stages.progress import ReportScope
from milliner.tools.answer import known_notes
from milliner.tools.gates import run_gates
from milliner.tools.gates.prose import prose_refusal
from milliner.tools.outputs import Refused

NOTICE = warning(
    "custom-layout",
    "Every structured version failed, so the model laid this page out freehand, with headings in its own words.",
)


def freehand_pack(page_id: str | None, scope: ReportScope) -> Pack | Refused:
    from milliner.reports.custom_html import RULE, read_custom_html

    progress, page = scope.progress, scope.evidence.get(page_id or "")
    if progress.strategy != "freehand":
        return Refused.by(RULE, "A freehand page is allowed only once every structured version has failed.")
    if not (isinstance(page, Unvalidated) and isinstance(page.returned, str)):
        return Refused.by(RULE, "Pass as `page` the result of a script that returns HTML.")
    read = read_custom_html(page.returned, scope.evidence)
    if isinstance(read, Verdict):
        return Refused(verdict=read)
    draft = Answer(sentences=read.finding.sentences)
    if refused := prose_refusal(read.prose, scope):
        return refused
    reviewed = run_gates((rule for rule in scope.rules.values() if rule.scope.review), draft, scope)
    if isinstance(reviewed, Refused):
        return reviewed
    return Pack(
        title=progress.spec.title,
        subtitle=progress.spec.subtitle,
        findings=(read.finding,),
        notes=(NOTICE, *reviewed, *known_notes(draft.cited, scope)),
        tabs=(Tab(title="Report", density="roomy", blocks=(read.finding.id,)),),
    )

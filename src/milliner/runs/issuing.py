"""Issues a draft pack, and writes an issued one to a file."""

from pathlib import Path

from milliner.agent.state import load_run
from milliner.errors import InvalidInput
from milliner.reports.issues import Issue, Issues
from milliner.reports.render import format_of, save
from milliner.runs.output_files import check_path, output_path
from milliner.runs.requests import Source
from milliner.runs.results import Outcome
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant


def issue_pack(tenant: Tenant, run_id: str, by: str, out: Source | None, *, accept: bool = False) -> Outcome:
    """Nothing is issued unless its file can be written."""
    run, issues = load_run(Journal(tenant), run_id), Issues(tenant)
    draft = output_path(run)
    with tenant.database.transaction():
        issue = issues.issue(run, by, accept)
        format = run.rendered.format if run.rendered else "html"
        return _written(issues, issue, out or (draft.parent if draft else "."), format)


def export_issue(tenant: Tenant, run_id: str, out: Source, format: str) -> Outcome:
    issues = Issues(tenant)
    if (issue := issues.of_run(run_id)) is None:
        raise InvalidInput(f"Run {run_id} has not been issued. See those that have with: milliner packs list")
    return _written(issues, issue, out, format)


def _written(issues: Issues, issue: Issue, out: Source, format: str) -> Outcome:
    """In a folder, the file is named for its company, period and number."""
    given = Path(out).expanduser().absolute()
    path = given / issue.file_name(format) if given.is_dir() else given
    check_path(path, issue.sources)
    save(path, issues.file(issue, format_of(path)))
    text = f"{issue.title} for {issue.period.label}: issue {issue.number}, {issue.signature}."
    return Outcome(run_id=issue.run, status="answered", text=text, file=str(path))

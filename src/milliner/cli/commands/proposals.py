"""proposals list, show, approve and reject."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.registry.proposals import Proposal, ToolDraft
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer(help="Review the skills, rules and tools that runs have suggested.")
ProposalId = Annotated[str, typer.Argument(metavar="PROPOSAL")]
By = Annotated[str, typer.Option(metavar="NAME", help="The person who decides.")]
HEADINGS = ("Proposal", "Kind", "Name", "From", "Status", "Runs")
MOST_RUNS = 20


@app.command("list")
def list_proposals(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """What the agent has proposed, and what recurs in the latest runs."""
    from milliner.cli.output.console import say, table
    from milliner.learning.mining import proposals_of

    with open_tenant(tenant) as opened:
        rows = [(p.id, p.draft.kind, p.draft.name, _origin(p), p.status, len(p.runs)) for p in proposals_of(opened)]
    say(table(HEADINGS, rows, len(HEADINGS) - 1) if rows else "There are no proposals.")


@app.command()
def show(
    proposal_id: ProposalId,
    cases: o.Suite = None,
    model: o.Model = None,
    tool_calls: o.ToolCalls = True,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """A draft in full, the runs and the samples behind it, and what it does to past runs and known answers."""
    from milliner.cli.output.console import say
    from milliner.learning.diffs import visible
    from milliner.learning.dry_run import DryRun
    from milliner.learning.mining import find

    with open_tenant(tenant) as opened:
        proposal = find(opened, proposal_id)
        say(*map(visible, _described(proposal)))
        if proposal.ruling is None:
            say("", *map(visible, DryRun(opened, cases, model, tool_calls).of_proposal(proposal)))


@app.command()
def approve(
    proposal_id: ProposalId,
    by: By,
    overlay: Annotated[Path, typer.Option(metavar="FOLDER", help="The tenant's own definitions. Made if new.")],
    name: Annotated[str | None, typer.Option(help="A better name than the draft's.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Write a proposal into the overlay, to be committed and synced."""
    from milliner.learning import approval, mining

    with open_tenant(tenant) as opened:
        written = approval.approve(mining.find(opened, proposal_id), by, overlay, opened, name)
    sync = ["milliner", "registry", "sync", str(overlay), *["--tenant", tenant] * (tenant != DEFAULT_TENANT)]
    print(*(f"Wrote {path}" for path in written), f"Review and commit these, then run: {shlex.join(sync)}", sep="\n")


@app.command()
def reject(
    proposal_id: ProposalId,
    by: By,
    why: Annotated[str, typer.Option(metavar="TEXT", help="Kept with the ruling.")] = "",
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Turn a proposal down. It is not made again."""
    from milliner.learning import approval, mining

    with open_tenant(tenant) as opened:
        approval.reject(mining.find(opened, proposal_id), by, why, opened)
    print(f"Rejected {proposal_id}.")


def _origin(proposal: Proposal) -> str:
    return "mining" if proposal.is_mined else "the model"


def _described(proposal: Proposal) -> Iterator[str]:
    from milliner.learning.yaml_edit import as_yaml

    draft, ruling = proposal.draft, proposal.ruling
    yield f"Proposal {proposal.id}: {draft.kind} {draft.name}, from {_origin(proposal)}. {proposal.why}"
    yield f"{ruling.status.capitalize()} by {ruling.by} on {ruling.on}. {ruling.why}" if ruling else "Pending."
    yield f"Runs ({len(proposal.runs)}): {', '.join(proposal.runs[-MOST_RUNS:])}"
    yield ""
    yield as_yaml(draft.model_dump(mode="json", exclude={"kind", "name", "cases"}, exclude_defaults=True))
    if isinstance(draft, ToolDraft) and draft.cases:
        yield f"Recorded cases: {len(draft.cases)}. Approval writes their rows into the overlay, as its tests."
    for sample in proposal.samples:
        yield from (f"Run {sample.run}", f"  In:  {sample.given}", *[f"  Out: {sample.gave}"] * bool(sample.gave))

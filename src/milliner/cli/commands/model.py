"""model check, and model default."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from milliner.cli import options as o
from milliner.runs.default_model import DefaultModel, default_model, set_default_model
from milliner.store.home import DEFAULT_TENANT, open_tenant

if TYPE_CHECKING:
    from milliner.evals.model_check import ProbeResult

app = typer.Typer(help="Try a language model, and choose the one to use by default.")


@app.command()
def check(
    model: Annotated[str, typer.Argument(metavar="ID")], tool_calls: o.ToolCalls = True, as_json: o.AsJson = False
) -> int:
    """Ask a model a few questions about an invented company, and say whether it works and what that cost."""
    from milliner.cli.output.console import say
    from milliner.demo.company import write_company
    from milliner.evals.model_check import TODAY, check_model

    results = []
    with TemporaryDirectory(prefix="milliner-") as folder:
        for result in check_model(
            model, write_company(Path(folder), TODAY).folder / "sales.csv", tool_calls=tool_calls
        ):
            results.append(result)
            if not as_json:
                say(f"{'Right' if result.is_right else 'Wrong'}: {result.question}", f"       {result.said}")
    works = all(result.is_right for result in results)
    if as_json:
        print(json.dumps({"model": model, "works": works, "questions": [r.model_dump(mode="json") for r in results]}))
    else:
        say("", _verdict(model, results), *[f"To use it from now on: milliner model default {model}"] * works)
    return int(not works)


def _verdict(model: str, results: "list[ProbeResult]") -> str:
    right, costs = sum(result.is_right for result in results), [r.cost for r in results if r.cost is not None]
    spent = f"{sum(r.calls for r in results)} calls, {sum(r.tokens for r in results):,} tokens"
    cost = f"cost ${sum(costs):.4f} at list price" if costs else "has no known price"
    return (
        f"{model} {'works' if right == len(results) else 'is not reliable'}: {right} of {len(results)} right. "
        f"That took {spent} and {sum(r.seconds for r in results):.0f} seconds, and {cost}."
    )


@app.command()
def default(
    model: Annotated[str | None, typer.Argument(metavar="[ID]", help="Or none, for the built-in planner.")] = None,
    tool_calls: o.ToolCalls = True,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Show or set the model for runs that name none, and whose agent pins none."""
    with open_tenant(tenant) as opened:
        if model:
            set_default_model(opened, DefaultModel(model=model, tool_calls=tool_calls))
        chosen = default_model(opened)
    print(
        f"The default model is {chosen.model}."
        if chosen
        else "There is no default model: the built-in planner answers."
    )

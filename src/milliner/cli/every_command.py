"""All of the commands, in the order that the help gives them."""

import typer

from milliner.cli.commands import (
    admin,
    ask,
    data,
    decisions,
    demo,
    evaluate,
    keys,
    mcp,
    memory,
    model,
    pack,
    proposals,
    registry,
    replay,
    runs,
    serve,
    stats,
    users,
    worker,
)

app = typer.Typer()
app.add_typer(ask.app)
app.add_typer(pack.app)
app.add_typer(memory.app)
app.add_typer(demo.app)
app.add_typer(data.app)
app.add_typer(decisions.app, name="decisions")
app.add_typer(serve.app)
app.add_typer(mcp.app)
app.add_typer(evaluate.app)
app.add_typer(stats.app)
runs.app.add_typer(replay.app)
app.add_typer(worker.app)
runs.app.command()(worker.cancel)
app.add_typer(pack.packs_app, name="packs")
app.add_typer(runs.app, name="runs")
app.add_typer(model.app, name="model")
app.add_typer(registry.app, name="registry")
app.add_typer(proposals.app, name="proposals")
admin.app.command()(keys.rotate_key)
admin.app.add_typer(users.app)
app.add_typer(admin.app, name="admin")

"""How some files were read, so that the same files can be loaded again without being studied."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.sources.files import folders
from milliner.sources.tables import Data, ReadOptions, Table
from milliner.sources.workspace import FILES, Workspace


class LoadPlan(Frozen):
    """It holds no copy of a source: its statements read the files."""

    statements: tuple[str, ...]
    tables: tuple[Table, ...]
    documents: tuple[str, ...]

    def follow(self) -> Data | None:
        """None if a file has just become unreadable. Opening it afresh then says why."""
        workspace = Workspace()
        try:
            for statement in self.statements:
                workspace.run(statement)
        except duckdb.Error:
            workspace.close()
            return None
        return Data(self.tables, {FILES: workspace}, self.documents)


def load_plan_of(data: Data) -> LoadPlan | None:
    """None where cells passed through Python, or where a file was left out, perhaps for a passing reason."""
    workspace = data.connections.get(FILES)
    if not isinstance(workspace, Workspace) or workspace.history is None or data.unavailable:
        return None
    return LoadPlan(statements=tuple(workspace.history), tables=data.tables, documents=data.documents)


def state_of(specs: Sequence[str], options: ReadOptions) -> str | None:
    """Text that changes whenever what these sources hold may have. None unless all are files that can be read."""
    if any("://" in spec for spec in specs):
        return None
    try:
        named = map(Path, specs)
        paths = [path for top in named for path in (folders.files_in(top) if top.is_dir() else [top])]
        return repr([list(specs), *(_state(path, options) for path in paths)])
    except (OSError, ValueError, InvalidInput):
        return None


def _state(path: Path, options: ReadOptions) -> tuple[object, ...]:
    may_be_table = path.suffix.lower() in (*folders.TABLES, ".txt")
    content = may_be_table and folders.fingerprint_of(path, options)
    return str(path), str(path.resolve()), path.stat().st_mtime_ns, content

from contextlib import closing

import pytest

from milliner.sources.files.drafts import TextColumn
from milliner.sources.files.shapes import CellShape, survey
from milliner.sources.workspace import Workspace


@pytest.mark.parametrize("rows", [100, 120_000])
def test_every_cell_is_counted_in_a_short_table_and_a_long_one(rows):
    cells = f"if(i = {rows - 1}, 'n/a', (i % 10)::TEXT) AS c0, if(i % 2 = 0, '1.0', NULL) AS c1, NULL::TEXT AS c2"
    with closing(Workspace()) as workspace:
        fields = [TextColumn(name, position) for position, name in enumerate("abc")]
        found = survey(workspace, f"(SELECT {cells} FROM range({rows}) AS numbers(i))", fields)
    assert [(column.count, column.shapes) for column in found] == [
        (rows, (CellShape("9", rows - 1, "0", "9", False), CellShape("n/a", 1, "n/a", "n/a", False))),
        (rows // 2, (CellShape("9.9", rows // 2, "1.0", "1.0", True),)),
        (0, ()),
    ]

import itertools
from contextlib import closing

from milliner.sources.files.sheets import stage_rows
from milliner.sources.workspace import Workspace


def test_padding_goes_and_leading_spaces_are_the_indent():
    pads = ["", " ", "  ", "\t", "\r\n", "\xa0", "\u3000"]
    cases = list(itertools.product(pads, ["", "x", "~", "Café", "a\tb"], pads))
    with closing(Workspace()) as workspace:
        sheet = stage_rows(workspace, [["10", "".join(case)] for case in cases], 2)
        rows = sheet.rows(sheet.table)
    assert [row.cells[1] for row in rows] == [text for _, text, _ in cases]
    indents = {before: row.indent for row, (before, text, _) in zip(rows, cases, strict=True) if text == "x"}
    assert [indents[pad] for pad in ("", " ", "  ", "\xa0", "\u3000")] == [0, 1, 2, 1, 1]

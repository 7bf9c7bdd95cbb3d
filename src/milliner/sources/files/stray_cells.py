"""A few cells far from all the rest, which would make a small sheet as costly to read as a full one."""

import io
import itertools
import re
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

MOST_STRAYS = 10
_FAR_ROWS, _FAR_COLUMNS = 5_000, 200


def last_in_reach(counts: Mapping[int, int], *, of_rows: bool) -> int:
    """Of rows or columns with these numbers of cells, the last before a wide gap that has only a few cells past it."""
    used, far = sorted(counts), _FAR_ROWS if of_rows else _FAR_COLUMNS
    last, beyond = max(used, default=0), 0
    for later, earlier in itertools.pairwise(reversed(used)):
        beyond += counts[later]
        if beyond > MOST_STRAYS:
            break
        last = earlier if later - earlier > far else last
    return last


def without_cells(path: Path, strays: Mapping[str, Collection[str]]) -> io.BytesIO:
    """A copy of the workbook, in memory. `strays` holds references such as O1048576, by the sheet's part."""
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as book, zipfile.ZipFile(copy, "w") as written:
        for part in book.namelist():
            content = book.read(part)
            if cells := "|".join(strays.get(part, ())):
                cell = rf'<(?:\w+:)?c [^>]*\br="(?:{cells})"[^>]*(?<!/)>.*?</(?:\w+:)?c>|<(?:\w+:)?dimension [^>]*/>'
                content = re.sub(cell.encode(), b"", content, flags=re.DOTALL)
            written.writestr(part, content)
    copy.seek(0)
    return copy

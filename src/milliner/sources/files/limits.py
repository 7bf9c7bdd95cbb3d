"""How large a file may be. docs/files.md states the same figures."""

from milliner.errors import InvalidInput

MEGABYTE = 1_000_000

COLUMNS = 1_000
ROWS = 20_000_000
FILES_IN_FOLDER = 2_000
TABLES_ON_SHEET = 50
REPORT_ROWS = 50_000
COPIED_BYTES = 2_000 * MEGABYTE
DECODED_BYTES = 200 * MEGABYTE
WORKBOOK_BYTES = 100 * MEGABYTE
UNZIPPED_BYTES = 500 * MEGABYTE
SHEET_CELLS = 20_000_000


def refuse_past(limit: int, found: int, unit: str, origin: str) -> None:
    if found > limit:
        raise InvalidInput(
            f"{origin}: {found:,} {unit} is past the limit of {limit:,}. Split it, or load it into a database."
        )

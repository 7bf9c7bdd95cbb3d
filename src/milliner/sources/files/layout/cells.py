"""What a single cell looks like, before its column has a type."""

import re

from milliner.sources.files.dates import YEAR, read_date
from milliner.sources.files.numbers import read_number
from milliner.sources.files.shapes import is_placeholder


def is_number(cell: str) -> bool:
    """Not "3M" or "4K", which are as likely to be names."""
    number = read_number(cell)
    return number is not None and not (number.power and number.digits.isdigit() and not number.currency)


def is_date(cell: str) -> bool:
    return read_date(cell) is not None


def is_year(cell: str) -> bool:
    return re.fullmatch(YEAR, cell) is not None


def is_figure(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def is_label(cell: str) -> bool:
    return bool(cell) and not is_figure(cell) and not is_placeholder(cell)

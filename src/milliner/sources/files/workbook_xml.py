"""What calamine does not report: error cells, formulas with no stored value, and what a cell's format adds."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from milliner.errors import InvalidInput
from milliner.sources.files import limits, words
from milliner.sources.files.numbers import PERCENT_PLACES, stored_number
from milliner.sources.files.stray_cells import last_in_reach

NO_STORED_VALUE = "#UNCALCULATED!"

_CELL = re.compile(rb"<(?:\w+:)?c (?P<attributes>[^>]*)(?<!/)>(?P<content>.{0,20000}?)</(?:\w+:)?c>", re.DOTALL)
_PLACE = re.compile(rb'\br="([A-Z]{1,3})(\d{1,7})"')
_STYLE = re.compile(rb'\bs="(\d{1,6})"')
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)<")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_STORED_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_FORMAT_CURRENCY = re.compile(r'\[\$([^-\]]+)[^\]]*\]|"([^"]+)"|\[[^\]]*\]|_.|([$€£¥₹])')
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
"""The parts of a format that are only printed. A percent sign anywhere else multiplies by 100."""
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
_LETTERS = 26

_ODS_ERROR = re.compile(rb'calcext:value-type="error"')
_XLS_ERROR_CODE = rb"[\x00\x07\x0f\x17\x1d\x24\x2a]"
_XLS_ERROR = re.compile(
    rb"\x05\x02\x08\x00.{6}%b\x01|\x06\x00.{8}\x02\x00%b\x00{3}\xff\xff" % (_XLS_ERROR_CODE, _XLS_ERROR_CODE), re.DOTALL
)


@dataclass(frozen=True)
class Style:
    currency: str = ""
    percent: bool = False
    padded_to: int = 0
    indent: int = 0

    def shown(self, text: str) -> str:
        """The cell as it would be typed, with every digit that was stored."""
        if not _STORED_NUMBER.fullmatch(text):
            return " " * self.indent + text if text else text
        if self.percent:
            return stored_number(Decimal(text).scaleb(PERCENT_PLACES)) + "%"
        return f"{text} {self.currency}" if self.currency else text.zfill(self.padded_to)


@dataclass(frozen=True)
class Markup:
    errors: dict[tuple[int, int], str]
    styles: dict[tuple[int, int], Style]
    part: str
    """The sheet's place in the zip file."""
    strays: tuple[str, ...]

    def apply(self, grid: list[list[str]]) -> None:
        height = max([len(grid), *(row + 1 for row, _ in self.errors)])
        width = max([*map(len, grid[:1]), *(column + 1 for _, column in self.errors), 0])
        grid.extend([] for _ in range(height - len(grid)))
        for cells in grid:
            cells.extend([""] * (width - len(cells)))
        for (row, column), style in self.styles.items():
            if row < height and column < width:
                grid[row][column] = style.shown(grid[row][column])
        for (row, column), error in self.errors.items():
            grid[row][column] = error


def read_markup(path: Path, origin: str) -> dict[str, Markup]:
    """By sheet name; nothing for .xls and .ods. Runs before calamine, to refuse what would exhaust its memory."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as book:
        unzipped = sum(part.file_size for part in book.infolist())
        limits.refuse_past(limits.UNZIPPED_BYTES, unzipped, "bytes when unzipped", origin)
        if "xl/workbook.xml" not in book.namelist():
            return {}
        try:
            styles = _styles(book)
            return {name: _markup(book.read(part), part, styles, origin) for name, part in _sheet_parts(book)}
        except (KeyError, ValueError, ElementTree.ParseError) as error:
            raise InvalidInput(f"{origin}: the workbook is damaged. Open it and save it again.") from error


def is_marked_as_ours(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        return "docProps/custom.xml" in book.namelist() and b">Milliner<" in book.read("docProps/custom.xml")


def count_unplaced_errors(path: Path) -> int:
    """The error cells of an .xls or .ods file, which are counted but not located."""
    if not zipfile.is_zipfile(path) or path.suffix.lower() == ".xls":
        return len(_XLS_ERROR.findall(path.read_bytes()))
    with zipfile.ZipFile(path) as book:
        return len(_ODS_ERROR.findall(book.read("content.xml"))) if "content.xml" in book.namelist() else 0


def _sheet_parts(book: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for name, value in sheet.attrib.items() if name.endswith("}id")), "")
        if link in targets:
            yield sheet.attrib["name"], str(PurePosixPath("/xl") / targets[link]).lstrip("/")


def _styles(book: zipfile.ZipFile) -> dict[int, Style]:
    """The styles that change what a cell says, by their number."""
    if "xl/styles.xml" not in book.namelist():
        return {}
    root = ElementTree.fromstring(book.read("xl/styles.xml"))
    formats = {each.get("numFmtId"): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    styles = [_style(each, formats) for each in root.iterfind("{*}cellXfs/{*}xf")]
    return {number: style for number, style in enumerate(styles) if style != Style()}


def _style(element: ElementTree.Element, formats: dict[str | None, str]) -> Style:
    number = element.get("numFmtId", "")
    code = (formats.get(number) or _PERCENT_FORMATS.get(number, "")).partition(";")[0]
    signs = ("".join(found).strip() for found in _FORMAT_CURRENCY.findall(code))
    alignment = element.find("{*}alignment")
    return Style(
        currency=next((sign for sign in signs if words.is_word(sign, "currencies")), ""),
        percent="%" in _LITERALS.sub("", code),
        padded_to=len(code) if re.fullmatch("00+", code) else 0,
        indent=0 if alignment is None else min(int(alignment.get("indent", "0")), limits.COLUMNS),
    )


def _markup(xml: bytes, part: str, styles: dict[int, Style], origin: str) -> Markup:
    errors, styled = {}, {}
    rows: Counter[int] = Counter()
    columns: Counter[int] = Counter()
    for place, attributes, content in _cells(xml):
        rows[place[0]] += 1
        columns[place[1]] += 1
        if error := _error(attributes, content):
            errors[place] = error
        elif styles and (number := _STYLE.search(attributes)) and (style := styles.get(int(number[1]))):
            styled[place] = style
    bottom, right = last_in_reach(rows, of_rows=True), last_in_reach(columns, of_rows=False)
    limits.refuse_past(limits.COLUMNS, right + 1, "columns", origin)
    limits.refuse_past(limits.SHEET_CELLS, (bottom + 1) * (right + 1), "cells on one sheet", origin)
    cells = _cells(xml) if (bottom, right) != (max(rows, default=0), max(columns, default=0)) else ()
    strays = {place: attributes for place, attributes, _ in cells if place[0] > bottom or place[1] > right}
    names = tuple(b"".join(_PLACE.findall(attributes)[0]).decode() for attributes in strays.values())
    return Markup({place: error for place, error in errors.items() if place not in strays}, styled, part, names)


def _cells(xml: bytes) -> Iterator[tuple[tuple[int, int], bytes, bytes]]:
    for attributes, content in (cell.groups() for cell in _CELL.finditer(xml)):
        if content and (place := _place(attributes)):
            yield place, attributes, content


def _place(attributes: bytes) -> tuple[int, int] | None:
    found = _PLACE.search(attributes)
    if not found:
        return None
    column = 0
    for letter in found[1]:
        column = column * _LETTERS + letter - ord("A") + 1
    return int(found[2]) - 1, column - 1


def _error(attributes: bytes, content: bytes) -> str | None:
    if b't="e"' in attributes:
        value = _VALUE.search(content)
        return value[1].decode(errors="replace") if value else NO_STORED_VALUE
    is_blank_text = b't="str"' in attributes
    return NO_STORED_VALUE if _FORMULA.match(content) and not is_blank_text and not _VALUE.search(content) else None

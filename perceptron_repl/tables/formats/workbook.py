"""A spreadsheet workbook. One sheet becomes tab-separated text, a line for each of its rows."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from perceptron_repl import progress
from perceptron_repl.data import numerals, strings
from perceptron_repl.data.limits import MAX_CELLS
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.formats import delimited
from perceptron_repl.tables.notation import is_number_like
from perceptron_repl.tables.options import Options, Request
from perceptron_repl.tables.source import GLANCE_BYTES, TextStream
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import listing, suggestion

MAX_UNPACKED_BYTES = 10 * MAX_CELLS
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Span = tuple[int, int, int]  # of a merged cell: its first row, its last row and its column, all from 0
Place = tuple[int, int]  # of a cell: its row and its column, both from 0


class _Formats(NamedTuple):
    """A sheet's merged cells and percentages, where calamine does not give them."""

    spans: list[Span]
    percents: list[Place]  # the cells that show 0.56 as 56%


def read(file: io.BufferedReader, request: Request) -> Table:
    if request.is_glance and file.seek(0, io.SEEK_END) > GLANCE_BYTES:
        raise PerceptronError("A workbook cannot be read in part.")
    try:
        text, note = progress.wait_for("Reading the workbook", lambda: _sheet_as_text(file, request.options))
    except (PerceptronError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine's panics are not Exceptions
        raise PerceptronError(
            "This is a zip archive, or a workbook that is damaged or locked. Unpack it, or save it as CSV."
        ) from error
    return delimited.read(
        TextStream.of(io.StringIO(text), text.count("\n") + 1, (note,)), request, is_sheet=True
    )


def _sheet_as_text(file: io.BufferedReader, options: Options) -> tuple[str, str]:
    formats, is_ods = _measure(file) if zipfile.is_zipfile(file) else ({}, False)
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    wanted = names if options.sheet is None else [_named(options.sheet, [sheet.name for sheet in sheets])]
    loaded = [book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in wanted]
    sizes = list(map(_table_size, loaded))
    sheet = next(sheet for sheet, size in zip(loaded, sizes, strict=True) if 2 * size >= max(sizes))

    decimal = options.decimal or "."
    last_row, last_column = sheet.end or (0, 0)
    _check_area(last_row + 1, last_column + 1)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    spans, percents = formats.get(sheet.name, _Formats([], []))
    for at, column in percents:
        if at <= last_row and column <= last_column and type(share := rows[at][column]) in (int, float):
            rows[at][column] = _text(float(f"{100 * share:.15g}"), decimal) + "%"
    if not is_ods:
        spans = [(first, last, column) for (first, column), (last, _) in sheet.merged_cell_ranges]
    for first, last, column in spans:  # a cell merged over rows belongs to each of them
        for row in rows[first + 1 : last + 1] if column <= last_column else ():
            row[column] = rows[first][column]
    text = io.StringIO()
    lines = ([_text(cell, decimal) for cell in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    others = listing((f"`{name}`" for name in names if name != sheet.name), 3)
    or_else = f", not {others}; --sheet changes that" if others and options.sheet is None else ""
    return text.getvalue(), f"Read sheet `{sheet.name}`{or_else}."


def _named(wanted: str, names: list[str]) -> str:
    """Find a sheet by its name in any letter case, or by its position from 1."""
    places = {str(place): name for place, name in enumerate(names, 1)}
    known = places | {strings.key(name): name for name in names}
    if strings.key(wanted) not in known:
        raise PerceptronError(f"There is no sheet `{wanted}`. {suggestion(wanted, names)}")
    return known[strings.key(wanted)]


def _table_size(sheet: CalamineSheet) -> float:
    """Rate a sheet as a table. One of notes has few numbers, and few rows of several cells."""
    rows = ([text for cell in row if (text := _text(cell, "."))] for row in sheet.to_python(nrows=50))
    return sum(1 if is_number_like(text) else 0.1 for row in rows if len(row) > 1 for text in row)


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return numerals.exact(cell).replace(".", decimal)
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).split())


def _check_area(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise PerceptronError(
            f"A sheet spans {rows:,} rows and {columns:,} columns, past the limit of {MAX_CELLS:,} cells. "
            "Delete any stray cell far from the table."
        )


def _measure(file: io.BufferedReader) -> tuple[dict[str, _Formats], bool]:
    """Measure each sheet, and return its formats by its name, and whether the workbook is an .ods.

    calamine makes room for the rectangle around a sheet's values, and aborts the program if it cannot.
    """
    with zipfile.ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise PerceptronError(f"The workbook unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as part:
                return dict(_measure_ods(part)), True
        for name in archive.namelist():
            with archive.open(name) as part:
                _measure_xlsx(part)
        return {name: _Formats([], cells) for name, cells in _percents_in_xlsx(archive)}, False


def _check_corners(rows: set[int], columns: set[int]) -> None:
    if rows:
        _check_area(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)


def _measure_xlsx(part: IO[bytes]) -> None:
    rows: set[int] = set()
    letters: set[bytes] = set()
    block = b""
    while more := part.read(1 << 20):
        block = block[-200:] + more  # a tag may straddle two reads
        if cells := _FILLED_CELL.findall(block):
            numbers = list(map(int, {row for _, row in cells}))
            rows |= {min(numbers), max(numbers)}
            letters |= {column for column, _ in cells}
    _check_corners(rows, set(map(_column_number, letters)))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1])) - 1


def _percents_in_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, list[Place]]]:
    def elements(name: str, path: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(archive.read(name)).findall(path) if name in archive.namelist() else []

    formats = {"9", "10"}  # the built-in percentages
    for each in elements("xl/styles.xml", "*/{*}numFmt"):
        if "%" in re.sub(
            r'"[^"]*"|\\.', "", each.get("formatCode", "")
        ):  # a quoted or escaped % is just text
            formats.add(each.get("numFmtId", ""))
    styles = enumerate(elements("xl/styles.xml", "{*}cellXfs/*"))
    percent_styles = "|".join(str(place) for place, style in styles if style.get("numFmtId") in formats)
    cell = re.compile(rf'<(?:\w+:)?c(?=[^>]* s="(?:{percent_styles})")[^>]* r="([A-Z]+)(\d+)"'.encode())
    parts = {each.get("Id"): each.get("Target", "") for each in elements("xl/_rels/workbook.xml.rels", "*")}
    for sheet in elements("xl/workbook.xml", "{*}sheets/*") if percent_styles else ():
        part = parts[next(value for name, value in sheet.items() if name.endswith("}id"))]
        found = cell.findall(archive.read("xl/" + part.removeprefix("/xl/")))
        yield sheet.get("name", ""), [(int(row) - 1, _column_number(letters)) for letters, row in found]


def _measure_ods(part: IO[bytes]) -> Iterator[tuple[str, _Formats]]:
    def count(element: Any, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    rows: set[int] = set()
    columns: set[int] = set()
    row, found = 0, _Formats([], [])
    for _, element in ElementTree.iterparse(part):
        if element.tag == f"{_ODS}table-row":
            column, height = 0, count(element, "rows-repeated")
            for cell in element:
                width = count(cell, "columns-repeated")
                if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                    rows |= {row, row + height - 1}
                    columns |= {column, column + width - 1}
                    if (down := count(cell, "rows-spanned")) > 1:
                        found.spans.append((row, row + down - 1, column))
                    if "percentage" in cell.attrib.values():
                        _check_area(row + height, column + width)
                        found.percents.extend(
                            product(range(row, row + height), range(column, column + width))
                        )
                column += width
            row += height
            element.clear()
        elif element.tag == f"{_ODS}table":
            _check_corners(rows, columns)
            yield element.get(f"{_ODS}name", ""), found
            rows, columns, row, found = set(), set(), 0, _Formats([], [])

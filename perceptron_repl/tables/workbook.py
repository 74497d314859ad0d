"""From a spreadsheet workbook to tab-separated text, one line for each row of the sheet."""

import csv
import io
import re
import zipfile
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from perceptron_repl import progress
from perceptron_repl.data import spelling
from perceptron_repl.data.limits import MAX_CELLS, check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import is_number_like

MAX_UNPACKED_BYTES = 10 * MAX_CELLS


def first_table(path: Path) -> tuple[str, str]:
    """The first sheet that holds a table of numbers, and a note that says which it was."""
    try:
        if zipfile.is_zipfile(path):
            _check_unpacked_size(path)
        return progress.wait_for("Reading the workbook", lambda: _read(path))
    except (PerceptronError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # the reader's panics are not Exceptions
        raise PerceptronError(
            "This is a zip archive, or a workbook that is damaged or locked. Unpack it, or save it as CSV."
        ) from error


def _check_unpacked_size(path: Path) -> None:
    """The reader makes room for a sheet's whole rectangle at once, and aborts if it cannot."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise PerceptronError(f"The workbook unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes.")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                check_size(int(corner[2]), columns // 2)


def _read(path: Path) -> tuple[str, str]:
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    visible = (sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible)
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in visible}
    rows = {name: sheet.to_python(skip_empty_area=False) for name, sheet in sheets.items()}
    # A sheet of notes has few numbers beside the table.
    numbers = {
        name: sum(is_number_like(_text(cell)) for row in rows[name][:50] for cell in row) for name in rows
    }
    name = next(name for name in rows if 2 * numbers[name] >= max(numbers.values()))
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_text, row) for row in rows[name])
    return text.getvalue(), f"Read sheet `{name}`" + (f", one of {len(rows)}." if len(rows) > 1 else ".")


def _text(cell: object) -> str:
    return spelling.exact(cell) if isinstance(cell, float) else " ".join(str(cell).split())

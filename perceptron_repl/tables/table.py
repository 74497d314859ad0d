"""A file's cells, before any column has a role."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data import spelling
from perceptron_repl.data.arrays import Floats, Ints, Mask, built
from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import WORD, Cells, is_number_like
from perceptron_repl.wording import listing


class Table(NamedTuple):
    values: Floats  # see `cells` for how words and gaps are held
    lines: Ints  # each row's line in the file
    header: tuple[str, ...] | None
    cells: Cells
    bare: Mask  # rows of nothing but delimiters
    writes_plus_one: bool
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def head(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def handle(self, column: int) -> str:
        """How to name a column on a command line."""
        head, keys = self.head(column), [spelling.key(each) for each in self.header or ()]
        is_usable = head and "," not in head and keys.count(spelling.key(head)) == 1
        return spelling.quoted(head) if is_usable else str(column + 1)

    def title(self, column: int) -> str:
        return self.head(column) or f"column {column + 1}"

    def distinct(self, column: int) -> Floats:
        values = np.unique(self.values[:, column])
        return values[~np.isnan(values)]

    def is_empty(self, column: int) -> bool:
        return bool(np.isnan(self.values[0, column]) and np.isnan(self.values[:, column]).all())

    def share_filled(self, column: int) -> float:
        return 1 - float(np.isnan(self.values[:, column])[~self.bare].mean())

    def is_text(self, column: int) -> bool:
        """Whether most of it is words, and not numbers in some spelling that cannot be trusted."""
        values = self.values[:, column]
        found = values[values >= WORD]
        if len(found) <= np.count_nonzero(values < WORD):
            return False
        sample = found[:: len(found) // 100 + 1]
        return 2 * sum(is_number_like(self.cells.text(value)) for value in sample) < len(sample)

    def damage(self, row: int, column: int, way_out: str = "") -> PerceptronError:
        text = self.cells.text(self.values[row, column])
        fault = "is not a number. Correct it, or empty the cell to skip the row"
        if abs(spelling.to_number(text) or 0) > MAX_MAGNITUDE:
            fault = f"is past the limit of {MAX_MAGNITUDE:g}. Correct it"
        elif is_number_like(text):
            plain = "-1234,5" if self.cells.decimal_comma else "-1234.5"
            fault = (
                f"could be misread. Write numbers like {plain}, with no thousands marks, brackets or units"
            )
        where = f"Line {self.lines[row]}, column {self.head(column) or column + 1}"
        return PerceptronError(f"{where}: `{text[:40]}` {fault}{way_out}.")

    def numbers(self, columns: list[int], way_out: str = "") -> Floats:
        """These columns, with NaN for what is missing. A word in them is an error."""
        cells, wanted = self.values, np.array(columns)
        values = built("Taking columns", (len(cells), len(wanted)), lambda rows: cells[rows].take(wanted, 1))
        if np.fmax.reduce(values, axis=None) >= WORD:
            rows, places = np.nonzero(values >= WORD)
            others = f". More such cells: {self.name_lines(rows[1:])}" if len(rows) > 1 else ""
            raise self.damage(rows[0], columns[places[0]], way_out + others)
        return values

    def name_lines(self, rows: Mask | Ints) -> str:
        lines = np.unique(self.lines[rows]).tolist()
        return ("line " if len(lines) == 1 else "lines ") + listing(lines, 20)

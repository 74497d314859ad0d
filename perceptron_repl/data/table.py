"""From a file to a table of cells."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import words
from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.data.cells import WORD, Cells, is_number_like
from perceptron_repl.data.layout import DELIMITERS, SPACES, Layout, Row, sniff, split
from perceptron_repl.data.limits import MAX_MAGNITUDE, check_size
from perceptron_repl.data.source import Source, opened
from perceptron_repl.errors import PerceptronError, counted, listing

_CHUNK = 1 << 17  # characters read at a time
_SNIFFED_LINES = 200
_PLUS_ONE = re.compile(r"\+(?<![^\s,;|\"]\+)1(\.0*)?(?![\d.])")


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
        head = self.head(column)
        unique = (
            head and "," not in head and [words.key(h) for h in self.header or ()].count(words.key(head)) == 1
        )
        return words.quoted(head) if unique else str(column + 1)

    def title(self, column: int) -> str:
        return self.head(column) or f"column {column + 1}"

    def distinct(self, column: int) -> Floats:
        values = np.unique(self.values[:, column])
        return values[~np.isnan(values)]

    def is_empty(self, column: int) -> bool:
        return bool(np.isnan(self.values[0, column]) and np.isnan(self.values[:, column]).all())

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
        if abs(words.to_number(text) or 0) > MAX_MAGNITUDE:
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
        values = self.values.take(columns, axis=1)
        if np.fmax.reduce(values, axis=None) >= WORD:
            row, place = divmod(int((values >= WORD).argmax()), len(columns))
            raise self.damage(row, columns[place], way_out)
        return values

    def name_lines(self, rows: Mask) -> str:
        lines = self.lines[rows].tolist()
        return ("line " if len(lines) == 1 else "lines ") + listing(lines, 20)


def read_table(path: Path, encoding: str | None = None, glance: bool = False) -> Table:
    with opened(path, encoding, glance) as source:
        return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.opening = source.text.readlines(2 * _CHUNK)
        self.layout: Layout = sniff(self.opening[:_SNIFFED_LINES], source.delimiter)
        # A file may also have columns that are not features, so it gets room to spare.
        check_size(source.most_lines * 2 // 3, self.layout.width * 9 // 10)
        self.cells = Cells(self.layout.decimal_comma)
        self.line = self.layout.first_line
        self.comments: list[int] = []
        self.bare: list[int] = []

    def read(self) -> Table:
        layout, most = self.layout, self.source.most_lines
        values, lines = np.empty((most, layout.width)), np.empty(most, np.int32)
        count, plus_one = 0, False
        later = iter(lambda: self.source.text.readlines(_CHUNK), [])
        for chunk in chain([self.opening[layout.first_line - 1 :]], later):
            text = "".join(chunk)
            plus_one = plus_one or ("+" in text and bool(_PLUS_ONE.search(text)))
            block, places = self._read_clean(chunk, text) or self._read_by_row(chunk)
            values[count : count + len(block)], lines[count : count + len(block)] = block, places
            count += len(block)
            progress.report(f"Reading: {self.line / most:.0%}")
        bare = np.isin(lines[:count], self.bare)
        count -= int(bare[::-1].argmin())  # those at the end are a spreadsheet's unused rows
        header = tuple(map(words.tidy, layout.header.cells)) if layout.header else None
        return Table(values[:count], lines[:count], header, self.cells, bare[:count], plus_one, self._notes())

    def _read_clean(self, chunk: list[str], text: str) -> tuple[Floats, Ints] | None:
        """NumPy reads lines that are each one whole row several times faster."""
        layout = self.layout
        odd_quotes = '"' in text and (text.count('"') % 2 or layout.delimiter + ' "' in text)
        if "#" in text or odd_quotes or text.isspace():
            return None
        block = None if layout.decimal_comma else self._parse(chunk, layout.text_columns)
        block = self._parse(chunk, range(layout.width)) if block is None else block
        if block is None or (np.isnan(block[:, 0]).any() and np.isnan(block).all(axis=1).any()):
            return None
        self.line += len(chunk)
        return block, np.arange(self.line - len(chunk), self.line)

    def _parse(self, chunk: list[str], looked_up: Collection[int]) -> Floats | None:
        """The other columns must hold plain numbers only."""
        try:
            block = np.loadtxt(
                chunk,
                delimiter=None if self.layout.delimiter == SPACES else self.layout.delimiter,
                converters=dict.fromkeys(looked_up, self.cells.__getitem__),
                comments=None,
                quotechar='"',
                ndmin=2,
            )
        except ValueError:
            return None
        if block.shape != (len(chunk), self.layout.width):
            return None
        plain = np.delete(block, list(looked_up), axis=1) if looked_up else block
        return block if (np.abs(plain) <= MAX_MAGNITUDE).all() else None

    def _read_by_row(self, chunk: list[str]) -> tuple[Floats, Ints]:
        values: list[float] = []
        lines = []
        for row in self._rows(chain(chunk, self.source.text), self.line + len(chunk)):
            values.extend(map(self.cells.__getitem__, row.cells))
            lines.append(row.line)
        return np.reshape(values, (-1, self.layout.width)), np.array(lines, int)

    def _rows(self, lines: Iterable[str], end: int) -> Iterator[Row]:
        for row in split(lines, self.layout.delimiter, self.line):
            if row.last_line > row.line:
                self._check_quotes(row)
            if not "".join(row.cells).strip():
                if len(row.cells) > 1:
                    self.bare.append(row.line)
                    yield row._replace(cells=[""] * self.layout.width)
            elif self.layout.is_comment(row.cells):
                self.comments.append(row.line)
            else:
                yield row if len(row.cells) == self.layout.width else self._fitted(row)
            self.line = row.last_line + 1
            if self.line >= end:
                return

    def _check_quotes(self, row: Row) -> None:
        """A stray quote would swallow the rows after it without a sign."""
        inner = [line for cell in row.cells for line in cell.split("\n")[1:] if line]
        if any(line.count(self.layout.delimiter) == self.layout.width - 1 for line in inner):
            raise PerceptronError(f"Line {row.line} opens a quote and does not close it. Correct that line.")

    def _fitted(self, row: Row) -> Row:
        layout, cells = self.layout, row.cells
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) == layout.width and layout.delimiter == "\t":
            return row._replace(cells=filled)  # tabs doubled to line things up
        if len(cells) > layout.width and not "".join(cells[layout.width :]).strip():
            return row._replace(cells=cells[: layout.width])
        raise PerceptronError(
            f"Line {row.line} has {counted(len(cells), 'cell')} but the table has {layout.width}, "
            f"parted by {DELIMITERS[layout.delimiter]}. Correct that line, or start it with #."
        )

    def _notes(self) -> tuple[str, ...]:
        layout = self.layout
        form = [f"Header on line {layout.header.line}" if layout.header else "No header"]
        if not self.source.delimiter:
            form.append(f"cells parted by {DELIMITERS[layout.delimiter]}")
        if layout.decimal_comma:
            form.append("decimal commas")
        notes = [*self.source.notes, "; ".join(form) + "."]
        header = range(layout.header.line, layout.header.last_line + 1) if layout.header else range(0)
        above = enumerate(self.opening[: layout.first_line - 1], 1)
        passed = [
            line for line, text in above if line not in header and text.strip(" ,;\t\n")
        ] + self.comments
        if passed:
            notes.append(f"Passed over as titles or comments: line {listing(passed)}.")
        return tuple(map(words.printable, notes))

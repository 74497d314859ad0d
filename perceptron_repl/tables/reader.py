"""From a file to a table of cells."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import spelling
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.limits import MAX_MAGNITUDE, check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import Cells, is_number_like
from perceptron_repl.tables.header import find_header
from perceptron_repl.tables.layout import DELIMITERS, SPACES, Row, sniff, split
from perceptron_repl.tables.source import Source, opened
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_CHUNK = 1 << 17  # characters read at a time
_SNIFFED_LINES = 200
_PLUS_ONE = re.compile(r"\+(?<![^\s,;|\"]\+)1(\.0*)?(?![\d.])")


def read_table(path: Path, encoding: str | None = None, glance: bool = False) -> Table:
    with opened(path, encoding, glance) as source:
        return _Reader(source).read()


def read_texts(path: Path, encoding: str | None, columns: list[int]) -> list[list[str]]:
    """These columns as they are written, row for row with `read_table`."""
    with opened(path, encoding, glance=False) as source:
        return _Reader(source).texts(columns)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.opening = source.text.readlines(2 * _CHUNK)
        sample = self.opening[:_SNIFFED_LINES]
        self.layout, rows, body = sniff(sample, source.delimiter)
        starts_quoted = all(line.startswith('"') for line in sample[1:] if line.strip())
        self.header, self.first_line = find_header(self.layout, rows, body, starts_quoted)
        self._check_size()
        self.cells = Cells(self.layout.decimal_comma)
        self.line = self.first_line
        self.comments: list[int] = []
        self.bare: list[int] = []

    def _check_size(self) -> None:
        """Before any column has a role, so with room for a label, an id, some text and a few comments."""
        rows, width = (self.source.most_lines - self.first_line) * 99 // 100, self.layout.width
        check_size(rows, max(width - 2 - len(self.layout.text_columns), width // 2))

    def read(self) -> Table:
        layout, most = self.layout, self.source.most_lines
        values, lines = np.empty((most, layout.width)), np.empty(most, np.int32)
        count, plus_one = 0, False
        later = iter(lambda: self.source.text.readlines(_CHUNK), [])
        for chunk in chain([self.opening[self.first_line - 1 :]], later):
            text = "".join(chunk)
            plus_one = plus_one or ("+" in text and bool(_PLUS_ONE.search(text)))
            block, places = self._read_clean(chunk, text) or self._read_by_row(chunk)
            values[count : count + len(block)], lines[count : count + len(block)] = block, places
            count += len(block)
            progress.report(f"Reading: {self.line / most:.0%}")
        bare = np.isin(lines[:count], self.bare)
        count -= int(bare[::-1].argmin())  # those at the end are a spreadsheet's unused rows
        header = tuple(map(spelling.tidy, self.header.cells)) if self.header else None
        return Table(values[:count], lines[:count], header, self.cells, bare[:count], plus_one, self._notes())

    def texts(self, columns: list[int]) -> list[list[str]]:
        texts: list[list[str]] = [[] for _ in columns]
        lines = chain(self.opening[self.first_line - 1 :], self.source.text)
        for row in self._rows(lines, self.source.most_lines + 1):
            for found, column in zip(texts, columns, strict=True):
                found.append(row.cells[column])
            if not row.line % 10_000:
                progress.report(f"Reading the other columns: {row.line / self.source.most_lines:.0%}")
        return texts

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
                if len(row.cells) > 1 or self.layout.width == 1:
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
        delimiter, width = self.layout.delimiter, self.layout.width
        first, *later = (line.split(delimiter) for line in delimiter.join(row.cells).split("\n"))
        if len(first) == width and any(
            len(cells) == width and any(map(is_number_like, cells)) for cells in later
        ):
            raise PerceptronError(
                f"Line {row.line} opens a quote that runs on into other rows. Correct that line."
            )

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
        form = [f"Header on line {self.header.line}" if self.header else "No header"]
        if not self.source.delimiter:
            form.append(f"cells parted by {DELIMITERS[layout.delimiter]}")
        if layout.decimal_comma:
            form.append("decimal commas")
        notes = [*self.source.notes, "; ".join(form) + "."]
        header = range(self.header.line, self.header.last_line + 1) if self.header else range(0)
        above = enumerate(self.opening[: self.first_line - 1], 1)
        titles = [line for line, text in above if line not in header and text.strip(" ,;\t\n")]
        if passed := titles + self.comments:
            notes.append(f"Passed over as titles or comments: line {listing(passed)}.")
        return tuple(map(spelling.printable, notes))

"""CSV and the like: cells parted by commas, semicolons, tabs, bars or spaces."""

import io
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain

import numpy as np

from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.limits import MAX_LINE_BYTES
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import Cells, regular_rows
from perceptron_repl.tables.column import Builder
from perceptron_repl.tables.formats.sniffing import (
    DELIMITERS,
    Row,
    decimal_mark,
    escape_stray_quotes,
    find_header,
    sniff,
    split,
)
from perceptron_repl.tables.notation import cleaned, is_word
from perceptron_repl.tables.options import Request
from perceptron_repl.tables.source import TextStream
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_SNIFFED_LINES, _FEWEST_SNIFFED_LINES, _SNIFFED_CELLS = 200, 25, 5000
_CELLS_IN_PART, _FEWEST_ROWS_IN_PART = 1 << 19, 2000
_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean", "summe", "合计", "总计")

Block = tuple[Cells, Ints]  # rows of cells, and the line of each


def read(text: TextStream, request: Request, is_sheet: bool = False) -> Table:
    """Read a table. A workbook's sheet comes parted by tabs, and its decimal mark is known."""
    table = _Reader(text, request, is_sheet).read()
    _check_for_totals(table, request)
    return table


class _Reader:
    def __init__(self, text: TextStream, request: Request, is_sheet: bool) -> None:
        self.text, self.request, self.is_sheet = text, request, is_sheet
        sample = _sample(text.opening)
        self.layout, rows, body = sniff(sample, "\t" if is_sheet else None, request.like)
        starts_quoted = all(line.startswith('"') for line in sample[1:] if line.strip())
        self.header, self.first_line = find_header(self.layout, rows, body, starts_quoted, request.like)
        mark = request.options.decimal or decimal_mark(body, self.layout.delimiter, is_sheet)
        self.notation = request.options.notation(mark)
        self.line = self.first_line
        self.comments: list[int] = []
        self.blank_lines: list[int] = []

    def read(self) -> Table:
        layout, most_rows = self.layout, self.text.most_lines
        self.text.check_size(self.first_line, layout.width, len(layout.word_columns))
        if not self.request.take_part:
            return self._table(self._blocks(), most_rows)
        part: list[Block] = []
        rows, enough = 0, max(_CELLS_IN_PART // layout.width, _FEWEST_ROWS_IN_PART)
        for cells, lines in self._blocks():
            if rows >= enough and cells.sizes.any():  # so that blank rows at the end stay in the last part
                self.request.take_part(self._table(part, rows, has_more=True))
                part, rows = [], 0
            part.append((cells.compact(), lines))
            rows += len(lines)
        return self._table(part, rows)

    def _blocks(self) -> Iterator[Block]:
        chunks = self.text.chunks(self.first_line)
        for chunk in chunks:
            block = self._read_at_once(chunk)
            if not block and self.layout.delimiter == "\t" and '"' in chunk:
                # Whether a quote in the last cell is stray shows only on the next line.
                while chunk.rpartition("\t")[2].count('"') % 2 and (more := next(chunks, "")):
                    if len(chunk := chunk + more) > 2 * MAX_LINE_BYTES:
                        break
                block = self._read_at_once(chunk := escape_stray_quotes(chunk))
            yield block or self._read_by_row(chunk)
            self.text.report(self.line)

    def _table(self, blocks: Iterable[Block], most_rows: int, has_more: bool = False) -> Table:
        builder, written = Builder(most_rows, self.layout.width, self.layout.word_columns, self.notation), []
        for cells, lines in blocks:
            builder.add(cells, lines)
            written += [cells] if self.request.keeps_text else []
        blank = np.flatnonzero(np.isin(builder.lines[: builder.count], self.blank_lines))
        while len(blank) and blank[-1] == builder.count - 1 and not has_more:
            blank, builder.count = blank[:-1], builder.count - 1  # a spreadsheet's unused rows
        if not builder.count:
            raise PerceptronError("It has no rows of data.")
        header = tuple(map(cleaned, self.header.cells)) if self.header else None
        columns, lines = builder.columns(), builder.lines[: builder.count]
        table = Table(
            columns, lines, header, self.notation, self._notes(), blank, written=written, has_more=has_more
        )
        _check_for_second_header(table)
        return table

    def _read_at_once(self, chunk: str) -> Block | None:
        """Split the chunk with NumPy, unless it has an irregular line, a comment or a blank row."""
        cells = regular_rows(chunk.encode(errors="replace"), self.layout.delimiter, self.layout.width)
        if cells is None:
            return None
        first = cells.data.take(cells.starts[:, 0])
        may_be_comment = ((first == ord("#")) | (first == ord("`"))).any()
        has_blank_row = not cells.sizes[cells.sizes[:, 0] == 0].any(axis=1).all()
        if may_be_comment or has_blank_row:
            return None
        self.line += len(first)
        return cells, np.arange(self.line - len(first), self.line)

    def _read_by_row(self, chunk: str) -> Block:
        """Read the chunk with the csv module, and go on past its end if a quoted cell does."""
        rows = list(self._rows(chain(io.StringIO(chunk), self.text.rest), self.line + chunk.count("\n")))
        cells = Cells.of(cell.strip() for row in rows for cell in row.cells)
        return cells.shaped(-1, self.layout.width), np.array([row.line for row in rows], int)

    def _rows(self, lines: Iterable[str], end: int) -> Iterator[Row]:
        for row in split(lines, self.layout.delimiter, self.line):
            if row.last_line > row.line:
                self._check_quotes(row)
            if not "".join(row.cells).strip():
                if len(row.cells) > 1 or self.layout.width == 1:
                    self.blank_lines.append(row.line)
                    yield row._replace(cells=[""] * self.layout.width)
            elif self.layout.is_comment(row.cells):
                self.comments.append(row.line)
            else:
                yield row if len(row.cells) == self.layout.width else self._to_width(row)
            self.line = row.last_line + 1
            if self.line >= end:
                return

    def _check_quotes(self, row: Row) -> None:
        """Refuse a row of several lines if a stray quote has swallowed other rows into it."""
        layout, whole = self.layout, self.layout.delimiter.join(row.cells)
        first, *later = (line.split(layout.delimiter) for line in whole.split("\n"))
        full = [cells for cells in later if len(cells) == layout.width]
        never_closes = whole.count("\n") > row.last_line - row.line or row.last_line >= self.text.most_lines
        is_swallowed = sum(map(layout.looks_like_row, full)) > len(later) / 2 or (full and never_closes)
        if len(first) == layout.width and is_swallowed and (never_closes or layout.looks_like_row(first)):
            raise PerceptronError(
                f"Line {row.line} opens a quote that runs on into other rows. Correct that line."
            )

    def _to_width(self, row: Row) -> Row:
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
        form = [f"Header on line {self.header.line}" if self.header else "No header"]
        if not self.is_sheet:
            form.append(f"cells parted by {DELIMITERS[self.layout.delimiter]}")
        if self.notation.decimal == ",":
            form.append("decimal commas")
        notes = [*self.text.notes, "; ".join(form) + "."]
        header = range(self.header.line, self.header.last_line + 1) if self.header else range(0)
        above = enumerate(self.text.opening[: self.first_line - 1], 1)
        titles = [line for line, text in above if line not in header and text.strip(" ,;\t\n")]
        if passed := titles + self.comments:
            notes.append(f"Passed over as titles or comments: line {listing(passed, 3)}.")
        return tuple(map(strings.printable, notes))


def _sample(opening: list[str]) -> list[str]:
    """Return the lines that settle the form. Of a wide table, fewer tell as much."""
    lines, most = opening[:_SNIFFED_LINES], _SNIFFED_CELLS // _FEWEST_SNIFFED_LINES
    cells = accumulate(min(max(map(line.count, DELIMITERS)), most) * (line[:1] != "#") for line in lines)
    return [line for line, so_far in zip(lines, cells, strict=True) if so_far <= _SNIFFED_CELLS]


def _check_for_second_header(table: Table) -> None:
    named = [(head, column) for head, column in zip(table.heads, table.columns, strict=True) if is_word(head)]
    if len(named) > 1 and all(head in column.words for head, column in named):
        is_header = np.all([column.codes == column.words.index(head) for head, column in named], axis=0)
        if is_header.any():
            lines = table.name_lines(is_header)
            raise PerceptronError(f"The header comes again on {lines}. Delete it there.")


def _check_for_totals(table: Table, request: Request) -> None:
    like, last = request.like, len(table) - 1
    known = [*like.classes, *chain(*like.encoder.categories.values())] if like else []
    for column in (column for column in table.columns if column.words):
        word = strings.key(column.text(last))
        is_total = word.rstrip(":") in _TOTALS and word not in map(strings.key, known)
        if is_total and column.word_counts[column.codes[last]] == 1:
            raise PerceptronError(
                f"Line {table.lines[last]} looks like a row of totals. Delete it, or start it with #."
            )

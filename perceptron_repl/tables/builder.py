"""From cells, a block of rows at a time, to typed columns. Every format's reader ends here."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.tables.cells import Cells
from perceptron_repl.tables.column import NO_WORD, Column
from perceptron_repl.tables.words import Notation, all_cleaned


class _Meanings(NamedTuple):
    """Of each distinct text in a file, by its code."""

    words: list[str]
    numbers: Floats  # NaN unless it is a number in an unusual spelling
    word_codes: Ints  # the first code with the same word; NO_WORD for a number or a gap
    marks: list[int]  # the codes of the words that stand for gaps


def _meanings(texts: list[str], notation: Notation) -> _Meanings:
    words: list[str] = []
    numbers, is_gap = np.full(len(texts), np.nan), np.empty(len(texts), bool)
    for piece in progress.each("Reading the text", pieces(len(texts), 1)):
        words += (part := all_cleaned(texts[piece]))
        is_gap[piece] = list(map(notation.gap_marks.__contains__, map(str.lower, part)))
        numbers[piece] = [np.nan if word[:1].isalpha() else notation.number(word) for word in part]
    codes = np.arange(len(texts), dtype=np.int32)
    if words != texts:  # some differed only in stray spaces
        firsts: dict[str, int] = {}
        codes[:] = list(map(firsts.setdefault, words, count()))
    codes[is_gap | ~np.isnan(numbers)] = NO_WORD
    return _Meanings(words, numbers, codes, [code for code in np.flatnonzero(is_gap).tolist() if words[code]])


class Builder:
    """`text_columns` are those likely to hold words. That saves time, and does not change the result."""

    def __init__(self, most_rows: int, width: int, text_columns: Collection[int], notation: Notation) -> None:
        self.notation, self.count = notation, 0
        self.text_columns = np.array(sorted(text_columns), int)
        self.number_columns = np.array([c for c in range(width) if c not in text_columns], int)
        # A row for each column. The parts that are never written to take no memory.
        self.numbers = np.zeros((width, most_rows))
        self.codes = np.zeros((width, most_rows), np.int32)
        self.lines = np.empty(most_rows, np.int32)
        self.has_codes, self.has_plus_one = np.zeros((2, width), bool)
        self.has_codes[self.text_columns] = True
        self.vocabulary = defaultdict(count(1).__next__, {"": 0})  # a code for each distinct text

    def add(self, cells: Cells, lines: Sequence[int] | Ints) -> None:
        """Whole rows."""
        rows = self._next_rows(lines)
        by_column = Cells(cells.data, cells.starts.T, cells.sizes.T)
        texts, figures = (
            by_column.pick(part).shaped(-1) for part in (self.text_columns, self.number_columns)
        )
        self.codes[self.text_columns, rows] = self._coded(texts).reshape(len(self.text_columns), len(lines))
        values = figures.numbers(self.notation.decimal)
        self.numbers[self.number_columns, rows] = values.reshape(len(self.number_columns), len(lines))
        odd = _needs_a_look(figures, values)
        columns, later = np.divmod(odd, max(len(lines), 1))
        self._put_odd(figures.pick(odd), values[odd], self.number_columns[columns], rows.start + later)

    def add_sparse(self, cells: Cells, rows: Ints, columns: Ints, lines: Sequence[int] | Ints) -> None:
        """Single cells, their `rows` counted from this block's first. The cells left out are 0."""
        rows, values = rows + self._next_rows(lines).start, cells.numbers(self.notation.decimal)
        self.numbers[columns, rows] = values
        odd = _needs_a_look(cells, values)
        self._put_odd(cells.pick(odd), values[odd], columns[odd], rows[odd])

    def _next_rows(self, lines: Sequence[int] | Ints) -> slice:
        rows = slice(self.count, self.count + len(lines))
        self.lines[rows], self.count = lines, rows.stop
        return rows

    def _put_odd(self, cells: Cells, values: Floats, columns: Ints, rows: Ints) -> None:
        self.has_plus_one[columns[values == 1]] = True
        is_word = np.isnan(values)
        if is_word.any():
            self.codes[columns[is_word], rows[is_word]] = self._coded(cells.pick(is_word))
            self.has_codes[columns[is_word]] = True

    def _coded(self, cells: Cells) -> Ints:
        twins = cells.twins()
        looked_up = np.flatnonzero(twins == np.arange(len(twins)))
        codes = np.empty(len(twins), np.int32)
        codes[looked_up] = list(map(self.vocabulary.__getitem__, cells.pick(looked_up).texts()))
        return codes.take(twins)

    def columns(self, declared: Sequence[str | None] = ()) -> list[Column]:
        """Only now is each distinct text read, as a number, a gap or a word."""
        texts, plus_one = list(self.vocabulary), self.vocabulary.get("+1")
        self.vocabulary.clear()
        meanings, text_columns = _meanings(texts, self.notation), set(self.text_columns.tolist())
        gap_numbers = [
            value for value in map(self.notation.number, self.notation.gap_marks) if value == value
        ]

        def column(place: int) -> Column:
            numbers: Any = None if place in text_columns else self.numbers[place, : self.count]
            codes, marks = None, []
            if self.has_codes[place]:
                cells = self.codes[place, : self.count]
                numbers = _with_values(numbers, cells, meanings.numbers)
                codes = meanings.word_codes.take(cells)
                marks = [meanings.words[code] for code in meanings.marks if code in cells]
                self.has_plus_one[place] |= plus_one is not None and plus_one in cells
            for value in gap_numbers if numbers is not None else ():
                numbers[numbers == value] = np.nan
            more = {
                "declared": declared[place] if declared else None,
                "writes_plus_one": bool(self.has_plus_one[place]),
            }
            return Column.of(numbers, codes, meanings.words, marks=marks, **more)

        return list(map(column, progress.each("Reading the columns", range(len(self.numbers)))))


def _needs_a_look(cells: Cells, values: Floats) -> Ints:
    """Words, and numbers with a plus: +1 keeps its sign as the name of a class."""
    return np.flatnonzero(
        (np.isnan(values) & (cells.sizes > 0)) | (cells.data.take(cells.starts) == ord("+"))
    )


def _with_values(numbers: Floats | None, cells: Ints, values: Floats) -> Floats | None:
    """A column's numbers, with those that were first taken for text."""
    is_number = ~np.isnan(values)
    if not is_number.any() or not (rows := is_number.take(cells)).any():
        return numbers
    numbers = np.full(len(cells), np.nan) if numbers is None else numbers
    numbers[rows] = values.take(cells[rows])
    return numbers

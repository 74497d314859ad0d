"""A column of a table, each of whose cells is a number, a word or a gap; and building columns from cells."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, Mask, pieces
from perceptron_repl.data.features import GAP, SparseNumbers
from perceptron_repl.data.rows import Sparse
from perceptron_repl.tables.cells import Cells, spell
from perceptron_repl.tables.notation import Notation, cleaned, is_number_like

NO_WORD = GAP
NUMBER, CATEGORY, DATE = "number", "category", "date"  # what a file can declare a column to be


@dataclass(frozen=True, eq=False)
class Column:
    numbers: Floats  # NaN where the cell is not a number
    codes: Ints  # each cell's place in `words`, or NO_WORD
    words: Sequence[str] = ()  # each is in some cell
    forms: Ints | None = None  # how each number was written, for `spell`
    marks: Sequence[str] = ()  # the words that were taken for gaps
    declared: str | None = None

    @staticmethod
    def of_numbers(numbers: Floats, **more: Any) -> "Column":
        return Column(numbers, np.broadcast_to(np.int8(NO_WORD), len(numbers)), **more)

    @staticmethod
    def of_words(codes: Ints, words: Sequence[str], numbers: Floats | None = None, **more: Any) -> "Column":
        """Make a column of words, perhaps among numbers. Words that no cell holds are dropped."""
        used, codes = _compacted(codes, len(words))
        numbers = np.broadcast_to(np.nan, len(codes)) if numbers is None else numbers
        return Column(numbers, codes, [words[code] for code in used.tolist()], **more)

    def __len__(self) -> int:
        return len(self.codes)

    def rows(self, kept: Mask) -> "Column":
        forms = None if self.forms is None else self.forms[kept]
        if not self.words:
            return Column.of_numbers(
                self.numbers[kept], forms=forms, marks=self.marks, declared=self.declared
            )
        numbers = self.numbers[kept] if self.number_cells else None
        return Column.of_words(
            self.codes[kept], self.words, numbers, forms=forms, marks=self.marks, declared=self.declared
        )

    def only_words(self, is_kept: Sequence[bool]) -> "Column":
        """Return a column of just some of the words, with gaps in all other cells."""
        stays = np.take([*is_kept, False], self.codes)
        return Column.of_words(np.where(stays, self.codes, NO_WORD), self.words)

    @cached_property
    def number_cells(self) -> int:
        is_words_alone = self.numbers.strides[0] == 0  # one NaN stands for all its numbers
        return 0 if is_words_alone else len(self) - int(np.count_nonzero(np.isnan(self.numbers)))

    @cached_property
    def word_cells(self) -> int:
        return int(np.count_nonzero(self.codes != NO_WORD)) if self.words else 0

    @property
    def filled(self) -> int:
        return self.number_cells + self.word_cells

    @property
    def gaps(self) -> Mask:
        no_word: Mask = self.codes == NO_WORD
        return no_word & np.isnan(self.numbers) if self.number_cells else no_word

    @property
    def known_numbers(self) -> Floats:
        if not self.number_cells:
            return np.empty(0)
        return self.numbers if self.number_cells == len(self) else self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(np.fmin.reduce(self.numbers)), float(np.fmax.reduce(self.numbers))

    @cached_property
    def distinct_numbers(self) -> Floats:
        # Without the counts, `unique` takes a slower way that also imports much.
        return np.unique(self.known_numbers, return_counts=True)[0]

    @property
    def distinct(self) -> int:
        return len(self.distinct_numbers) + len(self.words)

    def has_at_most(self, count: int) -> bool:
        """Say whether it has at most so many distinct values. The first cells mostly tell, with no sort."""
        first = self.numbers[: 2 * count]
        return len(set(first[~np.isnan(first)].tolist())) <= count and self.distinct <= count

    @cached_property
    def is_whole(self) -> bool:
        return not any((np.floor(part) < part).any() for part in (self.numbers[:20], self.numbers))

    @property
    def sample(self) -> Sequence[str]:
        """Return up to 100 of the distinct words."""
        return self.words[:: len(self.words) // 100 + 1]

    @cached_property
    def is_wordy(self) -> bool:
        """Say whether most of it is words, and not numbers in some spelling that cannot be trusted."""
        if self.word_cells <= self.number_cells:
            return False
        return 2 * sum(map(is_number_like, self.sample)) < len(self.sample)

    @cached_property
    def _as_words(self) -> tuple[Ints, Sequence[str]]:
        """Return codes and words in which each number is a word too, spelled as the file had it."""
        if not self.number_cells:
            return self.codes, self.words
        is_number, numbers = ~np.isnan(self.numbers), self.distinct_numbers
        # A spelling is a number's place among the distinct ones, with its form in the low byte.
        forms = 0 if self.forms is None else self.forms[is_number]
        used, places = _compacted(numbers.searchsorted(self.known_numbers) << 8 | forms, len(numbers) << 8)
        codes = self.codes.astype(_code_type(len(self.words) + len(used)))
        codes[is_number] = places.astype(codes.dtype) + len(self.words)
        return codes, [*self.words, *map(spell, numbers[used >> 8].tolist(), (used & 255).tolist())]

    @property
    def values(self) -> Sequence[str]:
        """Return what the cells hold: the words, and then each spelling of each number."""
        return self._as_words[1]

    @property
    def places(self) -> Ints:
        """Return each cell's place in `values`, or NO_WORD for a gap."""
        return self._as_words[0]

    @cached_property
    def counts(self) -> Ints:
        """Return how many cells hold each of `values`."""
        return np.bincount(self.places - NO_WORD)[1:]

    @cached_property
    def word_counts(self) -> Ints:
        return np.bincount(self.codes - NO_WORD)[1:]

    def mapped(self, results: Sequence[int], gap: int) -> Ints:
        """Give each cell the result for its value. `results` has one for each of `values`."""
        return np.array([*results, gap], _code_type(max(results, default=0))).take(self.places)

    def first_row(self, is_wanted: Sequence[bool]) -> int:
        """Return the first row that holds a wanted value. `is_wanted` has an entry for each of `values`."""
        return int(self.mapped(is_wanted, gap=0).argmax())

    def text(self, row: int) -> str:
        if self.codes[row] != NO_WORD:
            return self.words[int(self.codes[row])]
        form = 0 if self.forms is None else int(self.forms[row])
        return "" if np.isnan(self.numbers[row]) else spell(self.numbers[row], form)


@dataclass(frozen=True, eq=False, kw_only=True)
class SparseColumn(Column):
    """All the features of a wide LIBSVM file, which stand in a table as one column without gaps."""

    feature: SparseNumbers
    matrix: Sparse

    @staticmethod
    def holding(feature: SparseNumbers, matrix: Sparse) -> "SparseColumn":
        zeros = Column.of_numbers(np.zeros(len(matrix.sizes)))
        return SparseColumn(zeros.numbers, zeros.codes, feature=feature, matrix=matrix)

    def rows(self, kept: Mask) -> Column:
        return self.holding(self.feature, self.matrix.take(np.flatnonzero(kept)))


def _compacted(codes: Ints, count: int) -> tuple[Ints, Ints]:
    """Return which of `count` codes are used, and each cell's place among those. NO_WORD stays as it is."""
    if count > len(codes):  # a long list that other columns share
        used = np.unique(codes[codes != NO_WORD], return_counts=True)[0]
        return used, np.where(codes == NO_WORD, NO_WORD, np.searchsorted(used, codes)).astype(np.int32)
    is_used = np.zeros(count + 1, bool)
    is_used[codes] = True
    used = np.flatnonzero(is_used[:-1])
    places = np.full(count + 1, NO_WORD, _code_type(len(used)))
    places[used] = np.arange(len(used))
    return used, places.take(codes)


def _code_type(most: int) -> Any:
    """Return the smallest type of integer with room for negative marks below, and for one more above."""
    return np.min_scalar_type(-most - 2)


class Vocabulary:
    """The distinct texts of a file or a data frame, each read once as a number, a gap or a word."""

    def __init__(self, texts: list[str], notation: Notation) -> None:
        self.words: list[str] = []
        self.numbers, is_gap = np.full(len(texts), np.nan), np.empty(len(texts), bool)
        for piece in progress.each("Reading the text", pieces(len(texts), 1)):
            words = [cleaned(text) for text in texts[piece]]
            is_gap[piece] = [word.lower() in notation.gap_marks for word in words]
            self.numbers[piece] = [np.nan if word[:1].isalpha() else notation.number(word) for word in words]
            self.words += words
        self.is_number, self.forms = ~np.isnan(self.numbers), np.zeros(len(texts), np.uint8)
        if figures := np.flatnonzero(self.is_number).tolist():
            cells = Cells.of(self.words[code] for code in figures)
            self.forms[figures] = cells.numbers(notation.decimal)[1]
        self.word_codes = np.arange(len(texts), dtype=np.int32)
        if self.words != texts:  # some may differ only in stray spaces
            firsts: dict[str, int] = {}
            self.word_codes[:] = list(map(firsts.setdefault, self.words, count()))
        self.word_codes[is_gap | self.is_number] = NO_WORD
        self.mark_codes = [code for code in np.flatnonzero(is_gap).tolist() if self.words[code]]

    def column(self, cells: Ints, numbers: Floats | None = None, forms: Ints | None = None) -> Column:
        """Make a column of each cell's place among the texts, and of any numbers that were read already."""
        if self.is_number.any() and (rows := self.is_number.take(cells)).any():
            if numbers is None or forms is None:
                numbers, forms = np.full(len(cells), np.nan), np.zeros(len(cells), np.uint8)
            numbers[rows], forms[rows] = self.numbers.take(cells[rows]), self.forms.take(cells[rows])
        marks = [self.words[code] for code in self.mark_codes if code in cells]
        return Column.of_words(self.word_codes.take(cells), self.words, numbers, forms=forms, marks=marks)


class Builder:
    """Gathers a file's cells, a block of rows at a time. Every format's reader ends here.

    `word_columns` are those likely to hold words. That saves time, and does not change the result.
    """

    def __init__(self, most_rows: int, width: int, word_columns: Collection[int], notation: Notation) -> None:
        self.notation, self.count = notation, 0
        self.word_columns = np.array(sorted(word_columns), int)
        self.number_columns = np.array([place for place in range(width) if place not in word_columns], int)
        # Each has a row for each column. The parts that are never written to take no memory.
        self.numbers = np.zeros((width, most_rows))
        self.forms = np.zeros((width, most_rows), np.uint8)
        self.codes = np.zeros((width, most_rows), np.int32)
        self.lines = np.empty(most_rows, np.int32)
        self.has_codes = np.zeros(width, bool)
        self.has_codes[self.word_columns] = True
        self.text_codes = defaultdict(count(1).__next__, {"": 0})

    def add(self, cells: Cells, lines: Sequence[int] | Ints) -> None:
        """Add whole rows."""
        rows, by_column = self._next_rows(lines), Cells(cells.data, cells.starts.T, cells.sizes.T)
        texts = by_column.pick(self.word_columns).shaped(-1)
        self.codes[self.word_columns, rows] = self._coded(texts).reshape(len(self.word_columns), len(lines))
        figures = by_column.pick(self.number_columns).shaped(-1)
        values, forms = figures.numbers(self.notation.decimal)
        self.numbers[self.number_columns, rows] = values.reshape(len(self.number_columns), len(lines))
        self.forms[self.number_columns, rows] = forms.reshape(len(self.number_columns), len(lines))
        words = np.flatnonzero(np.isnan(values) & (figures.sizes > 0))
        columns, later = np.divmod(words, max(len(lines), 1))
        self._put_words(figures.pick(words), self.number_columns[columns], rows.start + later)

    def add_sparse(self, cells: Cells, rows: Ints, columns: Ints, lines: Sequence[int] | Ints) -> None:
        """Add single cells, with `rows` counted from this block's first. The cells left out are 0."""
        rows, (values, forms) = rows + self._next_rows(lines).start, cells.numbers(self.notation.decimal)
        self.numbers[columns, rows], self.forms[columns, rows] = values, forms
        words = np.flatnonzero(np.isnan(values) & (cells.sizes > 0))
        self._put_words(cells.pick(words), columns[words], rows[words])

    def _next_rows(self, lines: Sequence[int] | Ints) -> slice:
        rows = slice(self.count, self.count + len(lines))
        self.lines[rows], self.count = lines, rows.stop
        return rows

    def _put_words(self, cells: Cells, columns: Ints, rows: Ints) -> None:
        if len(rows):
            self.codes[columns, rows], self.has_codes[columns] = self._coded(cells), True

    def _coded(self, cells: Cells) -> Ints:
        """Return each cell's place among the file's texts. Of equal cells, only one is looked up."""
        duplicates = cells.duplicates()
        looked_up = np.flatnonzero(duplicates == np.arange(len(duplicates)))
        codes = np.empty(len(duplicates), np.int32)
        codes[looked_up] = list(map(self.text_codes.__getitem__, cells.pick(looked_up).texts()))
        return codes.take(duplicates)

    def columns(self, declared: Sequence[str | None] = ()) -> list[Column]:
        texts, word_columns = list(self.text_codes), set(self.word_columns.tolist())
        self.text_codes.clear()
        vocabulary, gap_numbers = Vocabulary(texts, self.notation), self.notation.gap_numbers

        def column(place: int) -> Column:
            numbers, forms = self.numbers[place, : self.count], self.forms[place, : self.count]
            codes = self.codes[place, : self.count]
            if place in word_columns:
                made = vocabulary.column(codes)
            elif self.has_codes[place]:
                made = vocabulary.column(codes, numbers, forms)
            else:
                made = Column.of_numbers(numbers, forms=forms)
            if gap_numbers and (gaps := np.isin(made.numbers, gap_numbers)).any():
                made.numbers[gaps] = np.nan
            return replace(made, declared=declared[place]) if declared else made

        return list(map(column, progress.each("Reading the columns", range(len(self.numbers)))))

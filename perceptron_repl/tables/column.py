"""One column of a table. Each of its cells is a number, a word or a gap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from perceptron_repl.data import numerals
from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.tables.words import is_number_like

NO_WORD = -1
NUMBER, CATEGORY, DATE = "number", "category", "date"


@dataclass(frozen=True, eq=False)
class Column:
    numbers: Floats  # NaN where the cell is not a number
    codes: Ints  # each cell's place in `words`, or NO_WORD
    words: Sequence[str] = ()  # each is in some cell
    marks: Sequence[str] = ()  # the words that were taken for gaps
    declared: str | None = None  # NUMBER, CATEGORY or DATE, where the file says which
    writes_plus_one: bool = False

    @classmethod
    def of(
        cls, numbers: Floats | None, codes: Ints | None, words: Sequence[str] = (), **more: Any
    ) -> "Column":
        """A column of words alone needs no numbers, and the other way round. Unused words are dropped."""
        if codes is None:
            assert numbers is not None
            return cls(numbers, _same(NO_WORD, len(numbers)), **more)
        used, codes = compacted(codes, len(words))
        numbers = _same(np.nan, len(codes)) if numbers is None else numbers
        return cls(numbers, codes, list(map(words.__getitem__, used.tolist())), **more)

    def __len__(self) -> int:
        return len(self.codes)

    def rows(self, kept: Mask | slice) -> "Column":
        if not self.words:
            numbers = self.numbers[kept]
            return replace(self, numbers=numbers, codes=_same(NO_WORD, len(numbers)))
        part = Column.of(self.numbers[kept] if self.number_cells else None, self.codes[kept], self.words)
        return replace(self, numbers=part.numbers, codes=part.codes, words=part.words)

    @cached_property
    def number_cells(self) -> int:
        return len(self) - int(np.count_nonzero(np.isnan(self.numbers))) if self.numbers.strides[0] else 0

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
    def number_tally(self) -> tuple[Floats, Ints]:
        """The distinct numbers in order, and how many cells hold each."""
        return np.unique(self.known_numbers, return_counts=True)

    @cached_property
    def word_counts(self) -> Ints:
        return np.bincount(self.codes - NO_WORD)[1:] if self.words else np.empty(0, int)

    @property
    def distinct(self) -> int:
        return len(self.number_tally[0]) + len(self.words)

    def has_at_most(self, count: int) -> bool:
        """Of distinct values. The first cells mostly tell, without sorting them all."""
        first = self.numbers[: 2 * count]
        return len(set(first[~np.isnan(first)].tolist())) <= count and self.distinct <= count

    @cached_property
    def is_whole(self) -> bool:
        return not any((np.floor(part) < part).any() for part in (self.numbers[:20], self.numbers))

    @property
    def sample(self) -> Sequence[str]:
        """Up to 100 of the words."""
        return self.words[:: len(self.words) // 100 + 1]

    @cached_property
    def is_text(self) -> bool:
        """Whether most of it is words, and not numbers in some spelling that cannot be trusted."""
        if self.word_cells <= self.number_cells:
            return False
        return 2 * sum(map(is_number_like, self.sample)) < len(self.sample)

    @property
    def is_true_or_false(self) -> bool:
        has_the_words = bool(self.words) and all(word.lower() in ("true", "false") for word in self.words)
        return has_the_words and set(self.number_tally[0].tolist()) <= {0, 1}

    @cached_property
    def values(self) -> list[str]:
        """What the cells hold: the distinct numbers, and then the words."""
        numbers = map(numerals.exact, self.number_tally[0].tolist())
        return [*("+1" if text == "1" and self.writes_plus_one else text for text in numbers), *self.words]

    @property
    def counts(self) -> Ints:
        """How many cells hold each of `values`."""
        return np.concatenate([self.number_tally[1], self.word_counts])

    def mapped(self, results: Sequence[int], gap: int) -> Ints:
        """For each cell, the result for its value. `results` has one for each of `values`."""
        numbers = self.number_tally[0]
        table = np.array([*results, gap], _code_type(max(results, default=0)))
        cells: Ints = table[len(numbers) :].take(self.codes)  # NO_WORD takes the last
        if self.number_cells:
            is_number = ~np.isnan(self.numbers)
            cells[is_number] = table.take(np.searchsorted(numbers, self.known_numbers))
        return cells

    def text(self, row: int) -> str:
        if self.codes[row] != NO_WORD:
            return self.words[int(self.codes[row])]
        return "" if np.isnan(self.numbers[row]) else numerals.exact(self.numbers[row])


def compacted(codes: Ints, count: int) -> tuple[Ints, Ints]:
    """Which of `count` codes are used, and each cell's place among those. NO_WORD stays as it is."""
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
    """The smallest with room for negative marks below, and for one more above."""
    return np.min_scalar_type(-most - 2)


@lru_cache(maxsize=4)
def _same(value: float, rows: int) -> Any:
    """One value in every row, which takes no memory."""
    return np.broadcast_to(np.int8(value) if value == NO_WORD else value, rows)

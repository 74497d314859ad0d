"""Which kind of feature a column is, and reading it as that kind. Files and data frames both come here."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes, numerals
from perceptron_repl.data.arrays import Floats, Mask
from perceptron_repl.data.encoder import Encoder, Values
from perceptron_repl.data.features import FLAG_WORDS, Categorical, Category, Feature, Flag, Number
from perceptron_repl.data.limits import MAX_CELLS, MAX_CLASSES, MAX_FEATURES, check_size
from perceptron_repl.data.text import Documents, Text, split_words
from perceptron_repl.tables.column import CATEGORY, NO_WORD, NUMBER, Column, SparseColumn
from perceptron_repl.tables.notation import Notation, is_number_like

FEW_VALUES = 20  # the most that a short list of values has
LONG_TEXT = 8  # words in the average cell


class Typed(NamedTuple):
    """A column as a feature reads it. Any words left in a column of numbers are errors."""

    feature: Feature
    column: Column

    @property
    def has_bad_cells(self) -> bool:
        return isinstance(self.feature, Number) and bool(self.column.words)


def infer(name: str, column: Column, notation: Notation, spellings: str | None = None) -> Typed:
    """Choose a column's kind by its values alone."""
    if isinstance(column, SparseColumn):
        return Typed(column.feature, column)
    if _is_true_or_false(column):
        return read_as(Flag(name), column, notation)
    if column.declared == CATEGORY or holds_numeric_codes(column, spellings):
        return Typed(Category(name), column)
    if not column.words:
        return Typed(Number(name), column)
    if (unit := _shared_unit(column, notation)) is not None:
        typed = read_as(Number(name, unit), column, notation)
        if not typed.column.has_at_most(1) and not _is_list(typed.column):
            return typed
    if column.declared == NUMBER or not _is_list(column):
        return Typed(Number(name), column)
    return Typed(Text(name) if is_long_text(column) else Category(name), column)


def _is_true_or_false(column: Column) -> bool:
    has_the_words = bool(column.words) and all(word.lower() in ("true", "false") for word in column.words)
    return has_the_words and set(column.distinct_numbers.tolist()) <= {0, 1}


def _is_list(column: Column) -> bool:
    """Say whether a column's words are values, and not typos or gap marks among numbers."""
    if column.is_wordy:
        return len(column.words) > 3 or column.has_at_most(FEW_VALUES)
    if not column.words or any(map(is_number_like, column.words)):
        return False
    return column.has_at_most(min(FEW_VALUES, column.filled // 2)) and bool(column.word_counts.max() > 1)


def holds_numeric_codes(column: Column, spellings: str | None = None) -> bool:
    """Say whether a few numbers are told apart by how they are written, as 3.1 and 3.10 are."""
    if column.forms is None or column.declared == NUMBER or column.forms.min() == column.forms.max():
        return False
    return column.has_at_most(FEW_VALUES) and bool(merge_spellings(column, spellings).kept_apart)


def recurs(column: Column) -> bool:
    """Say whether a column's values come twice or more on average, as those of a category do."""
    return 2 * column.distinct <= column.filled or column.distinct < min(column.filled, 6)


def mean_words(column: Column) -> float:
    """Return how many words a cell has on average. Chinese has no spaces, so there a character counts."""
    cells = column.sample
    pairs = zip(cells, split_words(cells), strict=True)
    words = (cell.split() if cell.isascii() else split for cell, split in pairs)
    return sum(any(map(str.isalpha, word)) for each in words for word in each) / max(len(cells), 1)


def holds_phrases(column: Column) -> bool:
    return mean_words(column) > 1.5


def is_long_text(column: Column) -> bool:
    """Say whether a column is free text. Copied rows make sentences recur, but not as a short list."""
    is_open = column.is_wordy and (len(column.words) > MAX_CLASSES or not recurs(column))
    return is_open and mean_words(column) * column.filled >= LONG_TEXT * len(column)


def is_better_dense(rows: int, width: int, values: Floats) -> bool:
    """Say whether sparse numbers should be plain ones: they are few, or mostly filled, or have gaps."""
    most = (
        MAX_CELLS
        if np.isnan(values).any()
        else min(MAX_CELLS, max(min(1_000_000, 300 * rows), 4 * len(values)))
    )
    return width <= MAX_FEATURES and rows * width <= most


def _shared_unit(column: Column, notation: Notation) -> str | None:
    """Return the unit of words that are nearly all amounts, "" if they have none, and else None."""
    words = [word for word in column.sample if not notation.is_gap_among_numbers(word)]
    amounts = filter(None, map(numerals.split_unit, words))
    unit, count = next(iter(Counter(unit for _, unit in amounts).most_common(1)), ("", 0))
    if 4 * count < 3 * len(words) or (unit and column.known_numbers.any()):
        return None if column.is_wordy else ""
    return unit


def read_as(feature: Feature, column: Column, notation: Notation) -> Typed:
    """Turn the words that this feature takes for numbers or gaps into those."""
    if isinstance(feature, Flag):
        column = Column.of_words(column.places, column.values, marks=column.marks)
        flags = (FLAG_WORDS.get(word.lower(), notation.number(word)) for word in column.words)
        numbers = [value if value in (0, 1) else math.nan for value in flags]
    elif isinstance(feature, Number) and column.words:
        numbers = _amounts(column, feature.unit, notation)
    else:
        return Typed(feature, column)
    marks = set(filter(notation.is_gap_among_numbers, column.words))
    cells = np.where(column.codes == NO_WORD, column.numbers, np.take([*numbers, math.nan], column.codes))
    cells[np.isin(cells, notation.gap_numbers)] = np.nan
    is_left = [math.isnan(n) and word not in marks for n, word in zip(numbers, column.words, strict=True)]
    left = column.only_words(is_left)
    return Typed(feature, replace(left, numbers=cells, marks=[*column.marks, *sorted(marks)]))


def _amounts(column: Column, unit: str, notation: Notation) -> list[float]:
    """Read each word as a number, with or without the unit, or else as NaN.

    Thousands marks count where one of the words shows which mark is which, or where they are money.
    """
    parts = (numerals.split_unit(word) or (word, "") for word in column.words)
    figures = [figure if found in (unit, "") else "" for figure, found in parts]
    marks = {mark for figure in figures for mark in numerals.shown_decimal_marks(figure)}
    if notation.decimal in marks or (not marks and numerals.is_currency(unit)):
        notation = notation._replace(has_thousands=True)
    elif marks and column.is_whole and not notation.has_thousands:
        notation = Notation(marks.pop(), has_thousands=True)
    return list(map(notation.number, figures))


class Merged(NamedTuple):
    column: Column  # of words alone, one for each value
    joined: list[list[str]]  # the spellings of each value that has several
    kept_apart: list[list[str]]  # the values that differ only in case, or in how a number is written


def merge_spellings(column: Column, spellings: str | None) -> Merged:
    """Join the spellings of one value under the commonest. `spellings` is that option, as it was typed.

    Without it, codes such as `K` and `k` are joined only where one of them is so rare as to be a typo.
    """
    keeps = spellings == "keep" or column.declared == CATEGORY
    counts: Counter[str] = Counter()
    for value, count in zip(column.values, column.counts.tolist(), strict=True):
        counts[value] += count
    sure: dict[str, list[str]] = {}
    for value, _ in counts.most_common():
        sure.setdefault(value if keeps else classes.standard_spelling(value), []).append(value)

    def size(group: list[str]) -> int:
        return sum(counts[value] for value in group)

    def is_typo(group: list[str], commonest: list[str]) -> bool:
        return 10 * size(group) <= size(commonest) or (size(group) == 1 and size(commonest) > 2)

    alike: dict[float | str, list[list[str]]] = {}
    for group in sorted(sure.values(), key=size, reverse=True):
        variants = alike.setdefault(classes.identity(group[0]), [])
        if variants and not keeps and (spellings == "merge" or is_typo(group, variants[0])):
            variants[0] += group
        else:
            variants.append(group)
    groups = [group for variants in alike.values() for group in variants]
    if len(groups) == 1 < len(column.words) and not keeps and spellings is None:  # nothing else would differ
        return merge_spellings(column, "keep")

    names = ["+1" if "+1" in group else group[0] for group in groups]
    if len(groups) == len(alike):  # else a final .0 may be what tells two apart
        names = list(map(classes.without_zero_fraction, names))
    code_of = {value: code for code, group in enumerate(groups) for value in group}
    return Merged(
        Column.of_words(column.mapped([code_of[value] for value in column.values], NO_WORD), names),
        [group for group in groups if len(group) > 1],
        [[group[0] for group in variants] for variants in alike.values() if len(variants) > 1],
    )


def for_training(typed: Sequence[Typed], spellings: str | None) -> tuple[list[Typed], dict[str, Merged]]:
    """Merge the spellings of each category. Also return what was merged, by the feature's name."""
    check_size(len(typed[0].column), len(typed))
    merges = {
        each.name: merge_spellings(column, spellings) for each, column in typed if isinstance(each, Category)
    }
    columns = {name: merged.column for name, merged in merges.items()}
    return [Typed(each, columns.get(each.name, column)) for each, column in typed], merges


def values_of(typed: Sequence[Typed], encoder: Encoder) -> Values:
    """Return the values of the encoder's features, given a column for each."""

    def cells(feature: Feature, column: Column) -> object:
        if isinstance(column, SparseColumn):
            return column.matrix
        if isinstance(feature, Number):
            return column.numbers
        if isinstance(feature, Category):
            return Categorical(column.places, column.values)
        return Documents.of([*column.values, ""]).take(column.places)

    return encoder.from_columns([cells(*each) for each in typed], len(typed[0].column))


def lacking_rows(values: Values, encoder: Encoder) -> Mask:
    """Mark the rows with a gap that the model does not fill."""
    lacking = np.zeros(len(values), bool)
    for at, gaps in encoder.gaps(values).items():
        if not encoder.fills_gaps or (at in encoder.dense and not encoder.typical):
            lacking |= gaps
    return lacking

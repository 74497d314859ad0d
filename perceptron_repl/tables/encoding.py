"""From typed columns to an encoder and its rows of numbers, for files and data frames alike."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Mask
from perceptron_repl.data.encoder import FLAG_WORDS, GAP_MARKS, MISSING, UNSEEN, Encoder, median
from perceptron_repl.data.limits import MAX_FEATURES
from perceptron_repl.tables.column import CATEGORY, NO_WORD, NUMBER, Column
from perceptron_repl.tables.features import FEW_VALUES
from perceptron_repl.tables.words import is_number_like

FLAG = "flag"
_GAP = -2  # stands for a gap among a category's places, until it is filled


def kind_of(column: Column) -> str:
    """NUMBER, FLAG or CATEGORY. The words in a column of numbers are damage."""
    if column.is_true_or_false:
        return FLAG
    if column.declared in (NUMBER, CATEGORY) or not column.words:
        return CATEGORY if column.declared == CATEGORY else NUMBER
    if column.is_text:  # unless it is measurements, among which one word mostly stands for a gap
        return CATEGORY if len(column.words) > 3 or column.has_at_most(FEW_VALUES) else NUMBER
    is_short_list = column.has_at_most(min(FEW_VALUES, column.filled // 2))
    words_recur = is_short_list and column.word_counts.max() > 1
    return CATEGORY if words_recur and not any(map(is_number_like, column.words)) else NUMBER


def strays(column: Column, kind: str) -> list[str]:
    """The words that a feature of this kind cannot hold."""
    return (
        [] if kind == CATEGORY else [w for w in column.words if kind != FLAG or w.lower() not in FLAG_WORDS]
    )


def grouped(column: Column) -> list[list[int]]:
    """Places in `column.values` that are spellings of one value, the commonest spelling first.

    They stay apart where the file declares them, or where there would be no other value.
    """
    groups: dict[float | str, list[int]] = {}
    for place in np.argsort(-column.counts, kind="stable").tolist():
        groups.setdefault(classes.identity(column.values[place]), []).append(place)
    if column.declared == CATEGORY or len(groups) == 1:
        return [[place] for place in range(len(column.values))]
    return list(groups.values())


def term_count(column: Column, kind: str) -> int:
    """Quickly, even for a million values."""
    if kind != CATEGORY:
        return 1
    values = column.distinct if column.distinct > 2 * MAX_FEATURES else len(grouped(column))
    return values + (column.filled < len(column))


def encoder_for(
    names: Iterable[str], columns: Sequence[Column], kinds: Sequence[str], fills: bool
) -> Encoder:
    categories = {}
    for feature, column in enumerate(columns):
        if kinds[feature] == CATEGORY:
            values = [column.values[group[0]] for group in grouped(column)]
            if column.filled < len(column) and classes.find(MISSING, values) is None:
                values.append(MISSING)
            categories[feature] = classes.in_order(tuple(values))
    flags = frozenset(feature for feature, kind in enumerate(kinds) if kind == FLAG)
    return Encoder(tuple(names), categories, flags, fills)


def kinds_in(encoder: Encoder) -> list[str]:
    features = range(len(encoder.features))
    return [
        CATEGORY if at in encoder.categories else FLAG if at in encoder.flags else NUMBER for at in features
    ]


class Encoded(NamedTuple):
    """A table's features, held as small as they can be until rows of floats are asked for."""

    features: list[Any]  # an array for each
    filled: dict[int, int]  # by feature, how many gaps
    unseen: dict[int, dict[str, int]]  # by feature, each new value with its count
    lacking: Mask  # the rows with a gap that could not be filled

    def rows(self, part: slice) -> Floats:
        return np.ascontiguousarray(np.array([values[part] for values in self.features], float).T)

    @property
    def pieces(self) -> list[slice]:
        size = max(1024, (1 << 16) // len(self.features))  # each piece costs a call for each feature
        return [slice(first, first + size) for first in range(0, len(self.lacking), size)]

    def whole(self) -> Floats:
        x = np.empty((len(self.lacking), len(self.features)))
        for piece in progress.each("Taking columns", self.pieces):
            x[piece] = np.array([values[piece] for values in self.features], float).T
        return x


def encoded(columns: Sequence[Column], encoder: Encoder) -> Encoded:
    """An encoder that has seen no rows yet fills a gap with the column's own median."""
    result = Encoded([], {}, {}, np.zeros(len(columns[0]), bool))
    for feature, column in enumerate(progress.each("Encoding", columns)):
        if feature in encoder.categories:
            places = [_place(value, feature, encoder) for value in column.values]
            counts = zip(column.values, column.counts.tolist(), places, strict=True)
            if unseen := {value: count for value, count, place in counts if place == UNSEEN}:
                result.unseen[feature] = unseen
            values: Any = column.mapped(places, _GAP)
            gaps = values == _GAP
        else:
            values = _numbers(column)
            gaps = np.isnan(values) if column.number_cells < len(column) else None
        if gaps is not None and gaps.any():
            filling = _filling(values, gaps, feature, encoder)
            if np.isnan(filling):
                result.lacking[gaps], filling = True, 0
            else:
                result.filled[feature] = int(np.count_nonzero(gaps))
            values = np.where(gaps, values.dtype.type(filling), values)
        result.features.append(values)
    return result


def _place(value: str, feature: int, encoder: Encoder) -> int:
    place = encoder.place_of(feature, value)
    return _GAP if place == UNSEEN and value.lower() in GAP_MARKS else place


def _numbers(column: Column) -> Floats:
    """Any words here are those of a True/False feature."""
    if not column.words:
        return column.numbers
    flags = np.array([FLAG_WORDS[word.lower()] for word in column.words])
    return np.where(column.codes == NO_WORD, column.numbers, flags.take(column.codes))


def _filling(values: Floats, gaps: Mask, feature: int, encoder: Encoder) -> float:
    if encoder.seen is not None or feature in encoder.categories or not encoder.fills_gaps:
        return encoder.filling(feature)
    return 0.0 if gaps.all() else median(values[~gaps])

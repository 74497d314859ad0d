"""From typed columns to an encoder and its rows of numbers, for files and data frames alike."""

from collections.abc import Iterable, Sequence

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Mask
from perceptron_repl.data.encoder import Encoder, Values
from perceptron_repl.data.features import FLAG_WORDS, GAP, KINDS, Categorical, Category
from perceptron_repl.tables.column import CATEGORY, NO_WORD, NUMBER, Column
from perceptron_repl.tables.features import FEW_VALUES
from perceptron_repl.tables.words import is_number_like

FLAG = "flag"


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


def encoder_for(names: Iterable[str], kinds: Sequence[str], fills: bool) -> Encoder:
    return Encoder(tuple(KINDS[kind](name) for name, kind in zip(names, kinds, strict=True)), fills)


def kinds_in(encoder: Encoder) -> list[str]:
    return [feature.kind for feature in encoder.features]


def values_of(columns: Sequence[Column], encoder: Encoder) -> Values:
    """Read a column for each of the encoder's features."""
    pairs = progress.each("Taking columns", list(zip(encoder.features, columns, strict=True)))
    read = [
        _categorical(column, each) if isinstance(each, Category) else _numbers(column)
        for each, column in pairs
    ]
    return encoder.from_columns(read, len(columns[0]))


def lacking_rows(values: Values, encoder: Encoder) -> Mask:
    """Mark the rows with a gap that the model does not fill."""
    lacking = np.zeros(len(values), bool)
    for at, gaps in encoder.gaps(values).items():
        if not encoder.fills_gaps or (at in encoder.dense and not encoder.typical):
            lacking |= gaps
    return lacking


def _categorical(column: Column, feature: Category) -> Categorical:
    if feature.values:  # it is fitted, so it matches the spellings itself
        codes = [code if feature.parse(value) else GAP for code, value in enumerate(column.values)]
        return Categorical(column.mapped(codes, GAP), column.values)
    groups = grouped(column)
    group_of = {place: code for code, group in enumerate(groups) for place in group}
    codes = [group_of[place] for place in range(len(group_of))]
    return Categorical(column.mapped(codes, GAP), [column.values[group[0]] for group in groups])


def _numbers(column: Column) -> Floats:
    """Any words here are those of a True/False feature."""
    if not column.words:
        return column.numbers
    flags = np.array([FLAG_WORDS[word.lower()] for word in column.words])
    return np.where(column.codes == NO_WORD, column.numbers, flags.take(column.codes))

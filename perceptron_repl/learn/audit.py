"""Signs that a table will mislead: features that give the label away, and cells far from all the others."""

from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, extent, median
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.learn.inputs import clip_limits

_SAMPLE_OF_CLASS = 1000
_FAR = 5  # times the width of a column's clipped range


class Outlier(NamedTuple):
    feature: str
    row: int  # from 0
    value: float


def leaky_features(data: Dataset) -> list[str]:
    """Return the features that tell the class by themselves, as one known only afterwards does."""
    targets, encoder = data.targets.astype(np.intp), data.schema.encoder
    if _wrong_by_guess(targets) < 10 or len(encoder.features) < 2:  # too few rows to tell from luck
        return []
    # A sample of each class clears most features at once. All the rows decide on the rest.
    by_class = (np.flatnonzero(targets == target) for target in range(targets.max() + 1))
    sample = np.concatenate([rows[:: len(rows) // _SAMPLE_OF_CLASS + 1] for rows in by_class])

    def tells(at: int, rows: Ints | slice, share: float) -> bool:
        column = encoder.column(data.values, at)
        values = column[rows] if at in encoder.dense else column.codes[rows] + 0.0
        wrong = _wrong_by_itself(values, targets[rows], is_category=at in encoder.categories)
        return wrong <= share * _wrong_by_guess(targets[rows])

    suspects = progress.each("Looking for leaks", sorted([*encoder.dense, *encoder.categories]))
    return [encoder.names[at] for at in suspects if tells(at, sample, 0.2) and tells(at, slice(None), 0.02)]


def _wrong_by_guess(targets: Ints) -> int:
    return len(targets) - int(np.bincount(targets).max(initial=0))


def _wrong_by_itself(values: Floats, targets: Ints, is_category: bool) -> int:
    """Count the rows missed if each recurring value gets a class, or each class a range."""
    distinct, groups = np.unique(values, return_inverse=True)  # the gaps are one value
    classes = int(targets.max()) + 1
    if len(distinct) * (3 if is_category else 10) <= len(values):
        counts = np.bincount(groups * classes + targets, minlength=len(distinct) * classes)
        return len(values) - int(counts.reshape(-1, classes).max(axis=1).sum())
    if is_category:
        return len(values)
    is_gap = np.isnan(values)
    groups, known = groups[~is_gap], targets[~is_gap]
    sizes = np.bincount(known)
    in_turn = (np.bincount(known, groups) / sizes.clip(1)).argsort()
    firsts = np.sort(groups).take(sizes[in_turn].cumsum()[:-1], mode="clip")  # of each later class's range
    wrong = np.count_nonzero(in_turn[firsts.searchsorted(groups, "right")] != known)
    return int(wrong) + _wrong_by_guess(targets[is_gap])


def outliers(data: Dataset) -> list[Outlier]:
    """Return the farthest cell of each number that has one far beyond what --clip allows."""
    numbers, encoder = data.rows.dense, data.schema.encoder
    (low, high), (least, most) = clip_limits(numbers), extent(numbers)
    room = _FAR * (high - low)
    found = []
    for column in np.flatnonzero((least < low - room) | (most > high + room)):
        row = int(np.abs(numbers[:, column] - median(numbers[:, column])).argmax())
        found.append(Outlier(encoder.names[list(encoder.dense)[column]], row, float(numbers[row, column])))
    return found


def far_outside(numbers: Floats, encoder: Encoder) -> dict[int, Ints]:
    """Return, by feature, the rows that lie outside its range in training by more than half that range."""
    if not (encoder.typical and encoder.typical.lows):
        return {}
    low, high = np.array(encoder.typical.lows), np.array(encoder.typical.highs)
    is_far = np.abs(numbers - (low + high) / 2) > high - low
    columns = np.flatnonzero(is_far.any(axis=0))
    return {list(encoder.dense)[column]: np.flatnonzero(is_far[:, column]) for column in columns}

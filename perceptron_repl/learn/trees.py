"""A layer of fixed random units, as in Rosenblatt's own machine: small trees that are drawn, not fitted.

A tree asks all its questions of every row, so the row falls in one of its 2^questions leaves. Each leaf is a
term. A question is "is this number above v?" or "is this category v?", with v from a random training row.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.randomness import TREES, Rng
from perceptron_repl.data.rows import Rows, Sparse

USUAL_TREES, MAX_TREES = 300, 5000
MAX_LEAF_CELLS = 1_500_000_000  # rows times trees, at two bytes each
DEPTHS = 5, 3, 2, 1  # an equal share of the trees has each number of questions
LEAF_SHARE = 3  # the leaves' squared length, beside that of the row's own terms
_BANDS, _MOST_ROWS_JUDGED = 10, 10_000


class Forest(NamedTuple):
    """Each question asks whether a column of `Rows` is above a threshold. The deepest trees come first."""

    columns: Ints  # for each level and tree
    thresholds: Floats
    leaf_value: float

    @property
    def depths(self) -> Ints:
        trees = self.columns.shape[1]
        return np.asarray(np.take(DEPTHS, np.arange(trees) * len(DEPTHS) // trees))

    @property
    def leaf_count(self) -> int:
        return int((1 << self.depths).sum())

    def of(self, rows: Rows) -> Rows:
        """Add the leaves that each row falls in to its terms."""
        depths, (asked, places) = self.depths, np.unique(self.columns, return_inverse=True)
        first_leaves = ((1 << depths).cumsum() - (1 << depths)).astype(np.uint16)
        trees_at_level = [np.count_nonzero(depths > level) for level in range(len(places))]
        leaves = np.empty((rows.height, len(depths)), np.uint16)
        for piece in progress.each("Asking the trees", pieces(*leaves.shape, 1 << 17)):
            values = _columns(rows.take(piece), asked)
            answers = np.zeros((len(depths), values.shape[1]), np.uint8)
            for level, trees in enumerate(trees_at_level):
                is_above = values[places[level, :trees]] > self.thresholds[level, :trees, None]
                answers[:trees] += answers[:trees] + is_above
            np.add(answers.T, first_leaves, out=leaves[piece])
        return rows._replace(leaves=leaves, leaf_count=self.leaf_count, leaf_value=self.leaf_value)


def _columns(rows: Rows, wanted: Ints) -> Floats:
    """Return these columns of the rows, which are given in rising order, with a line for each."""
    first_sparse, sparse = rows.dense.shape[1], rows.sparse
    values, dense = np.zeros((len(wanted), rows.height)), wanted[wanted < first_sparse]
    values[: len(dense)] = rows.dense.T[dense]
    if sparse.width:
        lines = wanted.searchsorted(sparse.columns + first_sparse)
        is_wanted = wanted.take(lines, mode="clip") == sparse.columns + first_sparse
        values[lines[is_wanted], sparse.row_numbers[is_wanted]] = sparse.values[is_wanted]
    return values


def draw(rows: Rows, labels: Ints, encoder: Encoder, trees: int, seed: int) -> Forest:
    """Draw the trees. A feature is asked about more often, the more it tells of the class by itself."""
    rng, leaf_value = Rng(seed, TREES), math.sqrt(LEAF_SHARE * rows.mean_square() / trees)
    if rows.height > _MOST_ROWS_JUDGED:
        sample = rng.below(rows.height, _MOST_ROWS_JUDGED)
        rows, labels = rows.take(sample), labels[sample]
    # The cells of each feature in turn, as their rows, their columns and their values.
    every_row = np.arange(rows.height)
    cells: list[tuple[Ints, Ints, Floats]]
    cells = [(every_row, np.full(rows.height, at), values) for at, values in enumerate(rows.dense.T)]
    cells += [_cells_in(rows.sparse, span, len(encoder.dense)) for span in encoder.spans.values()]
    groups = [_bands(values) for values in rows.dense.T] + [each[1] for each in cells[len(encoder.dense) :]]
    strengths = [_strength(group, labels[each[0]]) for group, each in zip(groups, cells, strict=True)]

    shape = max(DEPTHS), trees
    chances = np.cumsum(np.sqrt(strengths))
    features, picks = chances.searchsorted(rng.uniform(*shape) * chances[-1], "right"), rng.uniform(*shape)
    columns, thresholds = np.zeros(shape, np.int64), np.zeros(shape)
    for feature in set(features.ravel().tolist()) & set(np.flatnonzero(strengths).tolist()):
        asks, (_, own_columns, values) = features == feature, cells[feature]
        cell = (picks[asks] * len(values)).astype(int)
        columns[asks] = own_columns[cell]
        thresholds[asks] = _cuts(values, values[cell]) if feature < len(encoder.dense) else values[cell] / 2
    return Forest(columns, thresholds, leaf_value)


def _cells_in(sparse: Sparse, span: slice, first_column: int) -> tuple[Ints, Ints, Floats]:
    is_own = (span.start <= sparse.columns) & (sparse.columns < span.stop)
    return sparse.row_numbers[is_own], sparse.columns[is_own] + first_column, sparse.values[is_own]


def _cuts(values: Floats, chosen: Floats) -> Floats:
    """Put each cut halfway from a value to the next one up. Above the greatest it would part no rows."""
    distinct = np.unique(values)
    upper = np.minimum(distinct.searchsorted(chosen, "right"), len(distinct) - 1)
    return np.asarray((distinct[np.maximum(upper - 1, 0)] + distinct[upper]) / 2)


def _bands(values: Floats) -> Ints:
    edges = np.sort(values)[np.arange(1, _BANDS) * len(values) // _BANDS]
    return edges.searchsorted(values, "left") + edges.searchsorted(values, "right")


def _strength(groups: Ints, labels: Ints) -> float:
    """Return the G statistic of the groups with the classes, less what luck would give."""
    distinct, groups = np.unique(groups, return_inverse=True)
    if len(distinct) < 2:
        return 0.0
    classes = int(labels.max()) + 1
    counts = np.bincount(groups * classes + labels, minlength=len(distinct) * classes).reshape(-1, classes)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(labels)
    statistic = 2 * counts[counts > 0] @ np.log(counts[counts > 0] / expected[counts > 0])
    return max(float(statistic) - (len(distinct) - 1) * (classes - 1), 2.0)

"""What a model's weights multiply: a row's terms, scaled or made whole, and perhaps put through a layer."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, built, extent, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.rows import Rows, Sparse
from perceptron_repl.learn import exact
from perceptron_repl.learn.kernels import Support
from perceptron_repl.learn.trees import Forest

_MOST_ROWS_FOR_PERCENTILES = 20_000


class Scaling(NamedTuple):
    """Each dense term loses its `centre` and is divided by its `spread`. Each sparse one has a factor."""

    centre: Floats
    spread: Floats
    factors: Floats
    texts: tuple[slice, ...]  # the spans of sparse terms that are then given a length of 1 in each row

    def apply(self, rows: Rows) -> Rows:
        dense = built("Scaling", rows.dense.shape, lambda piece: (rows.dense[piece] - self.centre) / self.spread)
        return Rows(dense, self._sparse(rows.sparse) if self.texts or (self.factors != 1).any() else rows.sparse)

    def _sparse(self, sparse: Sparse) -> Sparse:
        values = sparse.values * self.factors[sparse.columns]
        for span in self.texts:
            is_all = span == slice(0, sparse.width)
            is_own = True if is_all else (span.start <= sparse.columns) & (sparse.columns < span.stop)
            lengths = np.sqrt(sparse.row_sums(np.square(values, where=is_own, out=np.zeros(len(values)))))
            np.divide(values, np.repeat(lengths.clip(1e-150), sparse.sizes), where=is_own, out=values)
        return sparse._replace(values=values)

    def undo(self, weights: Floats) -> Floats:
        """Turn vectors for scaled terms into those for the terms themselves. Text stays as it is scaled."""
        first_sparse, factors = len(self.centre), self.factors.copy()
        for span in self.texts:
            factors[span] = 1
        slopes, bias = weights[..., :first_sparse] / self.spread, weights[..., -1:]
        shift = slopes * self.centre
        own_bias = bias - shift.sum(axis=-1, keepdims=True)
        own_bias[np.abs(own_bias) <= 1e-14 * np.abs(shift).sum(axis=-1, keepdims=True)] = 0  # only rounding
        return np.concatenate([slopes, weights[..., first_sparse:-1] * factors, own_bias], axis=-1)

    def redo(self, planes: Floats) -> Floats:
        """Turn vectors for the terms themselves into those for scaled terms."""
        first_sparse, units = len(self.centre), self.undo(np.ones(planes.shape[1]))
        bias = planes[:, -1] + planes[:, :first_sparse] @ self.centre
        sparse = planes[:, first_sparse:-1] / units[first_sparse:-1]
        return np.column_stack([planes[:, :first_sparse] * self.spread, sparse, bias])


def text_spans(encoder: Encoder) -> tuple[slice, ...]:
    return tuple(span for at, span in encoder.spans.items() if encoder.sparse[at].has_unit_length)


def standardising(rows: Rows, encoder: Encoder, centred: bool) -> Scaling:
    """Learn a scaling from training rows. A number that never varies becomes 0."""
    x, sparse, (least, most) = rows.dense, rows.sparse, extent(rows.dense)
    varies = most - least > 1e-150  # below this its square is lost
    centre = np.where(varies, np.einsum("ij->j", x) / len(x), least) if centred else np.zeros(len(least))
    offsets = (x[piece] - centre for piece in pieces(*x.shape))
    squares = sum(np.einsum("ij,ij->j", each, each) for each in offsets)
    spread = np.where(varies, np.sqrt(squares / len(x)), 1.0)
    factors = np.ones(sparse.width)
    if not encoder.is_drawable:
        shares, largest = np.bincount(sparse.columns, minlength=sparse.width) / len(x), np.zeros(sparse.width)
        np.maximum.at(largest, sparse.columns, np.abs(sparse.values))
        for at, span in encoder.spans.items():
            factors[span] = encoder.sparse[at].scales(shares[span], largest[span])
    return Scaling(centre, spread, factors, text_spans(encoder))


def clip_limits(numbers: Floats) -> tuple[Floats, Floats]:
    """Return each column's 5th and 95th percentiles, widened by twice their distance.

    Where the two are equal, as in a rare flag, there is no limit.
    """
    ordered = np.sort(numbers[:: len(numbers) // _MOST_ROWS_FOR_PERCENTILES + 1], axis=0)
    tail = -(-len(ordered) // 20) if len(ordered) >= 10 else 0
    low, high = ordered[tail], ordered[-1 - tail]
    room = np.where(high > low, 2 * (high - low), np.inf)
    return low - room, high + room


def clipped(data: Dataset) -> Dataset:
    """Return the dataset with its far outliers pulled in, or itself if it has none."""
    numbers = data.rows.dense
    (low, high), (least, most) = clip_limits(numbers), extent(numbers)
    if (low <= least).all() and (most <= high).all():
        return data
    rows = data.rows._replace(dense=numbers.clip(low, high))
    encoder = replace(data.schema.encoder, seen=rows.dense)
    return replace(data, schema=data.schema._replace(encoder=encoder), rows=rows)


class Inputs(NamedTuple):
    scaling: Scaling | None = None
    denominator: int = 1  # what unscaled rows are multiplied by, to make them whole
    layer: Support | Forest | None = None  # without one, the model is straight

    @property
    def one(self) -> int:
        """Return the input that the bias multiplies."""
        return self.layer.one if isinstance(self.layer, Support) else self.denominator

    def of(self, rows: Rows) -> Rows:
        if self.scaling:
            rows = self.scaling.apply(rows)
        elif (one := self.denominator) != 1:
            x, sparse = rows.dense, rows.sparse._replace(values=exact.in_units(rows.sparse.values, one))
            dense = built("Preparing rows", x.shape, lambda piece: exact.in_units(x[piece], one))
            rows = Rows(dense, sparse, one=float(one))
        return self.layer.of(rows) if self.layer else rows

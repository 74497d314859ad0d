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

_MOST_ROWS_FOR_PERCENTILES = 2000


class Scaling(NamedTuple):
    """Each dense term loses its `centre`, and every term is divided by its `spread`."""

    centre: Floats
    spread: Floats
    texts: tuple[slice, ...]  # the spans of sparse terms that are then given a length of 1 in each row

    @property
    def centres(self) -> Floats:
        """Return the centre of every term, which for a sparse one is 0."""
        return np.pad(self.centre, (0, len(self.spread) - len(self.centre)))

    def apply(self, rows: Rows) -> Rows:
        spread, of_sparse = np.split(self.spread, [len(self.centre)])
        dense = built("Scaling", rows.dense.shape, lambda piece: (rows.dense[piece] - self.centre) / spread)
        if not self.texts and (of_sparse == 1).all():
            return Rows(dense, rows.sparse)
        sparse = rows.sparse._replace(values=rows.sparse.values / of_sparse[rows.sparse.columns])
        for span in self.texts:
            _to_unit_length(sparse, span)
        return Rows(dense, sparse)

    def of_text_alone(self) -> "Scaling":
        """Return the scaling of a straight model's own terms: text is weighed, and the rest is as given."""
        spread = np.ones(len(self.spread))
        for span in self.texts:
            spread[len(self.centre) :][span] = self.spread[len(self.centre) :][span]
        return Scaling(np.zeros(len(self.centre)), spread, self.texts)

    def to_own_terms(self, weights: Floats) -> Floats:
        """Turn vectors for scaled terms into those for the model's own terms."""
        slopes = weights[..., :-1] / self._units
        shift = slopes[..., : len(self.centre)] * self.centre
        bias = weights[..., -1:] - shift.sum(axis=-1, keepdims=True)
        bias[np.abs(bias) <= 1e-14 * np.abs(shift).sum(axis=-1, keepdims=True)] = 0  # it is only rounding
        return np.concatenate([slopes, bias], axis=-1)

    def to_scaled_terms(self, planes: Floats) -> Floats:
        """Turn vectors for the model's own terms into those for scaled terms."""
        bias = planes[:, -1] + planes[:, : len(self.centre)] @ self.centre
        return np.column_stack([planes[:, :-1] * self._units, bias])

    @property
    def _units(self) -> Floats:
        return self.spread / self.of_text_alone().spread


def _to_unit_length(sparse: Sparse, span: slice) -> None:
    is_own = span == slice(0, sparse.width) or (span.start <= sparse.columns) & (sparse.columns < span.stop)
    squares = np.square(sparse.values, where=is_own, out=np.zeros(len(sparse.values)))
    lengths = np.sqrt(sparse.row_sums(squares)).clip(1e-150)
    np.divide(sparse.values, lengths.repeat(sparse.sizes), where=is_own, out=sparse.values)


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
    if len(encoder.categories) < len(encoder.sparse):  # a category stays 0 or 1
        counts, largest = np.bincount(sparse.columns, minlength=sparse.width), np.zeros(sparse.width)
        np.maximum.at(largest, sparse.columns, np.abs(sparse.values))
        for at, span in encoder.spans.items():
            factors[span] = encoder.sparse[at].scales(counts[span], largest[span], len(x))
    with np.errstate(divide="ignore"):
        return Scaling(centre, np.append(spread, 1 / factors), text_spans(encoder))


def clip_limits(numbers: Floats) -> tuple[Floats, Floats]:
    """Return each column's 5th and 95th percentiles, widened by twice their distance.

    Where the two are equal, as in a rare flag, there is no limit.
    """
    ordered = np.sort(numbers[:: len(numbers) // _MOST_ROWS_FOR_PERCENTILES + 1].T.copy()).T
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

"""Rows of terms, as the rule sees them: a dense block and a sparse block, either of which may be empty."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, length_bound, product

Which: TypeAlias = slice | Ints  # some of the rows


class Sparse(NamedTuple):
    """A matrix of mostly zeros, in compressed sparse row form.

    Row i has `values[starts[i]:starts[i + 1]]`, in the columns that `columns` lists at the same places.
    """

    starts: Ints
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of(cls, sizes: Any, columns: Any, values: Any, width: int) -> "Sparse":
        """Make one from each row's number of filled cells, and the columns and values of them all."""
        starts = np.zeros(len(sizes) + 1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        return cls(starts, np.asarray(columns, np.uint32), np.asarray(values, float), width)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @property
    def row_numbers(self) -> Ints:
        """Return the row of each filled cell."""
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    def row_sums(self, cells: Floats) -> Floats:
        """Add up, for each row, a number that is given for each filled cell."""
        sums, is_filled = np.zeros(len(self.starts) - 1), self.sizes > 0
        sums[is_filled] = np.add.reduceat(cells, self.starts[:-1][is_filled])
        return sums

    def take(self, rows: Which) -> "Sparse":
        firsts, ends = self.starts[:-1][rows], self.starts[1:][rows]
        is_stretch = isinstance(rows, slice) and rows.step is None and len(firsts)
        cells = slice(firsts[0], ends[-1]) if is_stretch else stretches(firsts, ends - firsts)
        return Sparse.of(ends - firsts, self.columns[cells], self.values[cells], self.width)

    def to_dense(self) -> Floats:
        dense = np.zeros((len(self.starts) - 1, self.width))
        dense[self.row_numbers, self.columns] = self.values
        return dense


NO_SPARSE = Sparse.of([], [], [], 0)
_NO_LEAVES = np.empty((0, 0), np.uint16)


def stretches(firsts: Ints, sizes: Ints) -> Ints:
    """List the places in each of several stretches in turn.

    >>> stretches(np.array([10, 4]), np.array([2, 3])).tolist()
    [10, 11, 4, 5, 6]
    """
    places = np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places


def stacked(blocks: Sequence[Sparse]) -> Sparse:
    """Put blocks of one width under each other."""
    sizes, columns, values = zip(*((each.sizes, each.columns, each.values) for each in blocks), strict=True)
    return Sparse.of(np.concatenate(sizes), np.concatenate(columns), np.concatenate(values), blocks[0].width)


def side_by_side(blocks: Sequence[Sparse]) -> Sparse:
    """Put blocks of the same rows beside each other."""
    if len(blocks) < 2:
        return blocks[0] if blocks else NO_SPARSE
    if all(len(block.values) == len(block.starts) - 1 and block.sizes.all() for block in blocks):
        # Each has one cell in each row, as categories do, and that is far faster.
        offsets = np.cumsum([0, *(block.width for block in blocks)], dtype=np.uint32)
        columns = np.stack([block.columns for block in blocks], axis=1)
        columns += offsets[:-1]
        values = np.stack([block.values for block in blocks], axis=1)
        return Sparse(blocks[0].starts * len(blocks), columns.ravel(), values.ravel(), int(offsets[-1]))
    starts = np.sum([block.starts for block in blocks], axis=0)
    columns, values = np.empty(starts[-1], np.uint32), np.empty(starts[-1])
    next_free, width = starts[:-1].copy(), 0
    for block in blocks:
        sizes = block.sizes
        places = stretches(next_free, sizes)
        columns[places], values[places] = block.columns + width, block.values
        next_free, width = next_free + sizes, width + block.width
    return Sparse(starts, columns, values, width)


class Rows(NamedTuple):
    """Each row's terms are its dense ones, then its sparse ones, then any leaves of a layer of trees."""

    dense: Floats
    sparse: Sparse = NO_SPARSE
    leaves: Ints = _NO_LEAVES  # for each row and tree, the leaf that is on
    leaf_count: int = 0
    leaf_value: float = 0.0
    one: float = 1.0  # the input that the bias multiplies

    @property
    def height(self) -> int:
        return len(self.dense)

    @property
    def width(self) -> int:
        return int(self.dense.shape[1]) + self.sparse.width + self.leaf_count

    @property
    def cells(self) -> int:
        """Return how many cells are stored, which is what the work on these rows costs."""
        return int(self.dense.size + len(self.sparse.values) + self.leaves.size)

    def take(self, rows: Which) -> "Rows":
        return self._replace(
            dense=self.dense[rows] if isinstance(rows, slice) else self.dense.take(rows, 0),
            sparse=self.sparse.take(rows) if self.sparse.width else NO_SPARSE,
            leaves=self.leaves[rows] if self.leaf_count else _NO_LEAVES,
        )

    def to_dense(self) -> Floats:
        """Return the dense and the sparse terms as one array."""
        return np.hstack([self.dense, self.sparse.to_dense()]) if self.sparse.width else self.dense

    def __matmul__(self, weights: Floats) -> Floats:
        """Multiply every row by a vector of weights, or by a matrix with a column for each vector."""
        if weights.ndim == 1:
            return (self @ weights[:, None])[:, 0]
        first_sparse, sparse = self.dense.shape[1], self.sparse
        products = product(self.dense, weights[:first_sparse])
        for total, vector in zip(products.T, weights[first_sparse:].T, strict=True):
            if sparse.width:
                total += sparse.row_sums(vector[sparse.columns] * sparse.values)
            if self.leaf_count:
                total += vector[sparse.width :][self.leaves].sum(axis=1) * self.leaf_value
        return products

    def mean_square(self) -> float:
        """Return the mean squared length of a row, with its input for the bias."""
        squares = np.einsum("ij,ij->", self.dense, self.dense) + np.square(self.sparse.values).sum()
        return float(squares / self.height + self.leaves.shape[1] * self.leaf_value**2 + self.one**2)

    def length_bound(self, of_dense: float | None = None) -> float:
        """Return a length that no row exceeds. That of the dense block may be known already."""
        of_sparse = np.abs(self.sparse.values).max(initial=0) * math.sqrt(self.sparse.sizes.max(initial=0))
        of_leaves = self.leaf_value * math.sqrt(self.leaves.shape[1])
        return math.hypot(of_dense or length_bound(self.dense), of_sparse, of_leaves, self.one)

"""What the rule works on, and its two operations on a row, in plain arrays and loops that compile.

Weights are an array with a vector for each class, or just one for two classes. A vector holds w, then in the
dual form alpha·y for each row, and last the bias. All are counted in the whole units that `exact` chooses.
"""

from typing import Any, NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.rows import Rows

BIAS = -1  # its place in a vector
NONE = -1  # no row, or no class
BEST_RIVAL, ALL_RIVALS, ONE_VS_REST = range(3)  # who loses a row on a mistake among many classes


class Noise(NamedTuple):
    """How far a weight, or a value in a row, that is not a whole number may be from the one on paper."""

    weight: float = 0.0
    value: float = 0.0

    def summed(self, steps: int) -> "Noise":
        """Return the noise in the sum of the weights of so many steps."""
        return Noise(self.weight * steps, self.value)


class Gram(NamedTuple):
    """The kernel of each row that has updated so far with every row.

    With a kernel, w is known only by its product with each row, so a vector holds those products. The task's
    rows are then the identity matrix, which looks one up, and an update adds a line of `products`.
    """

    products: Floats = np.empty((0, 0))
    lines: Ints = np.empty(0, np.int64)  # each row's line of `products`, or NONE if it is not worked out yet
    first_duplicate: Ints = np.empty(0, np.int64)  # for each row, the first that is the same point
    net_alpha: Floats = np.empty(0)  # room for a number for each row


class Task(NamedTuple):
    rows: Rows
    labels: Ints  # classes from 0; of two, 1 is the positive one
    bias_input: float  # what an update adds to the bias: `rows.one`, or 0 if the bias is fixed
    margin: float  # counted like a bias, so it is multiplied by `rows.one` too
    tie: int  # equal scores go to the last class (1), the first (-1), or the first but are a mistake (0)
    multiclass: int
    scores: Floats  # room for each class's score
    to_update: Ints  # room to list the vectors that a row calls on to update
    noise: Noise
    error_bound: float = 0.0  # rounding cannot have moved a score by more than this
    first_alpha: int = NONE  # where alpha starts in a vector, in the dual form
    gram: Gram = Gram()


def class_of(task: Task, row: int) -> int:
    return int(task.labels[row]) + 0  # which widens it, or numba would compile what it calls for two types


def dot(w: Floats, rows: Rows, row: int | None) -> Any:
    """Return w·x for one row or, given None, for every row at once. Compiled, it is just `dot_row`."""
    return rows @ w if row is None else dot_row(w, rows, row)


def dot_row(w: Floats, rows: Rows, row: int) -> float:
    total, x, sparse = 0.0, rows.dense[row], rows.sparse
    for term in range(len(x)):
        total += w[term] * x[term]
    if sparse.width:
        rest = w[len(x) :]
        for cell in range(sparse.starts[row], sparse.starts[row + 1]):
            total += rest[sparse.columns[cell]] * sparse.values[cell]
    if rows.leaf_count:
        rest, leaves, of_leaves = w[len(x) + sparse.width :], rows.leaves[row], 0.0
        for tree in range(len(leaves)):
            of_leaves += rest[leaves[tree]]
        total += of_leaves * rows.leaf_value
    return total


def add(task: Task, w: Floats, row: int, amount: float) -> None:
    """Add a multiple of a row to w."""
    rows, sparse, has_kernel = task.rows, task.rows.sparse, len(task.gram.lines) > 0
    x = task.gram.products[task.gram.lines[row]] if has_kernel else rows.dense[row]
    for term in range(len(x)):
        w[term] += amount * x[term]
    if sparse.width and not has_kernel:
        rest = w[len(x) :]
        for cell in range(sparse.starts[row], sparse.starts[row + 1]):
            rest[sparse.columns[cell]] += amount * sparse.values[cell]
    if rows.leaf_count:
        rest, leaves = w[len(x) + sparse.width :], rows.leaves[row]
        for tree in range(len(leaves)):
            rest[leaves[tree]] += amount * rows.leaf_value
    if task.first_alpha != NONE:
        w[task.first_alpha + row] += amount

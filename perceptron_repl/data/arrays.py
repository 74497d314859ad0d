"""Array types, and working through a large array a piece at a time."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from perceptron_repl import progress

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def pieces(rows: int, width: int, cells: int = 1 << 15) -> list[slice]:
    """Cut the rows into slices of about so many cells, which stay in the processor's cache."""
    size = max(1, cells // max(1, width))
    return [slice(first, first + size) for first in range(0, rows, size)]


def built(job: str, shape: tuple[int, ...], part: Callable[[slice], Floats]) -> Floats:
    """Fill an array a piece at a time: one large copy would be deaf to Ctrl-C for a second or more."""
    whole = np.empty(shape)
    for piece in progress.each(job, pieces(*shape)):
        whole[piece] = part(piece)
    return whole


def _long_rows(x: Floats) -> tuple[Floats, Floats]:
    """Lay rows end to end, as NumPy is slow along short ones. The rows that are left over come second."""
    joined = max(512 // max(x.shape[1], 1), 1)
    count = len(x) // joined
    return x[: count * joined].reshape(count, joined * x.shape[1]), x[count * joined :]


def length_bound(x: Floats) -> float:
    """Return a length that no row of `x` exceeds, from one fast pass. It is NaN if any value is."""
    with np.errstate(over="ignore"):
        return math.sqrt(np.max([np.vecdot(part, part).max(initial=0) for part in _long_rows(x)]))


def extent(x: Floats) -> tuple[Floats, Floats]:
    """Return each column's least and greatest value."""
    body, rest = _long_rows(x)
    if body.size:
        x = np.vstack(
            [rest, *(ends.reshape(-1, x.shape[1]) for ends in (body.min(axis=0), body.max(axis=0)))]
        )
    return x.min(axis=0), x.max(axis=0)


def product(rows: Floats, columns: Floats) -> Floats:
    """Multiply matrices. For a vector, BLAS would wake its threads, which on a busy machine is far slower."""
    is_vector = len(rows) == 1 or columns.shape[1] == 1
    return np.asarray(np.einsum("ij,jk->ik", rows, columns) if is_vector else rows @ columns)


def median(values: Floats) -> float:
    """Return the median. `np.median` takes longer to import what it needs than a short session takes."""
    middle = len(values) // 2
    halves = np.partition(values, middle)
    return float(halves[middle] if len(values) % 2 else (halves[:middle].max() + halves[middle]) / 2)


def run_starts(ordered: Ints) -> Mask:
    """Mark the first of each run of equal values."""
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first

"""Array types, and working through a large array a piece at a time."""

import math
from collections.abc import Callable
from functools import reduce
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


def length_bound(x: Floats) -> float:
    """Return a length that no row of `x` exceeds, from one fast pass. It is NaN if any value is."""
    parts = pieces(len(x), x.shape[1], max(1 << 16, x.shape[1] << 8))
    return math.sqrt(reduce(np.maximum, (np.vdot(x[piece], x[piece]) for piece in parts), 0.0))


def extent(x: Floats) -> tuple[Floats, Floats]:
    """Return each column's least and greatest value."""
    if not 0 < x.shape[1] <= 8:
        return x.min(axis=0), x.max(axis=0)
    least, most = np.array([(column.min(), column.max()) for column in x.T]).T  # faster on narrow data
    return least, most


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

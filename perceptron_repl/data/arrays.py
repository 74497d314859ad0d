"""Array types, and keeping arrays friendly to the processor's cache."""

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
    size = max(1, cells // max(1, width))
    return [slice(first, first + size) for first in range(0, rows, size)]


def built(job: str, shape: tuple[int, ...], part: Callable[[slice], Floats]) -> Floats:
    """An array made a piece at a time: one large copy would be deaf to Ctrl-C for a second or more."""
    whole = np.empty(shape)
    for piece in progress.each(job, pieces(*shape)):
        whole[piece] = part(piece)
    return whole


def longest_row(x: Floats) -> float:
    """At least the length of the longest, from one fast pass. NaN if any value is."""
    parts = pieces(len(x), x.shape[1], max(1 << 16, x.shape[1] << 8))
    return math.sqrt(reduce(np.maximum, (np.vdot(x[piece], x[piece]) for piece in parts)))

"""Array types, and cutting big arrays into pieces that fit the processor's cache."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def pieces(rows: int, width: int, cells: int = 1 << 15) -> list[slice]:
    size = max(1, cells // max(1, width))
    return [slice(first, first + size) for first in range(0, rows, size)]

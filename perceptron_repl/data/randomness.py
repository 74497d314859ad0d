"""Random numbers that are the same for a seed on every machine.

NumPy promises stable raw bits from PCG64, but not stable results from `Generator`'s methods.
"""

import os

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints

# One seed serves several purposes, each with a stream of its own.
ORDER, POINTS, FOLDS, START, TREES = range(5)


def seed_or_fresh(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) % 100_000 if seed is None else seed


def draws(seed: int, stream: int, first: int, count: int) -> Ints:
    """Return a stretch of the stream's endless sequence of 32-bit numbers."""
    source = np.random.PCG64([stream, seed])
    pairs, odd = divmod(first, 2)
    source.advance(pairs)
    return source.random_raw(count // 2 + 1).astype("<u8", copy=False).view("<u4")[odd : odd + count]


class Rng:
    """A source of successive random arrays."""

    def __init__(self, seed: int, stream: int) -> None:
        self._source = np.random.PCG64([stream, seed])

    def uniform(self, *shape: int) -> Floats:
        """Draw numbers from 0 up to, but never, 1."""
        return np.asarray((self._source.random_raw(shape) >> np.uint64(11)) * 2.0**-53)

    def below(self, end: int, count: int) -> Ints:
        return (self.uniform(count) * end).astype(np.intp)

    def normal(self, *shape: int) -> Floats:
        radius = np.sqrt(-2 * np.log1p(-self.uniform(*shape)))
        return np.asarray(radius * np.cos(2 * np.pi * self.uniform(*shape)))

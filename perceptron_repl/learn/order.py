"""Which row each step visits: a pure function of the seed and the step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.randomness import ORDER, draws
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import rule
from perceptron_repl.learn.engine import Loop


def _bits(rows: int, seed: int, first: int, count: int) -> Ints:
    return draws(seed, ORDER, first, count)


@Loop
def _scale_to_rows(bits: Ints, rows: int) -> None:
    for turn in range(len(bits)):
        bits[turn] = bits[turn] * rows >> 32


def _random(rows: int, seed: int, first: int, count: int) -> Ints:
    visits = _bits(rows, seed, first, count)
    _scale_to_rows(visits, rows)
    return visits


def _repeated(pattern: Ints, count: int) -> Ints:
    return np.tile(pattern, count // len(pattern))


def _cyclic(rows: int, seed: int, first: int, count: int) -> Ints:
    return _repeated(np.arange(rows, dtype=np.uint32), count)


@Loop
def _shuffle(bits: Ints, rows: int) -> None:
    """Turn each epoch's random bits into an order of the rows, by Fisher and Yates."""
    for epoch in range(0, len(bits), rows):
        for row in range(rows):
            place = epoch + (bits[epoch + row] * (row + 1) >> 32)
            bits[epoch + row] = bits[place]
            bits[place] = row


def _shuffled(rows: int, seed: int, first: int, count: int) -> Ints:
    visits = _bits(rows, seed, first, count)
    _shuffle(visits, rows)
    return visits


class Order(NamedTuple):
    visits: Callable[[int, int, int, int], Ints]  # for `count` steps after the `first`
    by_epoch: bool = False  # whether it must be asked for whole epochs
    repeats: bool = False  # whether every epoch is the same
    pick: int = rule.AS_GIVEN


ORDERS = {
    "random": Order(_random),
    "cyclic": Order(_cyclic, by_epoch=True, repeats=True),
    "shuffled": Order(_shuffled, by_epoch=True),
    "first-mistake": Order(_bits, pick=rule.FIRST_MISTAKE),
    "random-mistake": Order(_bits, pick=rule.RANDOM_MISTAKE),
}


class Schedule:
    """One run's visits, made a stretch at a time."""

    def __init__(self, order: str | tuple[int, ...], rows: int, seed: int) -> None:
        if isinstance(order, str):
            self.order = ORDERS[order]
            self._period = rows if self.order.by_epoch else 1
        elif max(order) > rows:
            raise PerceptronError(f"--order names row {max(order)}, but rows go from 1 to {rows}.")
        else:
            listed = np.array(order, np.uint32) - 1
            self.order = Order(lambda rows, seed, first, count: _repeated(listed, count), repeats=True)
            self._period = len(listed)
        self._rows, self._seed = rows, seed
        self._stretch: tuple[int, Ints] = (0, np.empty(0, np.uint32))

    def after(self, step: int, most: int) -> Ints:
        """The visits that follow `step`: at least one, and at most `most`."""
        first, visits = self._stretch
        if self.order.repeats and len(visits) >= most:  # the last stretch will serve again
            first = step - step % self._period
        if not first <= step < first + len(visits):
            first = step - step % self._period
            count = step + most - first
            visits = self.order.visits(self._rows, self._seed, first, count + -count % self._period)
            self._stretch = first, visits
        return visits[step - first :][:most]

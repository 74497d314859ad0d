"""Which row each step visits: a pure function of the seed and the step."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.randomness import ORDER, draws
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import compile, loop


class Sampler:
    """It holds the rows to draw from, and the seed."""

    def __init__(self, labels: Ints, seed: int) -> None:
        self.labels, self.rows, self.seed = labels, len(labels), seed

    def bits(self, first: int, count: int) -> Ints:
        return draws(self.seed, ORDER, first, count)

    @cached_property
    def by_class(self) -> tuple[Ints, Ints, Ints]:
        """Return the rows sorted by class, and the start and the size of each class that has rows."""
        sizes = np.bincount(self.labels)
        sizes = sizes[sizes > 0]
        return self.labels.argsort(kind="stable").astype(np.uint32), sizes.cumsum() - sizes, sizes


def scale_to_rows(bits: Ints, rows: int) -> None:
    """Turn random bits into row numbers."""
    for turn in range(len(bits)):
        bits[turn] = int(bits[turn]) * rows >> 32


_scale_to_rows = compile.Loop(scale_to_rows, is_minor=True)


def _random(sampler: Sampler, first: int, count: int) -> Ints:
    visits = sampler.bits(first, count)
    _scale_to_rows.expect(count)
    _scale_to_rows(visits, sampler.rows)
    return visits


def _cyclic(sampler: Sampler, first: int, count: int) -> Ints:
    return np.tile(np.arange(sampler.rows, dtype=np.uint32), count // sampler.rows)


def shuffle(bits: Ints, rows: int) -> None:
    """Turn each epoch's random bits into an order of the rows, by Fisher and Yates."""
    for epoch in range(0, len(bits), rows):
        for row in range(rows):
            place = epoch + (int(bits[epoch + row]) * (row + 1) >> 32)
            bits[epoch + row] = bits[place]
            bits[place] = row


_shuffle = compile.Loop(shuffle, is_minor=True)


def _shuffled(sampler: Sampler, first: int, count: int) -> Ints:
    visits = sampler.bits(first, count)
    _shuffle.expect(2 * count)
    _shuffle(visits, sampler.rows)
    return visits


def _shuffled_once(sampler: Sampler, first: int, count: int) -> Ints:
    return np.tile(_shuffled(sampler, 0, sampler.rows), count // sampler.rows)


def _balanced(sampler: Sampler, first: int, count: int) -> Ints:
    """Draw a random class, and then a random row of it."""
    rows, starts, sizes = sampler.by_class
    bits = sampler.bits(2 * first, 2 * count).astype(np.int64)
    classes = bits[::2] * len(sizes) >> 32
    visits: Ints = rows[starts[classes] + (bits[1::2] * sizes[classes] >> 32)]
    return visits


class Order(NamedTuple):
    visits: Callable[[Sampler, int, int], Ints]  # for `count` steps after the `first`
    is_random: bool = True
    by_epoch: bool = False  # whether it must be asked for whole epochs
    repeats: bool = False  # whether every epoch is the same
    pick: int = loop.AS_GIVEN


ORDERS = {
    "random": Order(_random),
    "cyclic": Order(_cyclic, is_random=False, by_epoch=True, repeats=True),
    "shuffled": Order(_shuffled, by_epoch=True),
    "shuffled-once": Order(_shuffled_once, by_epoch=True, repeats=True),
    "balanced": Order(_balanced),
    "first-mistake": Order(Sampler.bits, is_random=False, repeats=True, pick=loop.FIRST_MISTAKE),
    "random-mistake": Order(Sampler.bits, pick=loop.RANDOM_MISTAKE),
}


class Schedule:
    """One run's visits, made a stretch at a time."""

    def __init__(self, order: str | tuple[int, ...], labels: Ints, seed: int) -> None:
        rows = len(labels)
        if isinstance(order, str):
            self.order = ORDERS[order]
            self.period = rows if self.order.by_epoch else 1
        elif max(order) > rows:
            raise PerceptronError(f"--order names row {max(order)}, but rows go from 1 to {rows}.")
        else:
            listed = np.array(order, np.uint32) - 1
            self.order = Order(
                lambda _, first, count: np.tile(listed, count // len(listed)), False, repeats=True
            )
            self.period = len(listed)
        self.free_steps = 1 << 17 if order == "cyclic" else 0
        self._sampler = Sampler(labels, seed)
        self._stretch: tuple[int, Ints] = (0, np.empty(0, np.uint32))

    def after(self, step: int, most: int) -> Ints:
        """Return the visits that follow `step`: at least one, and at most `most`."""
        first, visits = self._stretch
        if self.order.repeats and len(visits) >= most:  # the last stretch will serve again
            first = step - step % self.period
        if not first <= step < first + len(visits):
            first = step - step % self.period
            count = step + most - first
            visits = self.order.visits(self._sampler, first, count + -count % self.period)
            self._stretch = first, visits
        return visits[step - first :][:most]

"""Counting in units that make whole numbers of the data, so that a run is the one on paper.

In floats, 0.1 + 0.2 - 0.3 is not 0. Counted in tenths it is. So the rows are multiplied by their common
denominator, and the weights are counted in a unit that the start and every update are multiples of.
"""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.numerals import ratio, to_fraction
from perceptron_repl.learn.ties import EXACT

_ROOM_TO_ADD = 512  # weights stay exact until they are this many times a usual value
_MOST_MISFITS = 3  # with more values than this that fit no grid, the data is full-precision
_LARGEST_POWER_OF_TEN = 10**22  # that a float holds exactly


def usual_size(values: Floats) -> float:
    """Of those that are not 0, from a sample. An outlier does not move it."""
    flat = values.reshape(-1)
    sizes = sorted(abs(value) for value in flat[:: len(flat) // 61 + 1].tolist() if value)
    return float(sizes[(len(sizes) - 1) // 2]) if sizes else 1.0


def common_denominator(values: Floats) -> tuple[int, bool]:
    """And whether it makes all of them whole: a few very long decimals are left as they are."""
    flat = values.reshape(-1)
    if len(first := set(flat[: _MOST_MISFITS + 1].tolist())) > _MOST_MISFITS and {*map(ratio, first)} == {
        None
    }:
        return 1, False
    most = min(EXACT / _ROOM_TO_ADD / usual_size(flat), _LARGEST_POWER_OF_TEN)
    denominator, misfits = 1, set()
    for piece in pieces(len(flat), 1):
        left = flat[piece]
        while len(left := left[np.rint(left * denominator) / denominator != left]):
            value = float(left[0])
            wider = math.lcm(denominator, fraction.denominator) if (fraction := ratio(value)) else math.inf
            if denominator < wider <= most:
                denominator = int(wider)
            else:
                misfits.add(abs(value))
                left = left[left != value]
            if len(misfits) > _MOST_MISFITS:
                return 1, False
    return denominator, not misfits


def in_units(values: Floats, denominator: int) -> Floats:
    """Whole numbers, for the values that lie on the grid."""
    if denominator == 1:
        return values
    scaled = values * float(denominator)
    whole = np.rint(scaled)
    return np.where(whole / float(denominator) == values, whole, scaled)


@lru_cache(maxsize=16)
def weight_unit(rate: float, denominator: int, multiples: tuple[float, ...]) -> tuple[Fraction, int]:
    """What a weight of 1 is worth, and the rate in that unit. `multiples` become whole in it too."""
    unit = to_fraction(rate) / denominator
    parts = 1
    for value in multiples:
        parts = math.lcm(parts, (to_fraction(value) / unit).denominator)
        if parts * denominator > EXACT / _ROOM_TO_ADD:  # numbers so fine are left as they are
            return unit, 1
    return unit / parts, parts


def times(values: Floats, factor: Fraction) -> Floats:
    """Rounded once: three times 0.1 is not 0.3, but three tenths is."""
    top, bottom = factor.numerator, factor.denominator
    if max(top, bottom) > _LARGEST_POWER_OF_TEN:
        return values * float(factor) + 0.0
    return values * float(top) / float(bottom) + 0.0  # never -0

"""Arithmetic that comes out as it does on paper, so that a tie is a tie.

In floats, 0.1 + 0.2 - 0.3 is not 0. Counted in tenths it is. So the rows are multiplied by their common
denominator, and the weights are counted in a unit that the start and every update are multiples of.

A score may still be rounded, in a way that depends on the order of adding, which a compiler may change. So
one that lies within `error_bound` of a tie is added up again, in one fixed order and with what rounding
loses carried along. For whole numbers that is exact. Any other number may itself be slightly off, and a
sum that lies within those errors is 0.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.numerals import ratio, to_fraction
from perceptron_repl.learn.task import BIAS, NONE, Noise, Task

LARGEST_WHOLE = 2.0**53  # floats hold every whole number below this
ROUNDING = 2.0**-52
SLACK = 2.0**-42  # the error allowed for, as a share of a number: a thousand roundings
_ROOM_TO_ADD = 512  # weights stay exact until they are this many times a usual value
_MOST_MISFITS = 3  # with more values than this that share no denominator, the data is full-precision
_LARGEST_POWER_OF_TEN = 10**22  # that a float holds exactly

Sum: TypeAlias = tuple[float, float, float]  # a total, what rounding lost from it, and how unsure it is


# Comparing scores. These are compiled with the rule.


def compare(task: Task, weights: Floats, row: int, own: int, rival: int, lead: float, margin: float) -> float:
    """Return `lead`, one vector's score less another's, less the margin: exactly 0 if it is so on paper."""
    beyond_margin = lead - margin * task.rows.one
    if abs(beyond_margin) < task.error_bound:
        return exact_lead(task, weights, row, own, rival, margin)
    return beyond_margin


def highest(task: Task, weights: Floats, row: int, excluded: int) -> int:
    """Return the class, other than the excluded one, with the highest of `task.scores`.

    It finds the top score and then who has it, which leaves the processor no branch to guess at.
    """
    top, best, contenders = -math.inf, 0, 0
    for vector in range(len(weights)):
        top = max(top, -math.inf if vector == excluded else task.scores[vector])
    for vector in range(len(weights)):
        is_near = int((top - task.scores[vector] <= task.error_bound) & (vector != excluded))
        best, contenders = best + vector * is_near, contenders + is_near
    return best if contenders == 1 else break_tie(task, weights, row, excluded, top)


def break_tie(task: Task, weights: Floats, row: int, excluded: int, top: float) -> int:
    """Choose among the classes whose scores are too near the top to tell apart."""
    best = NONE
    for vector in range(len(weights)):
        if vector != excluded and top - task.scores[vector] <= task.error_bound:
            lead = (
                exact_lead(task, weights, row, vector, best, 0.0) if best != NONE and task.error_bound else 0
            )
            if best == NONE or lead > 0 or (lead == 0 and task.tie > 0):
                best = vector
    return best


def exact_lead(task: Task, weights: Floats, row: int, own: int, rival: int, margin: float) -> float:
    """Add up the row's score by one vector, less that by another, less a margin. NONE has weights of 0."""
    total, noise, rows, gram = (0.0, 0.0, 0.0), task.noise, task.rows, task.gram
    if len(gram.lines):
        gram.net_alpha[:] = 0.0
        for other in range(len(gram.lines)):  # one point in two classes must cancel, whatever its kernel
            gram.net_alpha[gram.first_duplicate[other]] += difference(
                weights, own, rival, task.first_alpha + other
            )
        for other in range(len(gram.lines)):
            if gram.net_alpha[other]:
                total = plus_product(
                    total, gram.net_alpha[other], gram.products[gram.lines[other], row], noise
                )
    else:
        first, sparse = rows.dense.shape[1], rows.sparse
        for term in range(first):
            total = plus_product(total, difference(weights, own, rival, term), rows.dense[row, term], noise)
        if sparse.width:
            for cell in range(sparse.starts[row], sparse.starts[row + 1]):
                weight = difference(weights, own, rival, first + int(sparse.columns[cell]))
                total = plus_product(total, weight, sparse.values[cell], noise)
        for tree in range(rows.leaves.shape[1]):
            weight = difference(weights, own, rival, first + sparse.width + int(rows.leaves[row, tree]))
            total = plus_product(total, weight, rows.leaf_value, noise)
    total = plus_product(total, difference(weights, own, rival, BIAS), rows.one, noise)
    rounded, lost, unsure = plus_product(total, -margin, rows.one, noise)
    return rounded + lost if abs(rounded + lost) > unsure else 0.0


def difference(weights: Floats, own: int, rival: int, place: int) -> float:
    return float(
        (0.0 if own == NONE else weights[own, place]) - (0.0 if rival == NONE else weights[rival, place])
    )


def plus_product(so_far: Sum, weight: float, value: float, noise: Noise) -> Sum:
    """Add weight times value to a sum, keeping what both roundings lose, by Dekker's and Knuth's methods."""
    if not weight:
        return so_far
    (total, lost, unsure), value = so_far, float(value)
    (big, small), (high, low), product = halves(weight), halves(value), weight * value
    lost_in_product = ((big * high - product) + big * low + small * high) + small * low
    new_total = total + product
    taken = new_total - total
    lost_in_sum = (total - (new_total - taken)) + (product - taken)
    from_weight = uncertainty(weight, noise.weight) * abs(value)
    from_value = uncertainty(value, noise.value) * abs(weight)
    return new_total, lost + (lost_in_product + lost_in_sum), unsure + (from_weight + from_value)


def halves(value: float) -> tuple[float, float]:
    """Split a number into two parts so short that their products are exact."""
    spread = value * 134217729.0
    high = spread - (spread - value)
    return high, value - high


def uncertainty(value: float, noise: float) -> float:
    """Return how far a number may be from the one on paper. A whole number is exact."""
    return SLACK / 2 * abs(value) + noise if value % 1 or abs(value) >= LARGEST_WHOLE else 0.0


COMPILED = compare, highest, break_tie, exact_lead, difference, plus_product, halves, uncertainty


def error_bound(
    weights_length: float, row_length: float, terms: int, noise: Noise, whole: bool = False
) -> float:
    """Return how far a rounded lead can be from `exact_lead`, for weights and a row at most so long."""
    size = 2 * weights_length * row_length  # twice, as one class's score is taken from another's
    if whole and size < LARGEST_WHOLE:
        return 0.0
    slack = 0.0 if whole and max(2 * weights_length, row_length) < LARGEST_WHOLE else SLACK
    from_noise = math.sqrt(terms) * (noise.weight * row_length + 2 * noise.value * weights_length)
    return 2 * ((slack + (terms + 2) * ROUNDING) * size + from_noise) if size else 0.0


def longest_vector(weights: Floats) -> float:
    """Return a length that no vector of weights exceeds."""
    return max(float(weights.max()), -float(weights.min())) * math.sqrt(weights.shape[1])


# Choosing the units.


def usual_size(values: Floats) -> float:
    """Return the median size of a sample of the values that are not 0."""
    flat = values.reshape(-1)
    sizes = sorted(abs(value) for value in flat[:: len(flat) // 61 + 1].tolist() if value)
    return float(sizes[(len(sizes) - 1) // 2]) if sizes else 1.0


def common_denominator(*blocks: Floats) -> tuple[int, bool]:
    """Return the values' common denominator, and whether it fits them all: a few long decimals may not."""
    most = min(LARGEST_WHOLE / _ROOM_TO_ADD / usual_size(max(blocks, key=np.size)), _LARGEST_POWER_OF_TEN)
    denominator, misfits = 1, set()
    for flat in (block.reshape(-1) for block in blocks):
        for piece in [slice(8), *pieces(len(flat), 1)]:  # the first few values tell of full-precision data
            left = flat[piece]
            while len(left := left[np.rint(left * denominator) / denominator != left]):
                value = float(left[0])
                wider = (
                    math.lcm(denominator, fraction.denominator) if (fraction := ratio(value)) else math.inf
                )
                if denominator < wider <= most:
                    denominator = int(wider)
                else:
                    misfits.add(abs(value))
                    left = left[left != value]
                if len(misfits) > _MOST_MISFITS:
                    return 1, False
    return denominator, not misfits


def in_units(values: Floats, denominator: int) -> Floats:
    """Multiply values by their denominator, giving whole numbers for those that it fits."""
    scaled = values * float(denominator)
    whole = np.rint(scaled)
    return np.where(whole / float(denominator) == values, whole, scaled)


@lru_cache(maxsize=16)
def weight_unit(rate: float, denominator: int, multiples: tuple[float, ...]) -> tuple[Fraction, int]:
    """Return what a weight of 1 is worth, and the rate in that unit. `multiples` become whole in it too."""
    unit = to_fraction(rate) / denominator
    parts = 1
    for value in multiples:
        parts = math.lcm(parts, (to_fraction(value) / unit).denominator)
        if parts * denominator > LARGEST_WHOLE / _ROOM_TO_ADD:  # numbers so fine are left as they are
            return unit, 1
    return unit / parts, parts


def times(values: Floats, factor: Fraction) -> Floats:
    """Multiply with one rounding: three times 0.1 is not 0.3, but three tenths is."""
    top, bottom = factor.numerator, factor.denominator
    if max(top, bottom) > _LARGEST_POWER_OF_TEN:
        return values * float(factor) + 0.0
    return values * float(top) / float(bottom) + 0.0  # never -0


def in_own_units(weights: Floats, unit: Fraction, noise: Noise) -> Floats:
    """Turn counted weights into those on paper, where one that is only noise is 0."""
    return times(np.where(np.abs(weights) < min(noise.weight, 0.5), 0.0, weights), unit)

"""The one test for a tie: whether a sum of products is 0 on paper.

A quick sum depends on the order of adding, which a compiler may change. So it is trusted only when it is
further from 0 than `doubt`. A nearer one is added up again here, in one fixed order and with what rounding
loses carried along. For whole numbers that is exact. Any other number may itself be slightly off, and a
sum that lies within those errors is 0.
"""

import math
from typing import Any, TypeAlias

from perceptron_repl.data.arrays import Floats
from perceptron_repl.learn.task import Noise, Task

EXACT = 2.0**53  # floats hold every whole number below this
ROUNDING = 2.0**-52
SLACK = 2.0**-42  # the error allowed for, as a share of a number: a thousand roundings

Tally: TypeAlias = tuple[Any, Any, Any]  # a sum, what rounding lost from it, and how unsure its terms are
NOTHING: Tally = 0.0, 0.0, 0.0


def doubt(weights_length: float, row_length: float, terms: int, noise: Noise, whole: bool = False) -> float:
    """Beyond this, `settled` agrees with any quick sum, for weights and a row that are at most so long."""
    size = 2 * weights_length * row_length  # twice, as one class's score is taken from another's
    if whole and size < EXACT:
        return 0.0
    slack = 0.0 if whole and max(2 * weights_length, row_length) < EXACT else SLACK
    from_noise = math.sqrt(terms) * (noise.weight * row_length + 2 * noise.value * weights_length)
    return 2 * ((slack + (terms + 2) * ROUNDING) * size + from_noise) if size else 0.0


def halves(value: Any) -> tuple[Any, Any]:
    """Dekker's split into two parts so short that their products are exact."""
    spread = value * 134217729.0
    high = spread - (spread - value)
    return high, value - high


def is_rounded(value: Any) -> Any:
    return (value % 1 != 0) | (abs(value) >= EXACT)


def tallied(tally: Tally, weight: Any, value: Any, noise: Noise) -> Tally:
    """`tally` plus weight times value. Takes one row's numbers, or arrays of them."""
    total, lost, unsure = tally
    (big, small), (high, low), product = halves(weight), halves(value), weight * value
    lost_in_product = ((big * high - product) + big * low + small * high) + small * low
    new_total = total + product
    taken = new_total - total
    lost_in_sum = (total - (new_total - taken)) + (product - taken)
    from_weight = is_rounded(weight) * (SLACK / 2 * abs(weight) + noise.weight) * abs(value)
    from_value = is_rounded(value) * (SLACK / 2 * abs(value) + noise.value) * abs(weight)
    return new_total, lost + (lost_in_product + lost_in_sum), unsure + (from_weight + from_value)


def settled(tally: Tally) -> Any:
    total, lost, unsure = tally
    return (total + lost) * (abs(total + lost) > unsure) + 0.0


def weight_lead(weights: Floats, first: int, second: int, place: int) -> Any:
    """One class's weight less another's. A class of -1 has weights of 0."""
    if len(weights) == 1:
        return (first - second) * weights[0, place]
    return weights[first, place] - (weights[second, place] if second >= 0 else 0.0)


def gather_twins(task: Task, weights: Floats, first: int, second: int) -> None:
    """One point in two classes cancels exactly, however large and rounded its kernel is."""
    for row in range(task.width):
        task.net[row] = 0.0
        task.net[task.twins[row]] += weight_lead(weights, first, second, task.width + 1 + row)


def exact_lead(task: Task, weights: Floats, row: int, first: int, second: int, less: float) -> float:
    """The row's score for one class, less that for another, less a margin."""
    tally = NOTHING
    if task.curved:
        gather_twins(task, weights, first, second)
    for term in range(task.width):
        weight = task.net[term] if task.curved else weight_lead(weights, first, second, term)
        if weight:
            value = task.rows[task.slots[term], row] if task.curved else task.rows[row, term]
            tally = tallied(tally, weight, value, task.noise)
    tally = tallied(tally, weight_lead(weights, first, second, task.width), task.one, task.noise)
    return float(settled(tallied(tally, -less, task.one, task.noise) if less else tally))


def highest_rival(task: Task, weights: Floats, row: int) -> int:
    """The class with the highest of `task.scores`. It has no branch for the processor to guess at."""
    highest = -math.inf
    for other in range(len(weights)):
        highest = max(highest, task.scores[other])
    rival = contenders = 0
    for other in range(len(weights)):
        is_near = highest - task.scores[other] <= task.doubt
        rival, contenders = rival + other * is_near, contenders + is_near
    return rival if contenders == 1 else exact_rival(task, weights, row, highest)


def exact_rival(task: Task, weights: Floats, row: int, highest: float) -> int:
    rival = -1
    for other in range(len(weights)):
        if highest - task.scores[other] <= task.doubt:
            lead = exact_lead(task, weights, row, other, rival, 0.0) if rival >= 0 and task.doubt else 0.0
            if rival < 0 or lead > 0 or (lead == 0 and task.tie > 0):
                rival = other
    return rival

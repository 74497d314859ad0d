"""The perceptron rule: score a row and, on a mistake, add it to the weights.

    if y * (w·x + b) <= margin:
        w += rate * y * x
        b += rate * y

Many classes have a w and a b each. The row is then added to its own class and taken from the best rival.
"""

import math
from typing import Any

from perceptron_repl.data.arrays import Floats
from perceptron_repl.learn import ties
from perceptron_repl.learn.task import Task


def score(task: Task, weights: Floats, vector: int, row: int) -> float:
    total = weights[vector, task.width] * task.one  # the bias
    if task.curved:  # with a kernel, w is known only by its product with each row
        total += weights[vector, row]
    else:
        for term in range(task.width):
            total += weights[vector, term] * task.rows[row, term]
    return float(total)


def best_rival(task: Task, weights: Floats, row: int) -> tuple[int, float]:
    """The wrong class that scores highest, and the lead of the row's own class over it."""
    label = task.labels[row]
    if len(weights) == 1:  # two classes, 0 and 1, share one vector
        return 1 - label, (2 * label - 1) * score(task, weights, 0, row)
    for vector in range(len(weights)):
        task.scores[vector] = score(task, weights, vector, row)
    own, task.scores[label] = task.scores[label], -math.inf
    rival = ties.highest_rival(task, weights, row)
    return rival, own - task.scores[rival]


def is_mistake(beyond_margin: Any, label: Any, rival: Any, tie: int) -> Any:
    """Takes one row's numbers, or arrays of them."""
    loses_ties = tie * (label - rival) <= 0
    return (beyond_margin < 0) | ((beyond_margin == 0) & loses_ties)


def add(task: Task, weights: Floats, vector: int, row: int, y: float) -> None:
    source = task.slots[row] if task.curved else row
    for term in range(task.width):
        weights[vector, term] += task.rate * y * task.rows[source, term]
    weights[vector, task.width] += task.bias_rate * y
    if task.dual:
        weights[vector, task.width + 1 + row] += y  # alpha counts how often the row was added


def update(task: Task, weights: Floats, row: int, rival: int, times: float) -> None:
    label = task.labels[row]
    if len(weights) == 1:
        add(task, weights, 0, row, times * (2 * label - 1))
    else:
        add(task, weights, label, row, times)
        add(task, weights, rival, row, -times)

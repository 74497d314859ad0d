"""The perceptron rule: score a row and, on a mistake, add it to the weights.

    if y * (w·x + b) <= margin:
        w += rate * y * x
        b += rate * y

Every training step and every prediction goes through this file, interpreted or compiled. Two classes share one
vector of weights. Many classes have a vector each, and y is then +1 for the row's own and -1 for a rival's.
"""

import math
from typing import Any

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.rows import Rows
from perceptron_repl.learn import exact
from perceptron_repl.learn.task import BEST_RIVAL, BIAS, NONE, ONE_VS_REST, Task, add, dot


def score(w: Floats, rows: Rows, row: int | None) -> Any:
    """Return w·x + b for one row or, given None, for every row at once."""
    return dot(w, rows, row) + w[BIAS] * rows.one


def is_mistake(beyond_margin: float, wins_ties: bool) -> bool:
    """Say whether a row calls for an update, given y * score less the margin."""
    return beyond_margin < 0 or (beyond_margin == 0 and not wins_ties)


def update(task: Task, w: Floats, row: int, rate: float, y: int) -> None:
    add(task, w, row, rate * y)
    w[BIAS] += rate * y * task.bias_input


def step(task: Task, weights: Floats, changed: Floats, row: int, rate: float) -> bool:
    """Visit a row, and say if it was a mistake. `changed` is the weights, unless a batch gathers updates."""
    mistake = judge(task, weights, row)
    if mistake:
        correct(task, changed, row, rate)
    return mistake


def judge(task: Task, weights: Floats, row: int) -> bool:
    """Say whether the row is a mistake. With many classes, `task.signs` then holds each vector's y, or 0."""
    if len(weights) == 1:
        return on_wrong_side(task, weights, row, 0, 2 * task.labels[row] - 1)
    if task.multiclass == ONE_VS_REST:
        return judge_each_class(task, weights, row)
    return judge_rivals(task, weights, row)


def correct(task: Task, weights: Floats, row: int, rate: float) -> None:
    """Make the updates for a row that has just been judged a mistake."""
    if len(weights) == 1:
        update(task, weights[0], row, rate, 2 * task.labels[row] - 1)
    else:
        for vector in range(len(weights)):
            if task.signs[vector]:
                update(task, weights[vector], row, rate, task.signs[vector])


def on_wrong_side(task: Task, weights: Floats, row: int, vector: int, y: int) -> bool:
    """Judge the row by one vector, as a perceptron of two classes does."""
    lead = y * score(weights[vector], task.rows, row)
    own, rival = (vector, NONE) if y > 0 else (NONE, vector)
    beyond_margin = exact.compare(task, weights, row, own, rival, lead, task.margin)
    return is_mistake(beyond_margin, task.tie * y > 0 and not task.margin)


def judge_each_class(task: Task, weights: Floats, row: int) -> bool:
    """Judge the row as though each class were a perceptron of its own, facing the rest."""
    mistake = False
    for vector in range(len(weights)):
        y = 1 if vector == task.labels[row] else -1
        task.signs[vector] = y if on_wrong_side(task, weights, row, vector, y) else 0
        mistake = mistake or task.signs[vector] != 0
    return mistake


def judge_rivals(task: Task, weights: Floats, row: int) -> bool:
    """Judge the row by its own class's lead. The best rival loses it, or else every rival that is not led."""
    own = int(task.labels[row])
    best = best_class(task, weights, row, own)
    if not fails_to_lead(task, weights, row, own, best):
        return False
    task.signs[:] = 0
    task.signs[own], task.signs[best] = 1, -1
    if task.multiclass != BEST_RIVAL:
        for rival in range(len(weights)):
            if rival != own and fails_to_lead(task, weights, row, own, rival):
                task.signs[rival] = -1
    return True


def fails_to_lead(task: Task, weights: Floats, row: int, own: int, rival: int) -> bool:
    lead = task.scores[own] - task.scores[rival]
    beyond_margin = exact.compare(task, weights, row, own, rival, lead, task.margin)
    return is_mistake(beyond_margin, task.tie * (own - rival) > 0 and not task.margin)


def best_class(task: Task, weights: Floats, row: int, but: int) -> int:
    """Put each class's score in `task.scores`, and return the highest-scoring class other than `but`."""
    best, highest, second = 0, -math.inf, -math.inf
    for vector in range(len(weights)):
        task.scores[vector] = score(weights[vector], task.rows, row)
        value = -math.inf if vector == but else task.scores[vector]
        best = vector if value > highest else best
        highest, second = max(highest, value), max(second, min(highest, value))
    return best if highest - second > task.error_bound else exact.break_tie(task, weights, row, but, highest)


def predict(task: Task, weights: Floats, row: int) -> int:
    """Return the class that the weights give the row."""
    if len(weights) > 1:
        return best_class(task, weights, row, NONE)
    side = exact.compare(task, weights, row, 0, NONE, score(weights[0], task.rows, row), 0.0)
    return int(side > 0 or (side == 0 and task.tie > 0))

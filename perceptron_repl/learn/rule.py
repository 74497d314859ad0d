"""The perceptron rule: score a row and, on a mistake, add it to the weights.

    if y * (w·x + b) <= margin:
        w += rate * y * x
        b += rate * y

Every training step and every prediction goes through this file, interpreted or compiled. Two classes share
one vector of weights. Many have a vector each, and y is then +1 for the row's own and -1 for a rival's.
"""

from typing import Any

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.rows import Rows
from perceptron_repl.learn import exact
from perceptron_repl.learn.task import ALL_RIVALS, BIAS, NONE, ONE_VS_REST, Task, add, class_of, dot


def score(w: Floats, rows: Rows, row: int | None) -> Any:
    """Return w·x + b for one row or, given None, for every row at once."""
    return dot(w, rows, row) + w[BIAS] * rows.one


def is_mistake(beyond_margin: float, wins_ties: bool) -> bool:
    """Say whether a row calls for an update, given y * score less the margin."""
    return beyond_margin < 0 or (beyond_margin == 0 and not wins_ties)


def is_positive(score: Any, tie: int) -> Any:
    """Say whether a score, or each of many, predicts the positive one of two classes."""
    return (score > 0) | ((score == 0) & (tie > 0))


def update(task: Task, w: Floats, row: int, rate: float, y: int) -> None:
    add(task, w, row, rate * y)
    w[BIAS] += rate * y * task.bias_input


def step(task: Task, weights: Floats, changed: Floats, row: int, rate: float) -> int:
    """Visit a row, and correct any mistake. `changed` is the weights, unless a batch gathers the updates."""
    vector_count = judge(task, weights, row)
    if vector_count:
        correct(task, changed, row, rate, vector_count)
    return vector_count


def judge(task: Task, weights: Floats, row: int) -> int:
    """Count the vectors that the row calls on to update. Of many, they are listed in `task.to_update`."""
    if len(weights) == 1:
        return 1 if on_wrong_side(task, weights, row, 0, y_for(task, row, 1)) else 0
    if task.multiclass == ONE_VS_REST:
        return judge_each_class(task, weights, row)
    return judge_rivals(task, weights, row)


def correct(task: Task, weights: Floats, row: int, rate: float, vector_count: int) -> None:
    """Update the vectors that `judge` has just counted."""
    if len(weights) == 1:
        update(task, weights[0], row, rate, y_for(task, row, 1))
    else:
        for place in range(vector_count):
            vector = task.to_update[place]
            update(task, weights[vector], row, rate, y_for(task, row, vector))


def y_for(task: Task, row: int, positive: int) -> int:
    """Return +1 if the row is of this class, and -1 if it is not."""
    return 2 * int(task.labels[row] == positive) - 1


def on_wrong_side(task: Task, weights: Floats, row: int, vector: int, y: int) -> bool:
    """Judge the row by one vector, as a perceptron of two classes does."""
    lead = y * score(weights[vector], task.rows, row)
    own, rival = (vector, NONE) if y > 0 else (NONE, vector)
    beyond_margin = exact.compare(task, weights, row, own, rival, lead, task.margin)
    return is_mistake(beyond_margin, task.tie * y > 0 and not task.margin)


def judge_each_class(task: Task, weights: Floats, row: int) -> int:
    """Judge the row as though each class were a perceptron of its own, facing the rest."""
    count = 0
    for vector in range(len(weights)):
        if on_wrong_side(task, weights, row, vector, y_for(task, row, vector)):
            task.to_update[count] = vector
            count += 1
    return count


def judge_rivals(task: Task, weights: Floats, row: int) -> int:
    """Judge the row by its own class's lead. The best rival loses it, or else every rival that is not led."""
    own = class_of(task, row)
    best = best_class(task, weights, row, own)
    if not fails_to_lead(task, weights, row, own, best):
        return 0
    task.to_update[0], task.to_update[1], count = own, best, 2
    if task.multiclass == ALL_RIVALS:
        for rival in range(len(weights)):
            if rival != own and rival != best and fails_to_lead(task, weights, row, own, rival):
                task.to_update[count] = rival
                count += 1
    return count


def fails_to_lead(task: Task, weights: Floats, row: int, own: int, rival: int) -> bool:
    lead = task.scores[own] - task.scores[rival]
    beyond_margin = exact.compare(task, weights, row, own, rival, lead, task.margin)
    return is_mistake(beyond_margin, task.tie * (own - rival) > 0 and not task.margin)


def best_class(task: Task, weights: Floats, row: int, excluded: int) -> int:
    """Put each class's score in `task.scores`, and return the best class but the excluded one."""
    for vector in range(len(weights)):
        task.scores[vector] = score(weights[vector], task.rows, row)
    return exact.highest(task, weights, row, excluded)


def predict(task: Task, weights: Floats, row: int) -> int:
    """Return the class that the weights give the row."""
    if len(weights) > 1:
        return best_class(task, weights, row, NONE)
    side = exact.compare(task, weights, row, 0, NONE, score(weights[0], task.rows, row), 0.0)
    return int(is_positive(side, task.tie))

"""The perceptron rule: visit a row, score it, and on a mistake add it to the weights.

    if y * (w·x + b) <= 0:
        w += y * x
        b += y

The learning rate only stretches w and b alike, so here they are counted in units of it.
These are plain loops over arrays: small runs interpret them, and numba compiles them for large ones.
"""

from typing import Any, NamedTuple

from perceptron_repl.data.arrays import Floats, Ints

AS_GIVEN, FIRST_MISTAKE, RANDOM_MISTAKE = range(3)  # how a step picks its row
LAST, POCKET, AVERAGE = range(3)  # which weights are kept


class Task(NamedTuple):
    rows: Floats  # the points; in the dual form, their inner products
    labels: Ints  # +1 or -1
    tolerance: float  # a score this near to 0 is 0
    tie: int  # the label for which a score of 0 is right, or 0 for neither
    dual: bool
    pick: int
    keep: int
    fetch_ahead: bool  # see `prefetch`


class State(NamedTuple):
    weights: Floats  # w, then b. In the dual form: each row's w·x, each row's alpha·y, then b
    memory: Floats  # the pocket's weights; or, to average, the sum of each update times the steps before it
    step: int
    updates: int
    last_update: int  # the step that made it
    fewest_mistakes: int  # the pocket's


class Record(NamedTuple):
    """Room to note each step in; empty when nobody is reading."""

    rows: Ints
    scores: Floats
    weights: Floats  # after each update


def score(task: Task, weights: Floats, row: int) -> float:
    if task.dual:
        return float(weights[row] + weights[-1])
    total = 0.0
    for feature in range(task.rows.shape[1]):
        total += weights[feature] * task.rows[row, feature]
    return float(total + weights[-1])


def is_mistake(row_score: Any, label: Any, tolerance: float, tie: int) -> Any:
    """Whether a row causes an update. Takes single rows, or arrays of them."""
    margin = label * row_score
    return (margin < -tolerance) | ((margin <= tolerance) & (label != tie))


def add_row(task: Task, weights: Floats, row: int, amount: float) -> None:
    width = task.rows.shape[1]
    for feature in range(width):
        weights[feature] += amount * task.rows[row, feature]
    if task.dual:
        weights[width + row] += amount
    weights[-1] += amount


def advance(
    task: Task, state: State, visits: Ints, most_updates: int, patience: int, record: Record
) -> tuple[int, int, int, int]:
    """Take a step for each of `visits`, changing the state's arrays, and return its new counts.

    Stops early at `most_updates` in all, or when a look finds no mistake left.
    It looks whenever `patience` steps have passed without an update.
    """
    weights, memory, step, updates, last_update, fewest_mistakes = state
    next_look = step + patience - (step - last_update) % patience
    for turn in range(len(visits)):
        row = visits[turn]
        if task.fetch_ahead:
            prefetch(task, visits, turn)
        if task.pick != AS_GIVEN:
            row = pick_mistake(task, weights, row)
            if row < 0:
                break
        row_score, label = score(task, weights, row), task.labels[row]
        if len(record.rows):
            record.rows[turn], record.scores[turn] = row, row_score
        step += 1

        if is_mistake(row_score, label, task.tolerance, task.tie):
            add_row(task, weights, row, label)

            if task.keep == AVERAGE:
                add_row(task, memory, row, label * (step - 1))
            elif task.keep == POCKET:
                fewest_mistakes = pocket_if_better(task, weights, memory, fewest_mistakes)
            if len(record.weights):
                for place in range(len(weights)):
                    record.weights[updates - state.updates, place] = weights[place]
            updates, last_update, next_look = updates + 1, step, step + patience
            if updates == most_updates:
                break
        elif step == next_look:
            if first_mistake(task, weights) < 0:
                break
            next_look += patience
    return step, updates, last_update, fewest_mistakes


def errs_on(task: Task, weights: Floats, row: int) -> Any:
    return is_mistake(score(task, weights, row), task.labels[row], task.tolerance, task.tie)


def first_mistake(task: Task, weights: Floats) -> int:
    """The first row that would cause an update, or -1."""
    for row in range(len(task.labels)):
        if errs_on(task, weights, row):
            return row
    return -1


def pick_mistake(task: Task, weights: Floats, draw: int) -> int:
    row = first_mistake(task, weights)
    if row < 0 or task.pick == FIRST_MISTAKE:
        return row
    # Try random rows until one is a mistake. Lehmer's generator reaches every row, so this ends.
    draw = draw % 2147483646 + 1
    while not errs_on(task, weights, draw % len(task.labels)):
        draw = draw * 48271 % 2147483647
    return draw % len(task.labels)


def pocket_if_better(task: Task, weights: Floats, pocket: Floats, fewest_mistakes: int) -> int:
    mistakes = 0
    for row in range(len(task.labels)):
        mistakes += errs_on(task, weights, row)
        if mistakes >= fewest_mistakes:
            return fewest_mistakes
    for place in range(len(weights)):
        pocket[place] = weights[place]
    return mistakes


def prefetch(task: Task, visits: Ints, turn: int) -> None:
    """Compiled, this has the processor fetch a coming row from memory. It changes no result."""

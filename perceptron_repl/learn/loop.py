"""The loops that drive the rule: picking rows, keeping weights, recording steps and knowing when to stop."""

from typing import NamedTuple

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.rows import Rows
from perceptron_repl.learn import exact, rule
from perceptron_repl.learn.task import BIAS, NONE, Task, class_of

AS_GIVEN, FIRST_MISTAKE, RANDOM_MISTAKE = range(3)  # how a step picks its row
NO_DECAY, BY_EPOCH, BY_UPDATE = range(3)  # how the rate falls
_ROW, _RIVAL, _PREDICTED, _UPDATED = range(4)  # the columns of `Record.facts`
_CACHE_LINE = 8  # floats


class Plan(NamedTuple):
    """How to take one block of steps."""

    visits: Ints  # a row for each step or, where mistakes are picked, a random number
    first_step: int  # the steps before the block
    first_update: int  # the updates before it
    rate: float
    decay: int
    pick: int
    most_updates: int
    patience: int  # after so many steps without an update, it looks whether any mistake is left
    rows_ahead: int  # how far ahead to fetch rows from memory, or 0


class State(NamedTuple):
    """Where a run stands. The arrays are shaped like the weights, or empty if they are not used."""

    weights: Floats
    pocket: Floats  # the best weights so far
    lag: Floats  # for the average: the sum of each update times the steps before it
    pending: Floats  # for the batch rule: the weights plus this epoch's mistakes so far
    step: int = 0
    updates: int = 0
    last_update: int = 0  # the step that made it
    last_mistake: int = 0
    pocket_mistakes: int = 0


class Record(NamedTuple):
    """Room for what each step of a block did. It is empty when nobody is reading."""

    facts: Ints  # the row, its best rival, the class predicted, and whether the weights changed
    figures: Floats  # the lead over that rival, the score as a query would give it, and the rate
    signs: Ints  # the y with which each vector takes the row, or 0
    weights: Floats  # after each update: all of them or, if it is two wide, the row's alpha and the bias


def advance_plainly(task: Task, plan: Plan, state: State, record: Record) -> tuple[int, ...]:
    """Do what `advance` does when there is no pocket, batch, decay, kernel, picking of mistakes or record."""
    # Do not merge these calls: compiled, each is a copy without the work that its conditions rule out.
    if task.rows.sparse.width or task.rows.leaf_count or len(task.gram.lines) or task.first_alpha != NONE:
        return take_steps(task, plan, state)
    if len(state.weights) != 1:
        return take_steps(task, plan, state)
    if len(state.lag) or plan.rows_ahead or task.tie or task.margin:
        return take_steps(task, plan, state)
    if task.rows.dense.shape[1] == 2:
        return take_steps(task, plan, state)
    return take_steps(task, plan, state)


def take_steps(task: Task, plan: Plan, state: State) -> tuple[int, ...]:
    weights, lag, step, updates, last_update = (
        state.weights,
        state.lag,
        state.step,
        state.updates,
        state.last_update,
    )
    next_look = first_look(plan, state)
    for turn in range(len(plan.visits)):
        row = visit(task, plan, turn)
        vector_count = rule.step(task, weights, weights, row, plan.rate)
        step += 1
        if vector_count:
            if len(lag):
                rule.correct(task, lag, row, plan.rate * (step - 1.0), vector_count)
            updates, last_update, next_look = updates + 1, step, step + plan.patience
            if updates == plan.most_updates:
                break
        elif step == next_look:
            if first_mistake(task, weights) == NONE:
                break
            next_look += plan.patience
    return step, updates, last_update, last_update, 0, NONE


def advance(task: Task, plan: Plan, state: State, record: Record) -> tuple[int, ...]:
    """Take the plan's steps under any settings, changing the state's arrays, and return its new counts.

    After them comes NONE, or the row whose kernel must be worked out before the block can go on.
    """
    weights, pocket, lag, pending, step, updates, last_update, last_mistake, pocket_mistakes = state
    next_look, rate, wanted = first_look(plan, state), plan.rate, NONE
    is_batch = len(pending) > 0
    for turn in range(step - plan.first_step, len(plan.visits)):
        row = visit(task, plan, turn)
        if plan.pick != AS_GIVEN:
            row = pick_mistake(task, weights, plan.pick, visit(task, plan, turn))
            if row == NONE:
                break
        if len(task.gram.lines) and task.gram.lines[row] == NONE and count_updates(task, weights, row):
            wanted = row
            break
        if plan.decay != NO_DECAY:
            rate = plan.rate / (1 + (step // len(task.labels) if plan.decay == BY_EPOCH else updates))
        if len(record.facts):
            record_step(task, weights, record, turn, row, rate)

        vector_count = rule.step(task, weights, pending if is_batch else weights, row, rate)
        step += 1
        last_mistake = step if vector_count else last_mistake
        if last_mistake > last_update and (not is_batch or step % len(task.labels) == 0):
            if is_batch:
                take_batch(weights, pending, lag, step - 1.0)
            elif len(lag):
                rule.correct(task, lag, row, rate * (step - 1.0), vector_count)
            if len(pocket):
                pocket_mistakes = pocket_if_better(task, weights, pocket, pocket_mistakes)
            if len(record.facts):
                record_update(task, weights, record, turn, updates - plan.first_update)
            updates, last_update, next_look = updates + 1, step, step + plan.patience
            if updates == plan.most_updates:
                break
        elif step == next_look:
            if first_mistake(task, weights) == NONE:
                break
            next_look += plan.patience
    return step, updates, last_update, last_mistake, pocket_mistakes, wanted


def count_errors(task: Task, weights: Floats, first: int, end: int) -> tuple[int, int]:
    """Count, in a stretch of rows, those that are predicted wrongly, and those that would cause an update."""
    # Compiled, the second call is a copy for the usual case, as in `advance_plainly`.
    if task.rows.sparse.width or task.rows.leaf_count or len(weights) != 1:
        return judge_all(task, weights, first, end)
    return judge_all(task, weights, first, end)


def judge_all(task: Task, weights: Floats, first: int, end: int) -> tuple[int, int]:
    wrong = mistakes = 0
    for row in range(first, end):
        if rule.judge(task, weights, row):
            mistakes += 1
            wrong += int(rule.predict(task, weights, row) != task.labels[row])
    return wrong, mistakes


def settle_ties(task: Task, weights: Floats, rows: Ints, predicted: Ints, scores: Floats) -> None:
    """Predict these rows one by one, and make their scores exact where they are near 0."""
    for row in rows:
        predicted[row] = rule.predict(task, weights, row)
        for vector in range(len(weights)):
            scores[row, vector] = exact.compare(task, weights, row, vector, NONE, scores[row, vector], 0.0)


def visit(task: Task, plan: Plan, turn: int) -> int:
    """Return the row of this turn, and have a later one fetched."""
    if plan.rows_ahead:
        fetch_row(task.rows, plan.visits[min(turn + plan.rows_ahead, len(plan.visits) - 1)])
    return int(plan.visits[turn]) + 0  # widened, as in `class_of`


def first_look(plan: Plan, state: State) -> int:
    """Return the step at which to look whether any mistake is left, if no update comes first."""
    return state.step + plan.patience - (state.step - state.last_update) % plan.patience


def count_updates(task: Task, weights: Floats, row: int) -> int:
    """Count the vectors that a row calls on to update. The rarer paths share this copy of `rule.judge`."""
    return rule.judge(task, weights, row)


def first_mistake(task: Task, weights: Floats) -> int:
    for row in range(len(task.labels)):
        if count_updates(task, weights, row):
            return row
    return NONE


def pick_mistake(task: Task, weights: Floats, pick: int, draw: int) -> int:
    row = first_mistake(task, weights)
    if row == NONE or pick == FIRST_MISTAKE:
        return row
    # Try random rows until one is a mistake. Lehmer's generator reaches every row, so this ends.
    draw = draw % 2147483646 + 1
    while not count_updates(task, weights, draw % len(task.labels)):
        draw = draw * 48271 % 2147483647
    return draw % len(task.labels)


def take_batch(weights: Floats, pending: Floats, lag: Floats, steps_before: float) -> None:
    for vector in range(len(lag)):
        for place in range(lag.shape[1]):
            lag[vector, place] += steps_before * (pending[vector, place] - weights[vector, place])
    copy(pending, weights)


def pocket_if_better(task: Task, weights: Floats, pocket: Floats, pocket_mistakes: int) -> int:
    mistakes = 0
    for row in range(len(task.labels)):
        mistakes += min(count_updates(task, weights, row), 1)
        if mistakes >= pocket_mistakes:
            return pocket_mistakes
    copy(weights, pocket)
    return mistakes


def copy(weights: Floats, target: Floats) -> None:
    for vector in range(len(weights)):
        for place in range(weights.shape[1]):
            target[vector, place] = weights[vector, place]


def record_step(task: Task, weights: Floats, record: Record, turn: int, row: int, rate: float) -> None:
    """Record a step before it is taken."""
    label, predicted = class_of(task, row), rule.predict(task, weights, row)
    if len(weights) == 1:
        rival, score = 1 - label, recorded_lead(task, weights, row, 0, NONE)
        lead = rule.y_for(task, row, 1) * score
    else:
        rival = predicted if predicted != label else rule.best_class(task, weights, row, label)
        score = recorded_lead(task, weights, row, predicted, NONE)
        lead = recorded_lead(task, weights, row, label, rival)
    facts, figures = record.facts[turn], record.figures[turn]
    facts[_ROW], facts[_RIVAL], facts[_PREDICTED] = row, rival, predicted
    figures[0], figures[1], figures[2] = lead, score, rate
    for place in range(count_updates(task, weights, row)):
        vector = task.to_update[place]
        record.signs[turn, vector] = rule.y_for(task, row, vector if len(weights) > 1 else 1)


def recorded_lead(task: Task, weights: Floats, row: int, own: int, rival: int) -> float:
    """Return one vector's score less another's. Compiling must change no digit of one that is rounded."""
    if task.error_bound:
        return exact.exact_lead(task, weights, row, own, rival, 0.0)
    of_rival = 0.0 if rival == NONE else rule.score(weights[rival], task.rows, row)
    return float(rule.score(weights[own], task.rows, row) - of_rival)


def record_update(task: Task, weights: Floats, record: Record, turn: int, update: int) -> None:
    record.facts[turn, _UPDATED], row, target = 1, record.facts[turn, _ROW], record.weights[update]
    if target.shape == weights.shape:
        copy(weights, target)
        return
    for vector in range(len(weights)):
        target[vector, 0] = 0.0 if task.first_alpha == NONE else weights[vector, task.first_alpha + row]
        target[vector, 1] = weights[vector, BIAS]


def fetch_row(rows: Rows, row: int) -> None:
    """Have a coming row brought from memory, which on large data is what the loop mostly waits for."""
    x = rows.dense[row]
    for term in range(0, len(x), _CACHE_LINE):
        prefetch(x, term)
    prefetch(x, len(x) - 1)
    if rows.sparse.width:
        for cell in range(rows.sparse.starts[row], rows.sparse.starts[row + 1], _CACHE_LINE):
            prefetch(rows.sparse.values, cell)
            prefetch(rows.sparse.columns, cell)
    for tree in range(0, rows.leaves.shape[1], 4 * _CACHE_LINE):
        prefetch(rows.leaves[row], tree)


def prefetch(array: Floats | Ints, place: int) -> None:
    """Ask the processor for an item ahead of time, once compiled. It changes no result."""

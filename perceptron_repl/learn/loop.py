"""Drives the rule over rows: picking them, keeping weights, taking notes and knowing when to stop."""

from typing import NamedTuple

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.learn import gram, rule, ties
from perceptron_repl.learn.task import Task

AS_GIVEN, FIRST_MISTAKE, RANDOM_MISTAKE = range(3)  # how a step picks its row
NONE = -1


class Plan(NamedTuple):
    pick: int
    most_updates: int
    patience: int  # after so many steps without an update, it looks whether any mistake is left
    fetch_ahead: bool  # see `prefetch`


class State(NamedTuple):
    """The arrays are shaped like the weights, or empty where the settings have no use for them."""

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
    """Room to note each step in; empty when nobody is reading."""

    visits: Ints  # the row, its best rival, whether it was a mistake, and whether the weights changed
    scores: Floats  # the lead over that rival, and the score as a query would give it
    weights: Floats  # after each update


def judge(task: Task, weights: Floats, row: int) -> tuple[bool, int]:
    """Whether the row is a mistake, and its best rival."""
    rival, lead = rule.best_rival(task, weights, row)
    margin, label = task.margin * task.one, task.labels[row]
    if lead > margin + task.doubt:
        return False, rival
    if lead < margin - task.doubt:
        return True, rival
    beyond_margin = ties.exact_lead(task, weights, row, label, rival, task.margin) if task.doubt else 0.0
    return rule.is_mistake(beyond_margin, label, rival, 0 if margin else task.tie), rival


def advance(task: Task, plan: Plan, state: State, visits: Ints, record: Record) -> tuple[int, ...]:
    """Take a step for each of `visits`, changing the state's arrays, and return its new counts."""
    weights, pocket, lag, pending, step, updates, last_update, last_mistake, pocket_mistakes = state
    next_look = step + plan.patience - (step - last_update) % plan.patience
    for turn in range(len(visits)):
        row = visits[turn]
        if plan.fetch_ahead:
            prefetch(task, visits, turn)
        if plan.pick != AS_GIVEN:
            row = pick_mistake(task, weights, plan.pick, row)
            if row == NONE:
                break
        mistake, rival = judge(task, weights, row)
        if mistake and task.curved and task.slots[row] == NONE:
            gram.fill(task, row)
        step += 1
        last_mistake = step if mistake else last_mistake
        is_update = mistake
        if len(pending):
            is_update = step % len(task.labels) == 0 and last_mistake > last_update
        if len(record.visits):
            note(task, weights, record, turn, row, rival, mistake, is_update)

        if mistake and len(pending):
            rule.update(task, pending, row, rival, 1.0)
        if is_update:
            if len(pending):
                take_batch(weights, pending, lag, step - 1.0)
            else:
                rule.update(task, weights, row, rival, 1.0)
                if len(lag):
                    rule.update(task, lag, row, rival, step - 1.0)
            if len(pocket):
                pocket_mistakes = pocket_if_better(task, weights, pocket, pocket_mistakes)
            if len(record.weights):
                copy(weights, record.weights, (updates - state.updates) * len(weights))
            updates, last_update, next_look = updates + 1, step, step + plan.patience
            if updates == plan.most_updates:
                break
        elif step == next_look:
            if first_mistake(task, weights) == NONE:
                break
            next_look += plan.patience
    return step, updates, last_update, last_mistake, pocket_mistakes


def errs_on(task: Task, weights: Floats, row: int) -> bool:
    return judge(task, weights, row)[0]


def first_mistake(task: Task, weights: Floats) -> int:
    for row in range(len(task.labels)):
        if errs_on(task, weights, row):
            return row
    return NONE


def pick_mistake(task: Task, weights: Floats, pick: int, draw: int) -> int:
    row = first_mistake(task, weights)
    if row == NONE or pick == FIRST_MISTAKE:
        return row
    # Try random rows until one is a mistake. Lehmer's generator reaches every row, so this ends.
    draw = draw % 2147483646 + 1
    while not errs_on(task, weights, draw % len(task.labels)):
        draw = draw * 48271 % 2147483647
    return draw % len(task.labels)


def take_batch(weights: Floats, pending: Floats, lag: Floats, steps_before: float) -> None:
    for vector in range(len(lag)):
        for place in range(lag.shape[1]):
            lag[vector, place] += steps_before * (pending[vector, place] - weights[vector, place])
    copy(pending, weights, 0)


def pocket_if_better(task: Task, weights: Floats, pocket: Floats, pocket_mistakes: int) -> int:
    mistakes = 0
    for row in range(len(task.labels)):
        mistakes += errs_on(task, weights, row)
        if mistakes >= pocket_mistakes:
            return pocket_mistakes
    copy(weights, pocket, 0)
    return mistakes


def copy(weights: Floats, target: Floats, first_vector: int) -> None:
    for vector in range(len(weights)):
        for place in range(weights.shape[1]):
            target[first_vector + vector, place] = weights[vector, place]


def note(
    task: Task, weights: Floats, record: Record, turn: int, row: int, rival: int, mistake: bool, update: bool
) -> None:
    record.visits[turn, 0], record.visits[turn, 1] = row, rival
    record.visits[turn, 2], record.visits[turn, 3] = mistake, update
    # Added up exactly, so that even the last digit is the same whether or not the loop is compiled.
    label = task.labels[row]
    record.scores[turn, 0] = lead = ties.exact_lead(task, weights, row, label, rival, 0.0)
    if len(weights) == 1:
        record.scores[turn, 1] = lead * (label - rival)
    else:
        record.scores[turn, 1] = ties.exact_lead(task, weights, row, label if lead > 0 else rival, NONE, 0.0)


def prefetch(task: Task, visits: Ints, turn: int) -> None:
    """Compiled, this has the processor fetch a coming row from memory. It changes no result."""

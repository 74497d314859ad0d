"""A stretch of the log, read from the loop's notes."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.learn import rule
from perceptron_repl.learn.forms.primal import Primal
from perceptron_repl.learn.loop import Record, State
from perceptron_repl.learn.model import finite


class Steps(NamedTuple):
    """Classes are places in the schema's answers."""

    step: Ints
    row: Ints  # from 0
    rival: Ints
    predicted: Ints
    score: Floats  # as a query would give it
    lead: Floats  # of the row's own class over its rival; of two classes, y times the score
    mistake: Mask
    updated: Mask  # the same, but for the batch rule
    weights: Floats  # the loop's, after each of the updates

    def only(self, kept: Mask) -> "Steps":
        return Steps._make([*(column[kept] for column in self[:-1]), self.weights])


def read_steps(record: Record, form: Primal, before: State, after: State) -> Steps:
    taken = after.step - before.step
    rows, rivals, mistakes, updated = record.visits[:taken].T
    leads, scores = finite(form.scores(record.scores[:taken])).T
    labels = form.task.labels[rows]
    # The prediction is wrong just where the rule, with no margin and ties decided, would update.
    is_wrong = rule.is_mistake(leads, labels, rivals, form.task.tie or -1)
    return Steps(
        step=np.arange(before.step, after.step) + 1,
        row=rows,
        rival=rivals,
        predicted=np.where(is_wrong, rivals, labels),
        score=scores,
        lead=leads,
        mistake=mistakes > 0,
        updated=updated > 0,
        weights=record.weights.reshape(-1, *before.weights.shape)[: after.updates - before.updates],
    )

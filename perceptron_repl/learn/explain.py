"""One step of a run in plain values, as one would work it out by hand."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run

_MOST_SUMMED = 8


class Explanation(NamedTuple):
    """A step's numbers. Classes are places in the schema's answers, and rows are as training has them."""

    step: int
    update: int  # how many there have been
    epoch: int
    updated: bool
    rows: tuple[int, ...]  # from 0: the one visited, or those that a batch update sums
    before: Model
    after: Model
    row: int  # the one visited
    point: Floats
    label: int
    rival: int
    predicted: int
    lead: float  # of its own class over the rival; of two classes, y times the score
    mistake: bool
    rate: float
    signs: tuple[int, ...]  # the y with which each vector takes the row, or 0
    terms: Ints  # the places of those shown: all of them or, of text and sparse data, those that take part
    factors: Floats  # vectors that end in the bias, before the step: w, or in the dual form alpha·y
    inputs: Floats  # what they multiply: the point, or its inner products with the rows that have an alpha
    of_leaves: Floats | None  # what a layer of trees adds to each vector's score
    scores: Floats  # one for each vector
    old: Floats  # vectors that end in the bias: w, or in the dual form each row's alpha
    new: Floats
    is_dual: bool
    summed: tuple[tuple[Floats, int, float], ...]  # a batch update's first rows: point, label and lead


def explain(run: Run) -> Explanation | None:
    """Work out the step that the run stands at. At the start there is none."""
    now, form = run.state, run.form
    if not now.step:
        return None
    earlier = run.state_at(now.step - 1)
    visit = next(run.replay(earlier.step, now.step))
    row, before = int(visit.row[0]), run.model_at(earlier)
    rows, leads = _mistakes_in_epoch(run) if run.settings.batch and visit.updated[0] else ([], [])
    old, new = form.written(earlier.weights), form.written(now.weights)
    factors, inputs = form.factors(earlier.weights, row)
    point, is_dual = form.point(row), run.settings.form == "dual"
    if form.schema.encoder.is_drawable:
        terms = np.arange(len(point))
    else:
        terms = np.flatnonzero((old != new)[:, :-1].any(axis=0) if rows and not is_dual else point)
    shown = slice(None) if is_dual else np.append(terms, -1)
    first_rows = zip(rows[:_MOST_SUMMED], leads, strict=False)
    return Explanation(
        step=now.step,
        update=now.updates,
        epoch=run.epoch_of(now.step),
        updated=bool(visit.updated[0]),
        rows=tuple(rows) or (row,),
        before=before,
        after=run.model_at(now),
        row=row,
        point=point[terms],
        label=int(run.data.targets[row]),
        rival=int(visit.rival[0]),
        predicted=int(visit.predicted[0]),
        lead=float(visit.lead[0]),
        mistake=bool(visit.mistake[0]),
        rate=float(visit.rate[0]),
        signs=tuple(visit.signs[0].tolist()),
        terms=terms,
        factors=factors[:, shown],
        inputs=inputs if is_dual else inputs[terms],
        of_leaves=_score_of_leaves(run, before, row),
        scores=before.class_scores(form.data.rows.take(slice(row, row + 1)))[0, -len(factors) :],
        old=old[:, shown],
        new=new[:, shown],
        is_dual=is_dual,
        summed=tuple(
            (form.point(each)[terms], int(run.data.targets[each]), lead) for each, lead in first_rows
        ),
    )


def _score_of_leaves(run: Run, model: Model, row: int) -> Floats | None:
    rows = run.form.rows
    if not rows.leaf_count:
        return None
    weights = model.coefficients[:, rows.width - rows.leaf_count :][:, rows.leaves[row]]
    return np.asarray(weights.sum(axis=1) * rows.leaf_value)


def _mistakes_in_epoch(run: Run) -> tuple[list[int], list[float]]:
    """Return the rows and the leads of the mistakes in the epoch that has just ended."""
    epoch = list(run.replay(run.state.step - len(run.data), run.state.step))
    rows = np.concatenate([steps.row[steps.mistake] for steps in epoch])
    leads = np.concatenate([steps.lead[steps.mistake] for steps in epoch])
    return np.sort(rows).tolist(), leads[rows.argsort()].tolist()

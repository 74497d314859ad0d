"""Separable or not. Every answer is checked exactly."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, built
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.separability import proofs
from perceptron_repl.learn.separability.constraints import Constraints, View, solve

_MOST_ZOOMS = 4


class Separable(NamedTuple):
    constraints: Constraints
    weights: Floats  # that meet them


class Inseparable(NamedTuple):
    witness: Ints  # rows, from 0, that cannot all be right
    overlaps: tuple[tuple[int, int], ...] = ()  # of many classes, the pairs that no hyperplane parts


def decide(data: Dataset, has_bias: bool = True, all_pairs: bool = True) -> Separable | Inseparable | None:
    """None if the solver gave up, or if its answer did not hold up."""
    encoder, labels, points = data.schema.encoder, data.targets, data.x
    if encoder.categories:
        points = built(
            "Preparing rows", (len(data), encoder.width), lambda rows: encoder.expand(data.x[rows])
        )
    classes = len(data.schema.answers)
    witnesses = {}
    for pair in progress.each("Pairs of classes", list(combinations(range(classes), 2)) * (classes > 2)):
        rows = np.flatnonzero(np.isin(labels, pair))
        answer = len(rows) and _decide(
            Constraints(points[rows], (labels[rows] == pair[1]).view(np.int8), 2, has_bias)
        )
        if isinstance(answer, Inseparable):
            witnesses[pair] = rows[answer.witness]
            if not all_pairs:
                break
    if witnesses:
        return Inseparable(min(witnesses.values(), key=len), tuple(witnesses))
    return _decide(Constraints(points, labels, classes, has_bias))


def _view_of(points: Floats, has_bias: bool) -> View:
    least, most = points.min(axis=0), points.max(axis=0)
    centre = (least + most) / 2 * has_bias
    reach = np.maximum(most - centre, centre - least)
    return View(centre, np.where(reach > 1e-150, reach, 1.0))


def _decide(constraints: Constraints) -> Separable | Inseparable | None:
    in_view = constraints.points
    for _ in range(_MOST_ZOOMS):
        solved = solve(constraints, _view_of(in_view, constraints.has_bias))
        if solved is None:
            return None
        if solved.weights is not None:
            if proofs.meets_all(constraints, solved.weights):
                return Separable(constraints, solved.weights)
            suspects = constraints.products(solved.weights).argsort()[: constraints.size + 1]
        else:
            involved = solved.shares > 1e-12 * solved.shares.max()
            witness = solved.constraints[involved]
            if proofs.cancel_out(constraints.vectors(witness), solved.shares[involved]):
                return Inseparable(np.unique(constraints.rows(witness)))
            suspects = solved.constraints[solved.shares > 1e-6 * solved.shares.max()]
        if not len(suspects):
            return None
        in_view = constraints.points[
            constraints.rows(suspects)
        ]  # from afar, a gap between these may not show
    return None

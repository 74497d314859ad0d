"""What a separating model must do, as a linear program that is solved on few rows at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import highspy
import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints

MAX_SECONDS = 120
_MOST_CELLS = 60_000_000  # a bigger program could not even be set up in time
_MARGIN_EFFORT = 3_000_000_000  # iterations times cells: some seconds, and the same on a busy machine


class Constraints(NamedTuple):
    """One for each row and each class that it is not: its own class must score higher.

    Each is a vector, and weights meet it if their product with it is above 0. The first class has
    weights of 0, which loses nothing. So for two classes the vector is y·(x, 1).
    """

    points: Floats
    labels: Ints
    classes: int
    has_bias: bool

    @property
    def total(self) -> int:
        return len(self.points) * (self.classes - 1)

    @property
    def size(self) -> int:
        return (self.classes - 1) * (int(self.points.shape[1]) + 1)

    def rows(self, constraints: Ints) -> Ints:
        return constraints // (self.classes - 1)

    def vectors(self, constraints: Ints, view: Callable[[Floats], Floats] = lambda points: points) -> Floats:
        rows, each_class = self.rows(constraints), np.arange(1, self.classes)
        own = self.labels[rows, None].astype(int)
        rival = (own + 1 + constraints[:, None] % (self.classes - 1)) % self.classes
        signs = (own == each_class) * 1.0 - (rival == each_class)
        points = np.column_stack([view(self.points[rows]), np.full(len(rows), float(self.has_bias))])
        return np.asarray(signs[:, :, None] * points[:, None, :]).reshape(len(rows), -1)

    def products(self, weights: Floats) -> Floats:
        """Of the weights with every demand."""
        planes = weights.reshape(self.classes - 1, -1)
        scores = self.points @ planes[:, :-1].T + planes[:, -1] * self.has_bias
        if self.classes == 2:
            return np.asarray(scores[:, 0] * (2 * self.labels - 1))
        scores = np.column_stack([np.zeros(len(scores)), scores])
        in_turn = np.take_along_axis(
            scores, (self.labels[:, None] + np.arange(self.classes)) % self.classes, 1
        )
        return np.asarray(in_turn[:, :1] - in_turn[:, 1:]).ravel()


class View(NamedTuple):
    """The solver's tolerances suit numbers near 1, so it sees the points moved and stretched."""

    centre: Floats
    spread: Floats

    def of(self, points: Floats) -> Floats:
        return (points - self.centre) / self.spread

    def in_own_units(self, weights: Floats) -> Floats:
        planes = weights.reshape(-1, len(self.centre) + 1)
        slopes = planes[:, :-1] / self.spread
        return np.column_stack([slopes, planes[:, -1] - slopes @ self.centre]).ravel()


class Solved(NamedTuple):
    weights: Floats | None  # in the data's own units; None if the constraints cannot be met
    constraints: Ints  # those that the solver was given
    shares: Floats  # how much each of them stands in the way


def solve(constraints: Constraints, view: View, shortest: Floats | None = None) -> Solved | None:
    """Ask for products of at least 1 with some constraints, add those that the answer misses, and repeat.

    With `shortest`, it seeks the least sum of squares of the weights that are marked there with 1.
    None if the solver gives up.
    """
    solver, batch = _new_solver(constraints.size, shortest), max(200, 3 * constraints.size)
    given, more = np.empty(0, int), np.arange(0, constraints.total, constraints.total // batch + 1)
    while len(more):
        given = np.append(given, more)
        if len(given) * constraints.size > _MOST_CELLS:
            return None
        vectors = constraints.vectors(more, view.of)
        if shortest is None:  # only a demand's direction matters, and a far row must not drown the rest
            vectors /= np.abs(vectors).max(axis=1, keepdims=True).clip(1)
        solver.setOptionValue(
            "qp_iteration_limit", min(_MARGIN_EFFORT // (len(given) * constraints.size), 10**5)
        )
        status = _run(solver, vectors)
        if status == highspy.HighsModelStatus.kInfeasible:
            return Solved(None, given, np.abs(solver.getDualRay()[2]))
        if status != highspy.HighsModelStatus.kOptimal:
            return None
        weights = view.in_own_units(np.array(solver.getSolution().col_value))
        products = constraints.products(weights)
        products[given] = np.inf
        more = np.flatnonzero(products < (0.01 if shortest is None else 1 - 1e-9))
        if len(more) > batch:
            more = more[np.argpartition(products[more], batch)[:batch]]
    return Solved(weights, given, np.abs(solver.getSolution().row_dual))


def _new_solver(size: int, shortest: Floats | None) -> Any:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")  # it finds infeasibility without saying which rows cause it
    solver.setOptionValue("time_limit", float(MAX_SECONDS))  # over all its runs
    solver.addVars(size, np.full(size, -np.inf), np.full(size, np.inf))
    if shortest is not None:
        places = np.arange(size + 1, dtype=np.int32)
        solver.passHessian(size, size, 1, places, places[:-1], shortest)
    return solver


def _run(solver: Any, vectors: Floats) -> Any:
    count, (rows, columns) = len(vectors), np.nonzero(vectors)
    starts = np.searchsorted(rows, np.arange(count))
    matrix = len(rows), starts.astype(np.int32), columns.astype(np.int32), vectors[rows, columns]
    if solver.addRows(count, np.ones(count), np.full(count, np.inf), *matrix) == highspy.HighsStatus.kError:
        return None
    try:
        progress.wait_for("Solving", solver.run)
    except KeyboardInterrupt:
        solver.setOptionValue("time_limit", 0.0)
        raise
    return solver.getModelStatus()

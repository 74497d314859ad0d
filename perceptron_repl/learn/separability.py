"""Whether any straight model gets every row right, with the margin or the proof. Each answer is verified."""

import math
from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import highspy
import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, length_bound
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.limits import MAX_CELLS, MAX_FEATURES
from perceptron_repl.data.numerals import to_fraction
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.exact import ROUNDING

_MOST_ZOOMS = 4


MAX_SECONDS = 120
_MOST_CELLS = 60_000_000  # a bigger program could not even be set up in time
_MARGIN_EFFORT = 3_000_000_000  # iterations times cells: some seconds, and the same on a busy machine


class Constraints(NamedTuple):
    """What a separating model must do: score each row's own class above each other class.

    Each constraint is a vector, and weights meet it if their product with it is above 0. The first class has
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
        """Return the product of the weights with every constraint."""
        planes = weights.reshape(self.classes - 1, -1)
        scores = self.points @ planes[:, :-1].T + planes[:, -1] * self.has_bias
        if self.classes == 2:
            return np.asarray(scores[:, 0] * (2 * self.labels - 1))
        scores = np.column_stack([np.zeros(len(scores)), scores])
        in_turn = np.take_along_axis(
            scores, (self.labels[:, None] + np.arange(self.classes)) % self.classes, 1
        )
        return np.asarray(in_turn[:, :1] - in_turn[:, 1:]).ravel()


class Rescaling(NamedTuple):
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


def solve(constraints: Constraints, view: Rescaling, shortest: Floats | None = None) -> Solved | None:
    """Ask for products of at least 1 with some constraints, add those that the answer misses, and repeat.

    With `shortest`, it seeks the least sum of squares of the weights that are marked there with 1.
    It returns None if the solver gives up.
    """
    solver, batch = _new_solver(constraints.size, shortest), max(200, 3 * constraints.size)
    given, more = np.empty(0, int), np.arange(0, constraints.total, constraints.total // batch + 1)
    while len(more):
        given = np.append(given, more)
        if len(given) * constraints.size > _MOST_CELLS:
            return None
        vectors = constraints.vectors(more, view.of)
        if shortest is None:  # only the direction matters, and a far row must not drown the rest
            vectors /= np.abs(vectors).max(axis=1, keepdims=True).clip(1)
        solver.setOptionValue(
            "qp_iteration_limit", min(_MARGIN_EFFORT // (len(given) * constraints.size), 10**5)
        )
        status = _run(solver, vectors)
        if status == highspy.HighsModelStatus.kInfeasible:
            return Solved(None, given, np.abs(solver.getDualRay()[2]))
        if status == highspy.HighsModelStatus.kMemoryLimit:
            raise MemoryError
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


class Separable(NamedTuple):
    constraints: Constraints
    weights: Floats  # that meet them


class Inseparable(NamedTuple):
    witness: Ints  # rows, from 0, that cannot all be right
    overlaps: tuple[tuple[int, int], ...] = ()  # of many classes, the pairs that no hyperplane parts


def decide(data: Dataset, has_bias: bool = True, all_pairs: bool = True) -> Separable | Inseparable | None:
    """Decide, or return None if the solver gave up or its answer did not hold up."""
    labels, terms = data.targets, data.schema.encoder.width
    if terms > MAX_FEATURES or terms * len(data) > MAX_CELLS:
        raise PerceptronError(
            f"`check` fills in every cell, so its limits are {MAX_FEATURES:,} terms and {MAX_CELLS:,} cells. "
            f"This has {terms:,} terms; `fit` shows how well a line does."
        )
    points = data.rows.to_dense()
    if not has_bias and len(at_origin := np.flatnonzero(~points.any(axis=1))):
        return Inseparable(at_origin[:1])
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


def _rescaling_of(points: Floats, has_bias: bool) -> Rescaling:
    least, most = points.min(axis=0), points.max(axis=0)
    centre = (least + most) / 2 * has_bias
    reach = np.maximum(most - centre, centre - least)
    return Rescaling(centre, np.where(reach > 1e-150, reach, 1.0))


def _decide(constraints: Constraints) -> Separable | Inseparable | None:
    in_view = constraints.points
    for _ in range(_MOST_ZOOMS):
        solved = solve(constraints, _rescaling_of(in_view, constraints.has_bias))
        if solved is None:
            return None
        if solved.weights is not None:
            if meets_all(constraints, solved.weights):
                return Separable(constraints, solved.weights)
            suspects = constraints.products(solved.weights).argsort()[: constraints.size + 1]
        else:
            involved = solved.shares > 1e-12 * solved.shares.max()
            witness = solved.constraints[involved]
            if cancel_out(constraints.vectors(witness), solved.shares[involved]):
                return Inseparable(np.unique(constraints.rows(witness)))
            suspects = solved.constraints[solved.shares > 1e-6 * solved.shares.max()]
        if not len(suspects):
            return None
        in_view = constraints.points[
            constraints.rows(suspects)
        ]  # from afar, a gap between these may not show
    return None


def meets_all(constraints: Constraints, weights: Floats) -> bool:
    """Verify that the weights meet every constraint: in floats where that is sure, else in fractions."""
    size = float(np.abs(weights).sum()) * (length_bound(constraints.points) + 1)
    in_doubt = np.flatnonzero(~(constraints.products(weights) > 2 * (constraints.size + 2) * ROUNDING * size))
    exact = list(map(to_fraction, weights.tolist())) if len(in_doubt) else []
    for place in progress.each("Checking", range(len(in_doubt))):
        vector = constraints.vectors(in_doubt[place : place + 1])[0].tolist()
        if sum(weight * to_fraction(value) for weight, value in zip(exact, vector, strict=True)) <= 0:
            return False
    return True


def cancel_out(vectors: Floats, shares: Floats) -> bool:
    """Say whether a weighted mean of the vectors, near `shares`, is 0. Then no weights meet them all."""
    equations = vectors.T[vectors.any(axis=0)]
    return _surely_cancel(equations) or _exactly_cancel(equations, shares)


def _surely_cancel(equations: Floats) -> bool:
    """Prove the usual case quickly: there is one solution, and no rounding could have made it positive."""
    count = equations.shape[1]
    if len(equations) != count - 1:
        return False
    system = np.vstack([equations, np.ones(count)])
    try:
        inverse = np.linalg.inv(system)
    except np.linalg.LinAlgError:
        return False
    shares, rounding = inverse[:, -1], (count + 4) * ROUNDING
    with np.errstate(all="ignore"):
        inverse_error = np.abs(np.eye(count) - inverse @ system) + rounding * np.abs(inverse) @ np.abs(system)
        left_over = np.abs(system @ shares - np.eye(count)[-1]) + rounding * np.abs(system) @ np.abs(shares)
        return bool(
            inverse_error.sum(axis=1).max() < 0.5 and shares.min() > 4 * (np.abs(inverse) @ left_over).max()
        )


def _as_whole_numbers(values: list[float]) -> list[int]:
    exact = list(map(to_fraction, values))
    denominator = math.lcm(*(value.denominator for value in exact))
    return [int(value * denominator) for value in exact]


def _exactly_cancel(equations: Floats, shares: Floats) -> bool:
    """Prove it by Bareiss's elimination, in whole numbers. Shares that it leaves free stay as given."""
    table = np.array(list(map(_as_whole_numbers, equations.tolist())), object).reshape(equations.shape)
    solved, last_pivot, free = 0, 1, []
    for column in progress.each("Checking the proof", range(len(shares))):
        usable = np.flatnonzero(table[solved:, column])
        if not len(usable):
            free.append(column)
            continue
        pivot_row = table[solved + usable[0]].copy()
        table[solved + usable[0]] = table[solved]
        table = (table * pivot_row[column] - np.outer(table[:, column], pivot_row)) // last_pivot
        table[solved], last_pivot, solved = pivot_row, pivot_row[column], solved + 1
    given = np.array(_as_whole_numbers(shares[free].tolist()), object)
    return bool(free) and all(total * last_pivot <= 0 for total in table[:solved, free] @ given)


class Margins(NamedTuple):
    margin: float  # Novikoff's, with the bias folded in as a last feature of 1
    radius: float
    geometric: float | None  # the greatest distance from a boundary to its nearest row; None for one class
    plane: Floats  # that boundary
    is_largest: bool  # if not, the largest margins are at least these, and the bound still holds

    @property
    def bound(self) -> float:
        return (self.radius / self.margin) * (self.radius / self.margin)


def margins(known: Separable) -> Margins:
    constraints, points = known.constraints, known.constraints.points
    radius = float(np.sqrt(np.einsum("ij,ij->i", points, points).max() + constraints.has_bias))
    margin, plane, is_largest = _widest(known, counts_bias=True)
    if not constraints.has_bias:
        return Margins(margin, radius, margin, plane, is_largest)
    if constraints.labels.min() == constraints.labels.max():
        return Margins(margin, radius, None, plane, is_largest)
    geometric, plane, is_widest = _widest(Separable(constraints, plane), counts_bias=False)
    return Margins(margin, radius, geometric, plane, is_largest and is_widest)


def _widest(known: Separable, counts_bias: bool) -> tuple[float, Floats, bool]:
    """Return the largest margin, the shortest weights that give it, and whether that was verified."""
    constraints, basis = _within_span(known.constraints)
    points, width = constraints.points, constraints.points.shape[1]
    view = Rescaling(np.zeros(width), np.ones(width))
    if not counts_bias:  # then moving the points, or stretching all alike, moves the answer with them
        centre = points.mean(axis=0)
        view = Rescaling(
            centre, np.full(width, max(float(np.median(np.ptp(points, axis=0))), 1e-3 * np.ptp(points)))
        )
    planes, ceiling = [known.weights], np.inf
    solved = solve(constraints, view, shortest=np.append(np.ones(width), float(counts_bias)))
    if solved and solved.weights is not None and solved.shares.any():
        slopes = solved.weights[:-1] if basis is None else basis @ solved.weights[:-1]
        planes.append(np.append(slopes, solved.weights[-1]))
        ceiling = _ceiling(constraints.vectors(solved.constraints), solved.shares, counts_bias)
    found = [(_margin(known.constraints, plane, counts_bias), plane) for plane in planes]
    margin, plane = max(found, key=lambda each: each[0])
    return margin, plane, bool(ceiling <= margin * 1.0001)


def _within_span(constraints: Constraints) -> tuple[Constraints, Floats | None]:
    """Project the rows on their own span, in which the best w lies, so few wide rows make a small problem."""
    if len(constraints.points) >= constraints.points.shape[1]:
        return constraints, None
    basis, _ = np.linalg.qr(constraints.points.T)
    return constraints._replace(points=constraints.points @ basis), basis


def _margin(constraints: Constraints, plane: Floats, counts_bias: bool) -> float:
    length = np.hypot.reduce(plane if counts_bias else plane[:-1])
    return float(constraints.products(plane).min() / length) if length else 0.0


def _ceiling(vectors: Floats, shares: Floats, counts_bias: bool) -> float:
    """Bound the margin by a weighted mean of the constraints; for a free bias, half from each class."""
    if counts_bias:
        return float(np.hypot.reduce(shares / shares.sum() @ vectors))
    sides = [shares * (vectors[:, -1] == sign) for sign in (1, -1)]
    if not all(side.any() for side in sides):
        return np.inf
    return float(np.hypot.reduce(sum(side / side.sum() / 2 for side in sides) @ vectors))

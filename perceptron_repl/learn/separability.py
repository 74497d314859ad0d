"""Whether any hyperplane separates the data, by linear programming, with every answer verified."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import highspy
import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Dataset

_EPSILON = float(np.finfo(float).eps)
_MOST_SOLVER_CELLS_A_SECOND = 500_000  # a bigger problem could not even be set up in time
Solver: TypeAlias = Any


class Separable(NamedTuple):
    plane: Floats  # weights and bias that do it


class Inseparable(NamedTuple):
    witness: Ints  # rows, from 0, whose two classes' convex hulls meet


class Margin(NamedTuple):
    """With the bias folded in as a last feature of 1, as in Novikoff's theorem."""

    margin: float
    radius: float
    is_largest: bool  # if not, the largest is at least this, and the bound still holds

    @property
    def bound(self) -> float:
        return (self.radius / self.margin) * (self.radius / self.margin)


def decide(data: Dataset, seconds: float) -> Separable | Inseparable | None:
    """None if the solver ran out of time, or if its answer did not hold up."""
    least, most = data.extent
    centre, spread = (least + most) / 2, np.where(most - least > 1e-150, (most - least) / 2, 1.0)

    def in_own_units(plane: Floats) -> Floats:
        return np.append(plane[:-1] / spread, plane[-1] - plane[:-1] / spread @ centre)

    found = _solve(data, lambda x: (x - centre) / spread, in_own_units, seconds, shortest=False)
    if found is None:
        return None
    solver, rows = found
    if solver.getModelStatus() == highspy.HighsModelStatus.kOptimal:
        plane = in_own_units(np.array(solver.getSolution().col_value))
        rounding = len(plane) * _EPSILON * (np.abs(plane[:-1]) @ np.maximum(-least, most) + abs(plane[-1]))
        return Separable(plane) if _margins(data, plane).min() > rounding else None
    shares = np.abs(solver.getDualRay()[2])
    witness = np.sort(rows[shares > 1e-12 * shares.max()])
    return Inseparable(witness) if hulls_meet(data.x[witness], data.y[witness]) else None


def hulls_meet(x: Floats, y: Ints) -> bool:
    """Whether some weighted mean of the positive rows is also one of the negative rows."""
    if len(x) < 2:
        return False
    # Scaled to these rows alone, so that a gap between them shows however narrow it is.
    x = x - x[0]
    size = np.abs(x).max(axis=0)
    equations = np.vstack([_folded(x / np.where(size > 0, size, 1), y).T, np.ones(len(x))])
    target = np.append(np.zeros(len(equations) - 1), 1)
    shares = np.maximum(np.linalg.lstsq(equations, target)[0], 0)
    return bool(np.abs(equations @ shares - target).max() < 1e-13)


def largest_margin(data: Dataset, known: Separable, seconds: float) -> Margin:
    radius = float(np.sqrt(np.einsum("ij,ij->i", data.x, data.x).max() + 1))
    planes, ceiling = [known.plane], np.inf
    found = _solve(data, lambda x: x, lambda plane: plane, seconds, shortest=True)
    if found and found[0].getModelStatus() == highspy.HighsModelStatus.kOptimal:
        solver, rows = found
        planes.append(np.array(solver.getSolution().col_value))
        # No margin is larger than the length of any weighted mean of the folded rows.
        shares = np.abs(solver.getSolution().row_dual)
        if shares.any():
            ceiling = np.hypot.reduce(shares / shares.sum() @ _folded(data.x[rows], data.y[rows]))
    margin = max(
        float(_margins(data, plane).min() / np.hypot.reduce(plane)) for plane in planes if plane.any()
    )
    return Margin(margin, radius, is_largest=bool(ceiling <= margin * 1.0001))


def _folded(x: Floats, y: Ints) -> Floats:
    return np.asarray(np.column_stack([x, np.ones(len(x))]) * y[:, None])


def _margins(data: Dataset, plane: Floats) -> Floats:
    margins: Floats = data.y * (data.x @ plane[:-1] + plane[-1])
    return margins


def _solve(
    data: Dataset,
    for_solver: Callable[[Floats], Floats],
    in_own_units: Callable[[Floats], Floats],
    seconds: float,
    shortest: bool,
) -> tuple[Solver, Ints] | None:
    """Ask for y·(w·x + b) >= 1 on some rows, add those that the answer gets wrong, and repeat.

    Returns the solver, found optimal or infeasible, and the rows that it was given.
    """
    deadline, size = time.monotonic() + seconds, data.x.shape[1] + 1
    solver = _new_solver(size, shortest)
    batch = max(200, 3 * size)
    rows, more = np.empty(0, int), np.arange(0, len(data), len(data) // batch + 1)
    while len(more):
        left = deadline - time.monotonic()
        if len(more) * size > left * _MOST_SOLVER_CELLS_A_SECOND:
            return None
        _add_rows(solver, _folded(for_solver(data.x[more]), data.y[more]))
        rows = np.append(rows, more)
        solver.setOptionValue("time_limit", seconds)  # the solver adds up its own time over calls
        try:
            progress.wait_for("Solving", solver.run)
        except KeyboardInterrupt:
            solver.setOptionValue("time_limit", 0.0)
            raise
        if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            break
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        margins = _margins(data, in_own_units(np.array(solver.getSolution().col_value)))
        margins[rows] = np.inf
        more = np.flatnonzero(margins < (1 - 1e-9 if shortest else 0.01))
        if len(more) > batch:
            more = more[np.argpartition(margins[more], batch)[:batch]]
    return solver, rows


def _new_solver(size: int, shortest: bool) -> Solver:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")  # it finds infeasibility without saying which rows cause it
    solver.addVars(size, np.full(size, -np.inf), np.full(size, np.inf))
    if shortest:  # the shortest weights have the largest margin
        places = np.arange(size + 1, dtype=np.int32)
        solver.passHessian(size, size, 1, places, places[:-1], np.ones(size))
    return solver


def _add_rows(solver: Solver, rows: Floats) -> None:
    count, size = rows.shape
    starts, columns = np.arange(count, dtype=np.int32) * size, np.tile(np.arange(size, dtype=np.int32), count)
    solver.addRows(count, np.ones(count), np.full(count, np.inf), rows.size, starts, columns, rows.ravel())

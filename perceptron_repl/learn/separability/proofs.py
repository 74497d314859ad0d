"""Checks the solver's answers on the numbers as they are on paper, so that a proof is one."""

import math

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, length_bound
from perceptron_repl.data.numerals import to_fraction
from perceptron_repl.learn.separability.constraints import Constraints
from perceptron_repl.learn.ties import ROUNDING


def meets_all(constraints: Constraints, weights: Floats) -> bool:
    """Floats decide where their rounding cannot matter, and fractions the rest."""
    size = float(np.abs(weights).sum()) * (length_bound(constraints.points) + 1)
    in_doubt = np.flatnonzero(~(constraints.products(weights) > 2 * (constraints.size + 2) * ROUNDING * size))
    exact = list(map(to_fraction, weights.tolist())) if len(in_doubt) else []
    for place in progress.each("Checking", range(len(in_doubt))):
        vector = constraints.vectors(in_doubt[place : place + 1])[0].tolist()
        if sum(weight * to_fraction(value) for weight, value in zip(exact, vector, strict=True)) <= 0:
            return False
    return True


def cancel_out(vectors: Floats, shares: Floats) -> bool:
    """Whether some weighted mean of the vectors is 0, near `shares`. Then no weights meet them all."""
    equations = vectors.T[vectors.any(axis=0)]
    return _surely_cancel(equations) or _exactly_cancel(equations, shares)


def _surely_cancel(equations: Floats) -> bool:
    """The usual case, quickly: there is one solution, and no rounding could have made it positive."""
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
    """Bareiss's elimination, which stays in whole numbers. Shares that it leaves free stay as given."""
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

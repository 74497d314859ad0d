"""How widely two classes can be parted."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.learn.separability.constraints import Constraints, View, solve
from perceptron_repl.learn.separability.deciding import Separable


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
    """The shortest weights have the largest margin. Also says whether that was verified."""
    constraints, basis = _within_span(known.constraints)
    points, width = constraints.points, constraints.points.shape[1]
    view = View(np.zeros(width), np.ones(width))
    if not counts_bias:  # then moving the points, or stretching all alike, moves the answer with them
        centre = points.mean(axis=0)
        view = View(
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
    """The best w is a sum of rows, so few rows of many features make a small problem."""
    if len(constraints.points) >= constraints.points.shape[1]:
        return constraints, None
    basis, _ = np.linalg.qr(constraints.points.T)
    return constraints._replace(points=constraints.points @ basis), basis


def _margin(constraints: Constraints, plane: Floats, counts_bias: bool) -> float:
    length = np.hypot.reduce(plane if counts_bias else plane[:-1])
    return float(constraints.products(plane).min() / length) if length else 0.0


def _ceiling(vectors: Floats, shares: Floats, counts_bias: bool) -> float:
    """No margin is larger than a weighted mean of the constraints; for a free bias, half of each class."""
    if counts_bias:
        return float(np.hypot.reduce(shares / shares.sum() @ vectors))
    sides = [shares * (vectors[:, -1] == sign) for sign in (1, -1)]
    if not all(side.any() for side in sides):
        return np.inf
    return float(np.hypot.reduce(sum(side / side.sum() / 2 for side in sides) @ vectors))

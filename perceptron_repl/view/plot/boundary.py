"""Where a model's score changes sign on a canvas. Straight or curved, it is found the same way."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Mask
from perceptron_repl.view.plot.canvas import DOTS_ACROSS, DOTS_UP, Canvas
from perceptron_repl.view.plot.projection import Field


class Boundary(NamedTuple):
    dots: Mask
    positive: Mask  # the cells whose centre scores above 0


def _blend(cells: int, parts: int) -> Floats:
    """The matrix that takes values at the cells' edges to values at the centres of their parts."""
    centres = (np.arange(cells * parts) + 0.5) / parts
    return np.asarray(np.maximum(1 - np.abs(centres[:, None] - np.arange(cells + 1)), 0))


def trace(canvas: Canvas, field: Field) -> Boundary:
    # Scoring only the cells' corners is exact for a line, and eight times less work for a curve.
    xs, ys = np.meshgrid(
        np.linspace(canvas.x.low, canvas.x.high, canvas.columns + 1),
        np.linspace(canvas.y.low, canvas.y.high, canvas.rows + 1),
    )
    corners = field(xs.ravel(), ys.ravel()).reshape(xs.shape)
    # The nudge keeps rounding from fraying a line that runs exactly between two dots.
    corners = corners - 1e-12 * np.abs(corners).max() * (np.ptp(corners) > 0)
    scores = _blend(canvas.rows, DOTS_UP) @ corners @ _blend(canvas.columns, DOTS_ACROSS).T
    dots = np.zeros(scores.shape, bool)
    for values, marks in ((scores, dots), (scores.T, dots.T)):
        changes = (values[1:] > 0) != (values[:-1] > 0)
        first_is_nearer = np.abs(values[:-1]) <= np.abs(values[1:]) * (1 + 1e-9)
        marks[:-1] |= changes & first_is_nearer
        marks[1:] |= changes & ~first_is_nearer
    return Boundary(dots, _blend(canvas.rows, 1) @ corners @ _blend(canvas.columns, 1).T > 0)


def cell_on_side(positive: Mask, cell: int, is_positive: bool) -> int:
    """The cell itself or a neighbour whose centre is on this side, so a point near the line looks right."""
    rows, columns = positive.shape
    row, column = divmod(cell, columns)
    for up, across in ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)):
        inside = 0 <= row + up < rows and 0 <= column + across < columns
        if inside and positive[row + up, column + across] == is_positive:
            return int(cell + up * columns + across)
    return cell
